"""Gradients through the ATen ops that an extension calls need one more library on Paddle."""

from collections.abc import Callable
from pathlib import Path

from runners.extension.compiler import COMPILE_SECONDS
from runners.extension.jail import run_confined
from runners.extension.targets import Target
from runners.host.cache import Cache, digest
from runners.host.machine import MachineError
from templates import ROOT

SOURCE = ROOT / "extension/derivatives.cc"


def derivatives_library(target: Target, cache: Cache, progress: Callable[[str], None]) -> Path:

    def fill(folder: Path) -> None:
        progress("Compiling the gradients of ATen's ops")
        words = ["g++", "-std=c++17", "-w", "-O0", "-fPIC", "-fvisibility=hidden", "-shared", "-s"]
        words += [*target.includes, str(SOURCE), *target.linked, "-o", "derivatives.so"]
        ran = run_confined(words, folder, COMPILE_SECONDS, readable=(*target.folders, SOURCE))
        if ran.status != 0:
            raise MachineError(f"g++ cannot build the gradients of ATen's ops: {ran.last_line}")

    key = digest(target.identity, SOURCE.read_bytes())
    return cache.folder("extension-libraries", key, fill) / "derivatives.so"
