"""Gradients through the ATen ops that an extension calls need one more library on Paddle."""

from pathlib import Path

from runners.compat.public import COMPAT, Tree
from runners.extension.compiler import COMPILE_SECONDS, Compiler
from runners.extension.jail import run_confined
from runners.host.cache import digest
from runners.host.machine import MachineError
from templates import ROOT

SOURCE = ROOT / "extension/derivatives.cc"
HEADER = f"{COMPAT}/torch/csrc/autograd/derivatives.h"


def derivatives_library(tree: Tree, compiler: Compiler) -> list[Path]:
    target = compiler.target

    def fill(folder: Path) -> None:
        compiler.progress("Compiling the gradients of ATen's ops")
        words = ["g++", "-std=c++17", "-w", "-O0", "-fPIC", "-fvisibility=hidden", "-shared", "-s"]
        words += [*target.includes, str(SOURCE), *target.linked, "-o", "derivatives.so"]
        ran = run_confined(words, folder, COMPILE_SECONDS, readable=(*target.folders, SOURCE))
        if ran.status != 0:
            raise MachineError(f"g++ cannot build the gradients of ATen's ops: {ran.last_line}")

    if HEADER not in tree:
        return []
    key = digest(target.identity, SOURCE.read_bytes())
    return [compiler.cache.folder("extension-libraries", key, fill) / "derivatives.so"]
