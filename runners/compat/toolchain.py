"""Compiling and linking against libtorch and against the Paddle wheel."""

import importlib.metadata
import importlib.util
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from runners.compat.code_paths import CodePath, chosen_path
from runners.compat.gates.symbols import undefined_in_base
from runners.compat.tree import Tree
from runners.host.cache import Cache, digest, stamp
from runners.host.doctor import libpython
from runners.host.machine import Machine, MachineError
from runners.host.sandbox import contained
from runners.protocol import Environment
from runners.protocol.paths import COMPAT
from templates import ROOT

DRIVER_SOURCES = ROOT / "compat/driver"
COMPILE_SECONDS = 900
AS_EXTENSION = "-DPADDLE_WITH_CUSTOM_KERNEL"
"""`paddle.utils.cpp_extension` builds with this flag, which hides a part of Paddle's classes."""
WHOLE_LAYER = "#include <ATen/ATen.h>\n#include <torch/all.h>\n"


class BuildError(Exception):
    """The compiler or the linker refused. The message is its first complaints."""

    printed = ""
    """All that it printed."""

    @classmethod
    def from_output(cls, printed: str) -> "BuildError":
        lines = printed.splitlines()
        complaints = [line for line in lines if re.search("error|undefined reference", line)]
        # Folders mean nothing to whoever reads this in a pull request.
        error = cls(re.sub(r"(?<![\w.])/\S*/", "", "\n".join((complaints or lines)[:5])))
        error.printed = printed
        return error

    @property
    def of_machine(self) -> bool:
        """Whether it may pass another time, so that it must not be remembered."""
        return bool(re.search("Killed|No space left|out of memory|Cannot allocate", str(self)))


class WheelTooOld(MachineError):
    """The installed Paddle wheel does not fit the base. No op is to blame."""

    def __init__(self, commit: str | None, detail: str) -> None:
        super().__init__(commit, detail)

    def __str__(self) -> str:
        commit, detail = self.args
        base = f"commit {commit[:10]}" if commit else "this compat layer"
        return (
            f"The installed Paddle wheel is too old for {base}. Run `opferry doctor "
            f"--install-nightly` on the runner, or install a wheel built near {base}.\n{detail}"
        )


def package_dir(name: str) -> Path:
    """Where a package is installed, found without the seconds that importing it takes."""
    spec = importlib.util.find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).parent.resolve()  # The sandbox cannot mount a path through a link.


def gxx(*arguments: str | Path) -> None:
    """It can read the folders that its arguments name, and write only beside its output."""
    words = [str(argument) for argument in arguments]
    named = [Path(word.removeprefix("-I")) for word in words if word.startswith(("/", "-I/"))]
    output = Path(words[words.index("-o") + 1] if "-o" in words else words[-1])
    folders = [path if path.is_dir() else path.parent for path in named if path.exists()]
    command = contained(["g++", "-fmax-errors=5", "-pipe", *words], output.parent, folders)
    done = subprocess.run(
        command, capture_output=True, text=True, errors="replace", timeout=COMPILE_SECONDS
    )
    if done.returncode:
        raise BuildError.from_output(done.stderr)


@cache
def compiler_version() -> str:
    return "g++ " + subprocess.check_output(["g++", "-dumpfullversion"], text=True).strip()


