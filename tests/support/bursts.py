"""Many signed deliveries of real size at once, each of which the bot must store."""

import asyncio
import contextlib
import json
import sqlite3
import time

import aiohttp

from tests.support.payloads import example
from tests.support.processes import signature

CLIENTS = 32


def deliveries(count, series="burst"):
    payload, made = example("issues", "labeled"), []
    payload["label"]["name"] = "compat:at::abs"
    for number in range(1, count + 1):
        payload["issue"]["number"] = number
        body = json.dumps(payload).encode()
        headers = {
            "content-type": "application/json",
            "x-github-event": "issues",
            "x-github-delivery": f"{series}-{number}",
            "x-hub-signature-256": signature(body),
        }
        made.append((headers, body))
    return made


def burst(port, requests, on_ack=lambda count: None):
    """The seconds that it took, and those of each delivery that was acknowledged, by its id."""
    pending, acknowledged = iter(requests), {}

    async def client(session):
        for headers, body in pending:
            started = time.monotonic()
            with contextlib.suppress(aiohttp.ClientError):
                async with session.post("/webhook", data=body, headers=headers) as response:
                    await response.read()
                    if response.status == 202:
                        acknowledged[headers["x-github-delivery"]] = time.monotonic() - started
                        on_ack(len(acknowledged))

    async def all_clients():
        async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:
            await asyncio.gather(*(client(session) for _ in range(CLIENTS)))

    started = time.monotonic()
    asyncio.run(all_clients())
    return time.monotonic() - started, acknowledged


def stored(server):
    file = server.settings["data_dir"] / "dry-run/serve/opferry.sqlite"
    with contextlib.closing(sqlite3.connect(file, timeout=30)) as connection:
        return {guid for (guid,) in connection.execute("SELECT id FROM deliveries")}


def killed_mid_burst(server, requests):
    """The deliveries that it acknowledged before `kill -9`, and those of them that it lacks."""
    _, acknowledged = burst(
        server.port, requests, lambda n: n == len(requests) // 2 and server.kill()
    )
    return set(acknowledged), set(acknowledged) - stored(server)
