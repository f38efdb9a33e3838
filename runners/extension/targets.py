"""A project's files are compiled for two targets: torch, and Paddle with a tree of headers."""

import re
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from runners.compat.public import COMPAT, Tree, compiler_version, package_dir
from runners.extension.plan import Module
from runners.host.cache import Cache, digest, stamp

USUAL_FLAGS = ("-DNDEBUG", "-fwrapv", "-O2", "-fPIC", "-pthread")
"""Python's own build flags come before a project's."""
_UNWANTED = re.compile(
    r"-g\w*|-W(?![lp],).*|-f(?:diagnostics|lto|color).*|-pedantic.*|-std=\w+\+\+(?:1[14y]|0x)"
)
_ROUNDS_BY_OPTIMISER = re.compile(r"-ffast-math|-Ofast|-funsafe-math.*|-march=.*|-mfma|-mavx.*")
_WITH_CUDA = re.compile(r"-D(?!NO_|\w*WITHOUT)\w*(?:CUDA|GPU|NVCC)\w*(?:=.*)?")
_TORCH_LIBRARIES = re.compile(r"(?:c10|torch)(?:_\w+)?")
_CUDA_LIBRARIES = re.compile(r"cu(?:da|blas|dnn|sparse|rand|solver|fft)\w*|nv\w+")


@dataclass(frozen=True)
class Target:
    name: str
    include_dirs: tuple[Path, ...]
    libraries: tuple[Path, ...]
    identity: str

    def flags(self, module: Module) -> list[str]:
        """Return the module's flags without those for warnings, for debugging and for CUDA."""
        flags = [flag for flag in module.flags if not _UNWANTED.fullmatch(flag)]
        if module.device_sources:
            flags = [flag for flag in flags if not _WITH_CUDA.fullmatch(flag)]
        if not any(flag.startswith("-std=") for flag in flags):
            flags.append("-std=c++20")
        if self.name == "paddle":
            # Paddle's headers use all of Python's API.
            flags = [flag for flag in flags if not flag.startswith("-DPy_LIMITED_API")]
        elif not any(map(_ROUNDS_BY_OPTIMISER.fullmatch, flags)):
            # This build is only the reference, and optimising would not change its answers.
            flags.append("-O0")
        return [*USUAL_FLAGS, *flags]

    def own_includes(self, module: Module) -> list[str]:
        return [f"-I{path}" for path in _own(module.include_dirs)]

    @property
    def includes(self) -> list[str]:
        return [f"-I{path}" for path in (*self.include_dirs, sysconfig.get_path("include"))]

    def link_flags(self, module: Module) -> list[str]:
        def wanted(library: str) -> bool:
            on_gpu = module.device_sources and _CUDA_LIBRARIES.fullmatch(library)
            return not on_gpu and not _TORCH_LIBRARIES.fullmatch(library)

        return [
            *(f"-L{folder}" for folder in _own(module.library_dirs)),
            *(flag for flag in module.link_flags if not flag.startswith("-l") or wanted(flag[2:])),
            *(f"-l{library}" for library in module.libraries if wanted(library)),
            *(flag for flag in module.flags if flag == "-fopenmp"),
            *self.linked,
        ]

    @property
    def folders(self) -> tuple[Path, ...]:
        """Return what the compiler and the linker must be able to read."""
        return (*self.include_dirs, *(library.parent for library in self.libraries))

    @property
    def linked(self) -> list[str]:
        folders = dict.fromkeys(library.parent for library in self.libraries)
        return [
            *(word for folder in folders for word in (f"-L{folder}", f"-Wl,-rpath,{folder}")),
            *(f"-l:{library.name}" for library in self.libraries),
        ]


def _own(folders: tuple[Path, ...]) -> list[Path]:
    """Leave out torch's folders, and a pybind11 other than the framework's."""
    torch = package_dir("torch")
    inside = (folder for folder in folders if not folder.resolve().is_relative_to(torch))
    return [folder for folder in inside if not str(folder).endswith("/pybind11/include")]


def torch_target() -> Target:
    torch = package_dir("torch")
    names = ("torch_python", "torch", "torch_cpu", "c10")
    libraries = tuple(torch / f"lib/lib{name}.so" for name in names)
    include_dirs = (torch / "include", torch / "include/torch/csrc/api/include")
    return Target("torch", include_dirs, libraries, digest(compiler_version(), stamp(libraries)))


def paddle_target(tree: Tree, cache: Cache) -> Target:
    paddle = package_dir("paddle")
    names = ("base/libpaddle.so", "libs/libphi_core.so", "libs/libcommon.so")
    libraries = tuple(paddle / name for name in names)
    key = digest(*(part for path in tree.under(COMPAT) for part in (path, tree.files[path])))

    def fill(folder: Path) -> None:
        tree.write(COMPAT, folder / COMPAT)

    # An include by the whole path must not find the wheel's copy.
    root = cache.folder("extension-trees", key, fill)
    ours = (root / COMPAT, root / COMPAT / "torch/csrc/api/include", root)
    include_dirs = (*ours, paddle / "include", paddle / "include/third_party")
    return Target(
        "paddle", include_dirs, libraries, digest(compiler_version(), stamp(libraries), key)
    )
