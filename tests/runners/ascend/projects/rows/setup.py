import torch
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CppExtension, CUDAExtension

modules = [CppExtension("rows._C", ["csrc/ops.cpp", "csrc/sums_cpu.cpp"])]
if torch.cuda.is_available():
    sources = ["csrc/ops.cpp", "csrc/sums_cpu.cpp", "csrc/sums.cu"]
    modules = [
        CUDAExtension("rows._C", sources, define_macros=[("WITH_CUDA", None), ("LANES", 64)]),
        CUDAExtension("rows._moves", ["csrc/moves.cu"]),
    ]

setup(name="rows", packages=["rows"], ext_modules=modules, cmdclass={"build_ext": BuildExtension})
