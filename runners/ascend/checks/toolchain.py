"""This module runs clang for the device, the host and the emulator, and finds torch-npu."""

import importlib.metadata
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from runners.ascend.checks.rewrite import for_emulator
from runners.ascend.checks.sdk import installed_headers
from runners.ascend.source.tree import wheel_include
from runners.host.cache import Cache, digest, stamp
from runners.host.doctor import clang
from runners.host.machine import MachineError
from runners.host.sandbox import build_folders, contained
from templates import ROOT

Role = Literal["device", "host", "emulator"]
SUPPORT = ROOT / "ascend/support"
STREAM = "npu_stream.asc"
LOOPS = "ascend/loops_compat.h"
SHARED_KERNELS = {
    LOOPS: "gpu_kernel",
    "ascend/block_compat.h": "algo::Block",
    "ascend/scan_compat.h": r"algo::(?:\w*(?:in|ex)clusive|radix_sort|segmented_sort)",
    "ascend/sort_compat.h": "algo::(?:radix|segmented)_sort",
}
"""These counterparts count as a port's own kernels if its code has that pattern."""
TIME_LIMIT = 900
EMIT_PCH = ("-S", "-Xclang", "-emit-pch", "-fpch-instantiate-templates", "-o", "simt.pch")
_SIMT_FIRST = re.compile(r'(?://.*\n|\s)*#include "ascend/simt.h"')
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
"""With huge pages, clang has fewer page faults."""
_EMULATOR = ROOT / "ascend/emulator"
_LIBRARY = {
    "threads.cc": "-O2",
    "memory.cc": "-O2",
    "probes.cc": "-O2",
    "device.cc": "-O0",
    STREAM: "-O0",
}
# Without the last flag, clang would let device code call std's constexpr functions.
_CUDA = (
    *(
        "-x",
        "cuda",
        "-nocudainc",
        "-nocudalib",
        "--cuda-gpu-arch=sm_80",
        "--cuda-path=/nonexistent",
    ),
    *("-Xclang", "-fno-cuda-host-device-constexpr"),
)


def is_support(name: str) -> bool:
    """Tell whether this path within `csrc` is one of the counterparts that all ports share."""
    return name.startswith("ascend/") and (SUPPORT / name.removeprefix("ascend/")).is_file()


class NoHeaders(Exception):
    """torch-npu is not installed, and could not be fetched."""


@dataclass(frozen=True)
class Completed:
    ok: bool
    output: str


