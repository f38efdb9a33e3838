"""A burst of deliveries: to us, to one DBOS enqueue for each request, and to a bare handler."""

import contextlib
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from tests.support.bursts import burst, deliveries, killed_mid_burst
from tests.support.processes import OPFERRY, Server, environment

COUNT = 5000
TURNS = 5
"""For the two whose burst lasts only seconds."""
TARGETS = {"simple": 5, "bare": 0.3}


@contextlib.contextmanager
def ours(folder):
    folder.mkdir()
    server = Server(folder, runner_slots=0).start()
    try:
        yield server
    finally:
        server.kill()


@contextlib.contextmanager
def baseline(kind, folder):
    command = [sys.executable, "-m", "tests.benchmarks.baselines", kind, folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield int(process.stdout.readline())
        finally:
            process.kill()


@contextlib.contextmanager
def building(folder):
    """A real job on an empty cache, which compiles for longer than the burst takes."""
    command = [OPFERRY, "compat", "abs", "--out", folder / "out"]
    variables = environment(cache_dir=folder / "cache")
    with subprocess.Popen(command, env=variables, stderr=subprocess.PIPE) as process:
        try:
            process.stderr.readline()
            yield
            assert process.poll() is None, "the build ended before the burst"
        finally:
            process.kill()


def measure(name, port, requests):
    seconds, acknowledged = burst(port, requests)
    rate, waits = len(acknowledged) / seconds, list(acknowledged.values())
    p99, refused = statistics.quantiles(waits, n=100)[-1], len(requests) - len(waits)
    waited = f"p99 {p99 * 1000:.0f} ms, slowest {max(waits):.2f} s"
    print(f"{name}: {rate:.0f} a second, {waited}, {refused} refused")
    return rate


def main():
    requests = deliveries(COUNT)
    print(f"{COUNT} deliveries of {len(requests[0][1])} bytes")
    with tempfile.TemporaryDirectory(prefix="opferry-bench-") as name:
        folder, rates = Path(name), defaultdict(list)
        with baseline("simple", folder) as port:
            rates["simple"].append(measure("simple", port, requests))
        for turn in range(TURNS):
            with baseline("bare", folder) as port:
                rates["bare"].append(measure("bare", port, requests))
            with ours(folder / f"idle-{turn}") as server:
                rates["opferry"].append(measure("opferry", server.port, requests))
        for kind, target in TARGETS.items():
            ratio = statistics.median(rates["opferry"]) / statistics.median(rates[kind])
            print(f"opferry / {kind}: {ratio:.2f}× (target {target}×)")
        with ours(folder / "busy") as server, building(folder):
            measure("opferry, while a build runs", server.port, requests)
        with ours(folder / "killed") as server:
            acknowledged, lost = killed_mid_burst(server, requests)
        print(f"kill -9: {len(acknowledged)} acknowledged, {len(lost)} of them lost")


if __name__ == "__main__":
    main()
