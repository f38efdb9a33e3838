"""The two servers that intake is measured against: `baselines.py simple|bare FOLDER`."""

import asyncio
import sys

from aiohttp import web
from gidgethub import routing, sansio

from tests.support.processes import SECRET


def bare(_folder):
    """gidgethub's own example: check the signature, route the event, and store nothing."""
    router = routing.Router()

    @router.register("issues", action="labeled")
    async def labeled(event):
        pass

    return router.dispatch


async def simple(folder):
    """One DBOS enqueue for each request, of only the fields that we keep too, on SQLite."""
    from dbos import DBOS, SetWorkflowID

    DBOS(
        config={
            "name": "simple",
            "system_database_url": f"sqlite:///{folder}/simple.sqlite",
            "log_level": "ERROR",
        }
    )

    @DBOS.workflow()
    async def act(issue, label):
        pass

    DBOS.launch()
    await DBOS.register_queue_async("deliveries")

    async def enqueue(event):
        with SetWorkflowID(event.delivery_id):
            fields = event.data["issue"]["number"], event.data["label"]["name"]
            await DBOS.enqueue_workflow_async("deliveries", act, *fields)

    return enqueue


async def main(kind, folder):
    handle = await simple(folder) if kind == "simple" else bare(folder)

    async def webhook(request):
        await handle(sansio.Event.from_http(request.headers, await request.read(), secret=SECRET))
        return web.json_response({"status": "accepted"}, status=202)

    app = web.Application()
    app.router.add_post("/webhook", webhook)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    print(runner.addresses[0][1], flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