@dataclass(frozen=True)
class Framework:
    """How to build against one of the two."""

    name: str
    flags: tuple[str, ...]
    libraries: tuple[Path, ...]
    cache: Cache
    overlay: Path | None = None
    """Paddle's compat headers. They change, so they stay out of the precompiled header."""
    header: Path | None = None
    """A precompiled header that has this overlay in it too."""
    runtime: Path | None = None
    """A library of the base's compat code that the wheel lacks."""
    base: Path | None = None
    """A copy of the compat layer that was found to fit the wheel."""
    base_commit: str | None = None

    def with_tree(self, tree: Tree, folder: Path) -> "Framework":
        """Write the tree's compat layer into an empty folder, and use that as the overlay."""
        tree.write(COMPAT, folder)
        # Tests include their helpers by the path from the repository's root.
        helpers = {path: data for path, data in tree.files.items() if path.endswith(".h")}
        Tree(helpers).write("test", folder / "test")
        # An include by the whole path must not find the wheel's copy.
        (folder / COMPAT).parent.mkdir(parents=True)
        (folder / COMPAT).symlink_to(folder)
        return self.with_overlay(folder)

    def with_overlay(self, overlay: Path) -> "Framework":
        return replace(self, overlay=overlay, header=None)

    def inside_paddle(self) -> "Framework":
        """Build as Paddle builds its own sources and tests, and not as an extension."""
        flags = tuple(flag for flag in self.flags if flag != AS_EXTENSION)
        return replace(self, flags=flags, header=None)

    def with_overlay_precompiled(self, folder: Path) -> "Framework":
        """Worth its seconds where many translation units read one large overlay."""
        header = folder / "overlay.h"
        usual = (DRIVER_SOURCES / "precompiled.h").read_text(encoding="utf-8")
        header.write_text(usual + WHOLE_LAYER, encoding="utf-8")
        gxx(*self.includes, *self.flags, "-x", "c++-header", header)
        return replace(self, header=header)

    def check_overlay(self, folder: Path) -> None:
        """Raise unless all of its headers compile together."""
        (folder / "whole.cc").write_text(WHOLE_LAYER, encoding="utf-8")
        self.compile(folder / "whole.cc", folder / "whole.o", "-fsyntax-only")

    def check_symbols(self, message: str) -> None:
        """Raise `WheelTooOld` if this complaint is about a symbol that the base should have."""
        if self.base and (symbols := undefined_in_base(message, self.base)):
            raise WheelTooOld(self.base_commit, f"It lacks {', '.join(symbols)}.")

    @property
    def linked(self) -> tuple[Path, ...]:
        """The runtime comes first, so that each of its files replaces the wheel's as a whole."""
        return (self.runtime, *self.libraries) if self.runtime else self.libraries

    @property
    def library_folders(self) -> list[Path]:
        return list(dict.fromkeys(path.parent for path in self.linked))

    @property
    def include_folders(self) -> list[Path]:
        return [Path(flag[2:]) for flag in self.flags if flag.startswith("-I")]

    @property
    def includes(self) -> list[str]:
        folders = (self.overlay, self.overlay / "torch/csrc/api/include") if self.overlay else ()
        return [f"-I{folder}" for folder in folders]

    @cached_property
    def identity(self) -> str:
        return digest(compiler_version(), *self.flags, stamp(self.libraries))

    def precompiled(self) -> Path:
        text = (DRIVER_SOURCES / "precompiled.h").read_bytes()

        def fill(folder: Path) -> None:
            (folder / "precompiled.h").write_bytes(text)
            gxx(*self.flags, "-x", "c++-header", folder / "precompiled.h")

        key = digest(self.identity, text)
        return self.cache.folder(f"pch-{self.name}", key, fill) / "precompiled.h"

    def compile(self, source: Path, output: Path, *options: str) -> Path:
        """An object file, or with `-shared` a plugin."""
        mode = () if "-shared" in options else ("-c",)
        header = self.header or self.precompiled()
        gxx(*self.includes, *self.flags, "-include", header, *options, *mode, source, "-o", output)
        return output

    def cached_object(self, source: Path, *options: str) -> Path:
        """The object of a source that does not read the overlay."""
        beside = sorted(path for path in source.parent.iterdir() if path.is_file())
        flags = (option for option in options if not option.startswith("-I"))
        key = digest(self.identity, source.name, *flags, *(path.read_bytes() for path in beside))
        folder = self.cache.folder(
            "objects", key, lambda folder: self.compile(source, folder / "object.o", *options)
        )
        return folder / "object.o"

    def link(self, objects: Sequence[Path], output: Path, *options: str) -> Path:
        try:
            gxx(
                *objects,
                *options,
                "-pthread",
                "-Wl,--no-as-needed",
                *self.linked,
                *("-Xlinker", "-rpath", "-Xlinker", ":".join(map(str, self.library_folders))),
                *("-o", output),
            )
        except BuildError as error:
            self.check_symbols(str(error))
            raise
        return output


@dataclass(frozen=True)
class Toolchain:
    torch: Framework
    paddle: Framework
    cache: Cache
    environment: Environment
    wheel_include: Path
    torch_include: Path
    place: str | None = None
    """Where Paddle's tensors are copied to for each case: `gpu`, or `cpu` to test the copying."""
    code_path: CodePath = ()

    @classmethod
    def find(cls, machine: Machine) -> "Toolchain":
        cache = Cache(machine.cache_dir)
        torch, paddle = machine.torch_dir or package_dir("torch"), package_dir("paddle")
        common = ("-std=c++17", "-fPIC")
        return cls(
            torch=Framework(
                "torch",
                (
                    *common,
                    "-DUSE_PADDLE_API=0",
                    f"-I{torch}/include",
                    f"-I{torch}/include/torch/csrc/api/include",
                ),
                (torch / "lib/libtorch_cpu.so", torch / "lib/libc10.so"),
                cache,
            ),
            paddle=Framework(
                "paddle",
                (
                    *common,
                    "-DUSE_PADDLE_API=1",
                    "-DPADDLE_NO_PYTHON",
                    AS_EXTENSION,
                    f"-I{paddle}/include",
                    f"-I{paddle}/include/third_party",
                ),
                (
                    paddle / "base/libpaddle.so",
                    paddle / "libs/libphi_core.so",
                    paddle / "libs/libcommon.so",
                    libpython(),
                ),
                cache,
            ),
            cache=cache,
            environment=Environment(
                paddle=_read(paddle / "version/__init__.py", r"^full_version\s*= '(.*)'"),
                paddle_commit=_read(paddle / "version/__init__.py", r"^commit\s*= '(.*)'"),
                torch=_torch_version(machine.torch_dir),
                compiler=compiler_version(),
            ),
            wheel_include=paddle / "include",
            torch_include=torch / "include",
            code_path=chosen_path(),
        )


def _torch_version(torch_dir: Path | None) -> str:
    if torch_dir is None:
        return importlib.metadata.version("torch")
    config = torch_dir / "share/cmake/Torch/TorchConfigVersion.cmake"
    return _read(config, r'^set\(PACKAGE_VERSION "(.*)"')


def _read(path: Path, pattern: str) -> str:
    text = path.read_text(encoding="utf-8") if path.is_file() else ""
    match = re.search(pattern, text, re.MULTILINE)
    return match[1] if match else "unknown"
