from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CppExtension, CUDAExtension

setup(
    name="mixed",
    package_dir={"": "src"},
    packages=["mixed"],
    ext_modules=[
        CUDAExtension(
            "mixed._core",
            ["csrc/core.cpp", "csrc/core.cu"],
            define_macros=[("WITH_CUDA", None)],
            extra_compile_args={"cxx": ["-O0"], "nvcc": ["-O3"]},
        ),
        CUDAExtension("mixed._gpu", ["csrc/core.cu"]),
        CppExtension("mixed._lacking", ["csrc/lacking.cpp"], extra_compile_args=["-O0"]),
    ],
    cmdclass={"build_ext": BuildExtension},
)
