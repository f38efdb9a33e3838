"""`python -m tests.standin.gpu PORT...` builds ports with nvcc, and runs their own tests."""

import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from tests.standin.gpu.build import build_device, build_port


def passes(scratch, given):
    port, device = shutil.copytree(given, scratch / "ports" / given.name), scratch / "device"
    # The CPU reads a result at once, so each launch must have ended.
    variables = os.environ | {"PYTHONPATH": f"{port}:{device}", "CUDA_LAUNCH_BLOCKING": "1"}
    tests = ("timeout", "200", sys.executable, "-m", "unittest", "discover", port / "test")
    try:
        build_port(port, device)
        done = subprocess.run(tests, env=variables, check=True, capture_output=True, text=True)
    except subprocess.CalledProcessError as error:
        print(f"{given.name}: failed in {error.cmd[0]}\n{error.stderr}", flush=True)
        return False
    print(f"{given.name}: passed. {' '.join(done.stderr.splitlines()[-3:])}", flush=True)
    return True


with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
    build_device(Path(folder, "device"))
    results = list(pool.map(partial(passes, Path(folder)), map(Path, sys.argv[1:])))
print(f"{sum(results)} of {len(results)} ports passed.")
sys.exit(not all(results))
