"""This module compiles SIMT code with nvcc."""

import re
import subprocess
import sysconfig
from pathlib import Path

import torch

HERE = Path(__file__).parent
EMULATOR = HERE.parents[2] / "templates/ascend/emulator"
TORCH = Path(torch.__file__).parent
NVCC = ("nvcc", "-std=c++17", "-w", "-arch=native", "-fmad=false", "-cudart=shared")
SIMT = ("-x", "cu", "-include", HERE / "simt_on_cuda.h")
LIBRARY = (
    *("-shared", "-Xcompiler=-fPIC", "--extended-lambda", "--expt-relaxed-constexpr"),
    *(f"-I{TORCH}/include", f"-I{sysconfig.get_path('include')}"),
    *(f"-L{TORCH}/lib", "-ltorch_cpu", "-lc10"),
)
MODULE = """import ctypes, pathlib, types, torch
ctypes.CDLL(str(pathlib.Path(__file__).with_name("libdevice.so")), ctypes.RTLD_GLOBAL)
npu = types.ModuleType("torch.npu")
npu.is_available, npu.current_device = lambda: True, lambda: 0
torch.utils.rename_privateuse1_backend("npu")
torch._register_device_module("npu", npu)
torch.utils.generate_methods_for_privateuse1_backend(for_module=False, for_packed_sequence=False)
"""
# Unlike clang, nvcc lets no function of both sides call one of the device.
FOR_NVCC = {
    r"__aicore__ (Index (?:block|grid)\()": r"__host__ __aicore__ \1",
    r"\b__umulhi\((\w+), (\w+)\)": r"uint32_t(uint64_t(\1) * \2 >> 32)",
}


def nvcc(*arguments):
    subprocess.run([*NVCC, *arguments], check=True, capture_output=True, text=True)


def build_device(folder):
    """Write a `torch_npu` module. The SDK's headers are empty, as ours is included first."""
    for root in ("sdk", "npu"):
        for header in (EMULATOR / root).rglob("*.h"):
            empty = folder / header.relative_to(EMULATOR / root)
            empty.parent.mkdir(parents=True, exist_ok=True)
            empty.touch()
    (folder / "ATen/cuda").mkdir(parents=True)
    (folder / "ATen/cuda/DeviceUtils.cuh").touch()  # a port has its own translation of this
    (folder / "torch_npu.py").write_text(MODULE)
    sources = EMULATOR / "device.cc", HERE / "pinned.cu"
    wrapped = "-Xlinker=--wrap=aligned_alloc", "-Xlinker=--wrap=free"
    nvcc(*LIBRARY, *sources, *wrapped, "-o", folder / "libdevice.so")


def build_port(port, device):
    (csrc,) = port.glob("*/csrc")
    for path in filter(Path.is_file, csrc.rglob("*")):
        for old, new in FOR_NVCC.items():
            path.write_text(re.sub(old, new, path.read_text()))
    units = (unit for unit in csrc.rglob("*.asc") if unit.name != "npu_stream.asc")
    nvcc(f"-I{csrc}", f"-I{device}", *LIBRARY, *SIMT, *units, "-o", csrc.with_name("_C.so"))
