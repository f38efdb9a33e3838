"""Run a `setup.py` on torch, and write down what it would compile in the place of compiling it."""

import importlib.metadata
import json
import os
import runpy
import sys
from pathlib import Path
from typing import Any

import setuptools
import torch
from packaging.requirements import Requirement
from setuptools.command.build_ext import build_ext
from torch.utils import cpp_extension

from .places import OUT

DEVICE_SUFFIXES = (".cu", ".hip", ".sycl", ".mm")
TEST_EXTRAS = ("test", "tests", "testing")

plan: dict[str, Any] = {"modules": []}


def _cuda_extension(name: str, sources: list[str], *arguments: Any, **options: Any) -> Any:
    """Keep the CPU part of an extension that the project offers only with CUDA."""
    options.pop("dlink", None)
    options.pop("dlink_libraries", None)
    return cpp_extension.CppExtension(name, sources, *arguments, **options)


def _pretend_cuda() -> None:
    os.environ["FORCE_CUDA"] = "1"
    cpp_extension.CUDA_HOME = "/usr/local/cuda"
    torch.cuda.is_available = lambda: True
    torch.cuda.get_device_capability = lambda *_: (8, 0)


def _absolute(paths: Any) -> list[str]:
    return list(dict.fromkeys(str(Path(path).resolve()) for path in paths or ()))


def _write_down(command: Any, extension: Any) -> None:
    flags, sources = extension.extra_compile_args or [], _absolute(extension.sources)
    macros = [name if value is None else f"{name}={value}" for name, value in _macros(extension)]
    built = Path(command.get_ext_fullpath(extension.name))
    package = command.get_ext_fullname(extension.name).rpartition(".")[0]
    folder = command.get_finalized_command("build_py").get_package_dir(package)
    plan["modules"].append(
        {
            "name": command.get_ext_fullname(extension.name),
            "file": str(built.relative_to(command.build_lib)),
            "in_place": str(Path(folder, built.name).resolve()),
            "folder": str(Path.cwd()),
            "sources": [path for path in sources if not path.endswith(DEVICE_SUFFIXES)],
            "device_sources": [path for path in sources if path.endswith(DEVICE_SUFFIXES)],
            "include_dirs": _absolute([*extension.include_dirs, *command.include_dirs]),
            "flags": [
                *(f"-D{macro}" for macro in macros),
                *(f"-U{macro}" for macro in extension.undef_macros),
                *map(str, flags.get("cxx", []) if isinstance(flags, dict) else flags),
            ],
            "library_dirs": _absolute([*extension.library_dirs, *command.library_dirs]),
            "libraries": [*extension.libraries, *command.libraries],
            "link_flags": [*map(str, (*extension.extra_objects, *extension.extra_link_args))],
        }
    )


def _macros(extension: Any) -> list[tuple[str, object]]:
    return [(name, *(value or [None])) for name, *value in extension.define_macros]


def _fetch_build_eggs(distribution: Any, requirements: Any) -> list[Any]:
    """The sandbox has no network, so the job installs these and then runs this again."""
    plan["build_requires"] = [requirements] if isinstance(requirements, str) else list(requirements)
    for requirement in plan["build_requires"]:
        importlib.metadata.version(Requirement(requirement).name)
    return []


def _describe(distribution: Any) -> None:
    extras = distribution.extras_require or {}
    plan["name"] = distribution.get_name()
    plan["requires"] = list(map(str, distribution.install_requires or ()))
    plan["test_requires"] = [str(each) for name in TEST_EXTRAS for each in extras.get(name, ())]


def main() -> None:
    original = setuptools.Distribution.run_commands

    def run_commands(distribution: Any) -> None:
        _describe(distribution)
        original(distribution)

    replaced: list[tuple[Any, str, Any]] = [
        (cpp_extension, "CUDAExtension", _cuda_extension),
        (cpp_extension, "_check_cuda_version", lambda *_: None),
        (build_ext, "build_extension", _write_down),
        (setuptools.Distribution, "fetch_build_eggs", _fetch_build_eggs),
        (setuptools.Distribution, "run_commands", run_commands),
    ]
    for owner, name, function in replaced:
        setattr(owner, name, function)
    if "--with-cuda" in sys.argv:
        _pretend_cuda()
    site, build = str(OUT / "site"), str(Path("build").resolve())
    sys.argv = ["setup.py", "build", "--build-base", build, "--build-lib", site]
    sys.argv += ["install_egg_info", "--install-dir", site]
    sys.path.insert(0, str(Path.cwd()))
    try:
        runpy.run_path(str(Path("setup.py").resolve()), run_name="__main__")
    finally:
        (OUT / "plan.json").write_text(json.dumps(plan))


if __name__ == "__main__":
    main()
