from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CppExtension

setup(
    name="tiny",
    packages=["tiny"],
    ext_modules=[CppExtension("tiny._ops", ["csrc/ops.cpp"], extra_compile_args=["-O0"])],
    cmdclass={"build_ext": BuildExtension.with_options(no_python_abi_suffix=True)},
)