class Toolchain:
    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self.compiler = clang() or "clang++"
        self.torch = importlib.metadata.version("torch")

    @cached_property
    def version(self) -> str:
        return subprocess.check_output([self.compiler, "-dumpversion"], text=True).strip()

    @cached_property
    def _builtin_headers(self) -> Path:
        printed = subprocess.check_output([self.compiler, "-print-resource-dir"], text=True)
        return Path(printed.strip(), "include")

    def warm(self) -> None:
        """Build what every port needs, in parallel."""

        def host() -> None:
            if not self.torch_npu_error:
                self._precompiled("host")
                self.stream_check()

        with ThreadPoolExecutor(2) as pool:
            tasks = (lambda: self._precompiled("device"), lambda: self._precompiled("emulator"))
            for done in [pool.submit(task) for task in (*tasks, self.emulator, host)]:
                done.result()

    def compile(self, role: Role, folder: Path, *arguments: str | Path) -> Completed:
        """The last argument is the unit."""
        if not _starts_with_our_counterparts(role, folder, folder / arguments[-1]):
            return self.run([*self._after_torch(role), *self._ours(role), *arguments], folder)
        header = self._counterparts(role)
        start = ("-include-pch", header, f"-ffile-prefix-map={header.parent}/=", "-I.")
        return self.run([*self._command(role), *start, *self._ours(role), *arguments], folder)

    def _ours(self, role: Role) -> list[str | Path]:
        headers = self._header_copy()
        ours: list[str | Path] = ["-include", headers / "runtime.h", f"-I{headers / 'sdk'}"]
        return ours if role == "host" else [*ours, f"-I{headers / 'npu'}"]

    def compile_against_sdk(self, folder: Path, unit: str) -> Completed:
        headers = self._header_copy()
        real = ("-include", headers / "builtin_types.h", f"-I{self.sdk}", f"-I{headers / 'npu'}")
        return self.run([*self._after_torch("device"), *real, "-fsyntax-only", unit], folder)

    def _after_torch(self, role: Role) -> list[str | Path]:
        return [*self._command(role), "-include-pch", self._precompiled(role), "-I."]

    def assemble(self, folder: Path, ir: str, made: str) -> Completed:
        return self.run([self.compiler, "-w", "-O0", "-fPIC", "-c", ir, "-o", made], folder)

    @cached_property
    def sdk(self) -> Path | None:
        """Return a folder with the declarations of the installed SDK, if there is one."""
        if not (headers := installed_headers()):
            return None

        def write(folder: Path) -> None:
            for name, text in headers.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_text(text, encoding="utf-8")

        return self.cache.folder("ascend", digest(*headers, *headers.values()), write)

    def link(self, folder: Path, *arguments: str | Path) -> Completed:
        libraries = wheel_include().with_name("lib")
        torch = (f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-ltorch_cpu", "-lc10")
        return self.run([self.compiler, "-shared", *arguments, *torch], folder)

    def run(
        self,
        command: Sequence[str | Path],
        folder: Path,
        variables: Mapping[str, str] | None = None,
        readable: Sequence[Path] = (),
    ) -> Completed:
        seen = (*readable, self.cache.root / "ascend", *build_folders(self.compiler))
        line = contained(command, folder, seen, variables={**_HUGE_PAGES, **(variables or {})})
        return run(line, folder)

    def command(self, role: Role) -> list[str | Path]:
        """Return the command for a file that is compiled without the precompiled headers."""
        return [*self._command(role), "-include", self._header_copy() / "language.h"]

    def _command(self, role: Role) -> list[str | Path]:
        common: list[str | Path] = [self.compiler, "-std=c++17", "-w", "-fno-caret-diagnostics"]
        common += ["-ferror-limit=5", "-ffp-contract=off"]
        common += ["-isystem", wheel_include(), "-isystem", sysconfig.get_path("include")]
        # clang's wrappers of <algorithm> and <new> would put parts of them on the device.
        common += ["-nobuiltininc", "-idirafter", self._builtin_headers]
        if role == "host":
            real = self.torch_npu / "include"
            folders = f"-I{real}", f"-I{real}/third_party/acl/inc"
            return [*common, *_CUDA, "--cuda-host-only", *folders]
        common.append("-gline-tables-only")
        if role == "device":
            return [*common, *_CUDA, "--cuda-device-only"]
        return [*common, "-x", "c++", "-O0", "-fPIC", "-fvisibility=hidden", "-fwrapv"]

    @cached_property
    def torch_npu(self) -> Path:
        """Return torch-npu's folder. A fetched copy is kept where `import torch` cannot see it."""
        for found in importlib.metadata.distributions(name="torch-npu"):
            return Path(str(found.locate_file("torch_npu")))
        wanted = f"torch-npu=={self.torch.partition('+')[0]}"

        def fetch(folder: Path) -> None:
            pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile"]
            done = run([*pip, "--only-binary=:all:", "--target", folder, wanted], folder)
            if not done.ok:
                raise NoHeaders(f"torch-npu is not installed, and pip could not fetch {wanted}")

        return self.cache.folder("ascend", digest(wanted, sys.version), fetch) / "torch_npu"

    @cached_property
    def torch_npu_error(self) -> str | None:
        try:
            self.torch_npu.stat()
        except NoHeaders as error:
            return str(error)
        return None

    def stream_check(self) -> str:
        """Compile the stream file, which all ports share, against torch-npu. Return its errors."""

        def check(folder: Path) -> None:
            source = shutil.copy(SUPPORT / STREAM, folder)
            result = self.run([*self.command("host"), "-fsyntax-only", source], folder)
            if not re.search(r":\d+:\d+: (?:fatal )?error", result.output):
                _require_success(result)  # killed or timed out, which is not to be remembered
            (folder / "errors").write_text("" if result.ok else result.output, encoding="utf-8")

        npu = stamp([self.torch_npu / "version.py"])
        key = digest(self._key("host"), (SUPPORT / STREAM).read_bytes(), npu)
        return (self.cache.folder("ascend", key, check) / "errors").read_text(encoding="utf-8")

    def emulator(self) -> Path:
        """Return the folder with the emulator's library and a `torch_npu` module that loads it."""
        headers = self._header_copy()

        def build(folder: Path) -> None:
            objects = [self._object(headers / name, level) for name, level in _LIBRARY.items()]
            _require_success(self.link(folder, *objects, "-o", "libemulator.so"))
            shutil.copy(headers / "torch_npu.py.in", folder / "torch_npu.py")

        return self.cache.folder("ascend", digest(self._key("emulator"), headers.name), build)

    def _object(self, source: Path, level: str) -> Path:
        headers = self._header_copy()

        def build(folder: Path) -> None:
            flags = ("-std=c++17", "-w", "-fPIC", level, "-isystem", wheel_include(), "-x", "c++")
            folders = f"-I{headers / 'sdk'}", f"-I{headers / 'npu'}"
            command = (self.compiler, *flags, *folders, "-c", source, "-o", "part.o")
            _require_success(self.run([*map(str, command)], folder))

        included = map(Path.read_bytes, (source, *sorted(headers.rglob("*.h"))))
        key = digest(self._key("emulator"), level, *included)
        return self.cache.folder("ascend", key, build) / "part.o"

    def _key(self, role: Role) -> str:
        torch = stamp([wheel_include() / "ATen/ATen.h"])
        return digest(self.version, torch, _torch_headers(), *map(str, self._command(role)))

    def _header_copy(self) -> Path:
        """Copy the emulator's sources to the cache, which the sandbox can read."""

        def copy(folder: Path) -> None:
            shutil.copytree(_EMULATOR, folder, dirs_exist_ok=True)
            shutil.copy(SUPPORT / STREAM, folder)

        return self.cache.folder("ascend", _emulator_digest(), copy)

    def _precompiled(self, role: Role) -> Path:
        """Precompile torch's headers."""

        def build(folder: Path) -> None:
            (folder / "all.h").write_text(_torch_headers(), encoding="utf-8")
            _require_success(self.run([*self._command(role), *EMIT_PCH, folder / "all.h"], folder))

        return self.cache.folder("ascend", self._key(role), build) / "simt.pch"

    def _counterparts(self, role: Role) -> Path:
        """Precompile `simt.h` on top of torch's headers."""
        texts, base = _counterpart_texts(role), self._precompiled(role)

        def build(folder: Path) -> None:
            (folder / "ascend").mkdir()
            for name, text in texts.items():
                (folder / name).write_text(text, encoding="utf-8")
            start = ("-include-pch", base, f"-ffile-prefix-map={folder}/=", *self._ours(role))
            command = [*self._command(role), *start, *EMIT_PCH, folder / "ascend/simt.h"]
            _require_success(self.run(command, folder))

        key = digest(stamp([base]), _emulator_digest(), *texts.values())
        return self.cache.folder("ascend", key, build) / "simt.pch"


@cache
def _counterpart_texts(role: Role) -> dict[str, str]:
    texts = {f"ascend/{p.name}": p.read_text(encoding="utf-8") for p in sorted(SUPPORT.glob("*.h"))}
    return {name: for_emulator(t) for name, t in texts.items()} if role == "emulator" else texts


def _starts_with_our_counterparts(role: Role, csrc: Path, unit: Path) -> bool:
    """Tell whether their precompiled form is what this unit would read first, and only once."""
    ours = _counterpart_texts(role)
    texts = {
        str(path.relative_to(csrc)): path.read_text(encoding="utf-8", errors="replace")
        for path in (unit, *csrc.rglob("*.h"))
    }
    own = [text for name, text in texts.items() if name not in ours]
    unchanged = ours.items() <= texts.items()
    again = any(Path(name).name in text for text in own for name in ours if "_compat" in name)
    return unchanged and not again and bool(_SIMT_FIRST.match(own[0]))


@cache
def _torch_headers() -> str:
    """Return the language's keywords, and then the lines of `simt.h` that include torch."""
    simt = (SUPPORT / "simt.h").read_text(encoding="utf-8")
    lines = re.findall(r"(?m)^#(?:include <.*|define AT_.*)\n", simt)
    return (_EMULATOR / "language.h").read_text(encoding="utf-8") + "".join(lines)


@cache
def _emulator_digest() -> str:
    files = sorted(path for path in _EMULATOR.rglob("*") if path.is_file())
    return digest(*map(Path.read_bytes, (*files, SUPPORT / STREAM)))


def run(command: Sequence[str | Path], folder: Path) -> Completed:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=TIME_LIMIT,
        )
    except subprocess.TimeoutExpired:
        return Completed(False, f"error: it did not end within {TIME_LIMIT // 60} minutes")
    return Completed(done.returncode == 0, done.stdout)


def _require_success(result: Completed) -> None:
    if not result.ok:
        raise MachineError(f"clang cannot build the SIMT emulator here:\n{result.output[-2000:]}")
