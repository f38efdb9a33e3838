"""Running code that is not ours where it sees only what it is given."""

import os
import shlex
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from runners import NO_AUTOLOAD
from runners.host.machine import MachineError

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/run/systemd/resolve")
# Not all of /etc, where a service's settings and its token are kept.
_ETC = (
    *("alternatives", "ld.so.cache", "ld.so.conf", "ld.so.conf.d", "localtime", "os-release"),
    *("passwd", "group", "nsswitch.conf", "hosts", "resolv.conf", "ssl/certs", "pki/tls/certs"),
    *("ssl/openssl.cnf", "pki/ca-trust"),
)
_SEARCH_PATHS = ("CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH")
_PROXIES = ("http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
_PREFIX_PARTS = (
    *("bin", "include", "lib", "lib64", "libexec", "pyvenv.cfg", "nvvm", "targets"),
    "x86_64-conda-linux-gnu",
)
_HOME = "/tmp/home"
APPARMOR_PROFILE = Path(__file__).with_name("bwrap.apparmor")
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
# AppArmor lets bubblewrap make its namespaces, and then denies it the first thing it does in them.
_APPARMOR_SIGNS = ("uid map: Permission denied", "RTM_NEWADDR: Operation not permitted")

Command = Sequence[str | Path]


def confined(
    command: Command,
    folder: Path | None,
    readable: Iterable[Path],
    *,
    network: bool = False,
    gpus: bool = False,
    devices: Sequence[Path] = (),
    variables: Mapping[str, str] | None = None,
    mounts: Mapping[Path, Path] | None = None,
    views: Mapping[Path, Path] | None = None,
    start: Path | None = None,
) -> list[str]:
    """It can write only in `folder`, in `mounts` and in a `/tmp` of its own.

    It can read `views` under other names, and starts in `start` or else in `folder`.
    """
    program = shutil.which("bwrap")
    if not program:
        raise MachineError("This runs only in a sandbox. Install bubblewrap.")
    # `--clearenv` is not enough: bubblewrap's own first process shows its variables in /proc.
    line = ["env", "-i", program]
    line += ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    line += ["--share-net"] * network
    line += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--dir", _HOME]
    system = (*_SYSTEM, *(f"/etc/{name}" for name in _ETC), sys.base_prefix)
    system += ("/sys",) * bool(gpus or devices)
    more = (str(path) for path in readable if not any(map(path.is_relative_to, _SYSTEM)))
    for path in dict.fromkeys((*system, *more)):
        line += ["--ro-bind-try", path, path]
    for device in (*devices, *(Path("/dev").glob("nvidia*") if gpus else ())):
        line += ["--dev-bind", str(device), str(device)]
    for inside, outside in {**({folder: folder} if folder else {}), **(mounts or {})}.items():
        line += ["--bind", str(outside), str(inside)]
    for inside, outside in (views or {}).items():
        line += ["--ro-bind", str(outside), str(inside)]
    line += ["--chdir", str(start or folder or "/tmp")]
    kept = ("PATH", *_SEARCH_PATHS, *_PROXIES * network, *["CUDA_VISIBLE_DEVICES"] * gpus)
    inherited = {name: os.environ[name] for name in kept if name in os.environ}
    for name, value in {
        "HOME": _HOME,
        "LANG": "C.UTF-8",
        **NO_AUTOLOAD,
        **inherited,
        **(variables or {}),
    }.items():
        line += ["--setenv", name, value]
    return [*line, "--", *map(str, command)]


def contained(
    command: Command,
    folder: Path | None,
    readable: Iterable[Path],
    *,
    gpus: bool = False,
    devices: Sequence[Path] = (),
    variables: Mapping[str, str] | None = None,
    mounts: Mapping[Path, Path] | None = None,
) -> list[str]:
    """For a compiler and what it builds. Without a sandbox it is only ever given our own code."""
    if sandbox_fault():
        return ["env", *(f"{k}={v}" for k, v in (variables or {}).items()), *map(str, command)]
    readable = (*build_folders(), *readable)
    return confined(
        command, folder, readable, gpus=gpus, devices=devices, variables=variables, mounts=mounts
    )


def build_folders(*programs: str) -> list[Path]:
    """The wheels, the compiler, these programs, and the folders that its variables name."""
    named = (part for name in _SEARCH_PATHS for part in os.environ.get(name, "").split(":"))
    found = [Path(path) for name in ("g++", *programs) if (path := shutil.which(name))]
    prefixes = {path.parent.parent for program in found for path in (program, program.resolve())}
    # Not the whole of a prefix, which may be ~/.local or the folder that has our settings.
    parts = (prefix / part for prefix in sorted(prefixes) for part in _PREFIX_PARTS)
    cmakes = (folder for prefix in sorted(prefixes) for folder in prefix.glob("share/cmake*"))
    folders = (*cmakes, *map(Path, (*site.getsitepackages(), *filter(None, named))), *parts)
    return [path for path in folders if path.is_absolute() and not Path.home().is_relative_to(path)]


def python_folders() -> list[Path]:
    """What starting this virtual environment's Python takes, beside its wheels."""
    return [Path(sys.executable).parent, Path(sys.prefix, "pyvenv.cfg")]


@cache
def sandbox_fault() -> str | None:
    """Why this machine has no sandbox, if it has none."""
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed"
    done = subprocess.run(confined(["true"], None, ()), capture_output=True, text=True)
    return f"bubblewrap fails here: {done.stderr.strip()[-200:]}" if done.returncode else None


def sandbox_remedy() -> str | None:
    """What gives this machine a sandbox, if it has none."""
    if not (fault := sandbox_fault()):
        return None
    if "not installed" in fault:
        return "Install bubblewrap."
    profile, place = shlex.quote(str(APPARMOR_PROFILE)), "/etc/apparmor.d/bwrap"
    apparmor = (
        "AppArmor restricts user namespaces here. To allow them for /usr/bin/bwrap, run this on "
        f"the host: sudo install -m 644 {profile} {place} && sudo apparmor_parser -r {place}"
    )
    if any(sign in fault for sign in _APPARMOR_SIGNS):
        return apparmor
    general = (
        "In a container, use the `security_opt` lines of deploy/compose.yaml. "
        "Elsewhere, allow user namespaces for this user."
    )
    restricted = APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1"
    return f"{general} {apparmor}" if restricted else general


def require_sandbox(what: str) -> None:
    if fault := sandbox_fault():
        raise MachineError(f"{what} runs only in a sandbox, and {fault}. {sandbox_remedy()}")
