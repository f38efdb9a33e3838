"""Deliveries are stored and acknowledged first, and handed to workflows afterwards."""

import asyncio
import contextlib

import structlog
from dbos import DBOS, SetEnqueueOptions, SetWorkflowID

from bot.store.deliveries import Delivery, DeliveryStore
from bot.workflows.intents import act_on

QUEUE = "intents"
PAUSE_AFTER_FAILURE = 5

log = structlog.get_logger(__name__)


class Inbox:
    def __init__(self, store: DeliveryStore) -> None:
        self._store = store
        self._arrived = asyncio.Event()

    async def accept(self, delivery: Delivery) -> None:
        """Once this returns, the delivery will be acted on, whatever becomes of this process."""
        await asyncio.to_thread(self._store.add, delivery)
        self._arrived.set()

    def backlog(self) -> int:
        return self._store.count_waiting()

    async def dispatch_for_ever(self) -> None:
        while True:
            self._arrived.clear()
            try:
                while waiting := await asyncio.to_thread(self._store.waiting):
                    for delivery in waiting:
                        await enqueue(delivery)
                    await asyncio.to_thread(self._store.mark_dispatched, [d.id for d in waiting])
            except Exception:
                # Were this task to die, we would go on acknowledging work and do none of it.
                log.exception("cannot dispatch deliveries")
                await asyncio.sleep(PAUSE_AFTER_FAILURE)
            else:
                # Another server may have stored one, and died.
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._arrived.wait(), PAUSE_AFTER_FAILURE)


async def enqueue(delivery: Delivery) -> list[str]:
    """The workflow ids come from the delivery's, so enqueueing it twice runs it once."""
    keys = [f"delivery-{delivery.id}-{index}" for index in range(len(delivery.intents))]
    for key, intent in zip(keys, delivery.intents, strict=True):
        # Without a priority DBOS orders by time, which older SQLites keep only to the second.
        place = SetEnqueueOptions(queue_partition_key=intent.issue.key, priority=delivery.number)
        with SetWorkflowID(key), place:
            await DBOS.enqueue_workflow_async(QUEUE, act_on, key, intent.model_dump(mode="json"))
    DBOS.wake_queue(QUEUE)
    return keys
