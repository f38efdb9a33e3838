"""This module builds a port with bisheng, and installs and tests it on an Ascend machine."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path

from runners.ascend.checks.toolchain import Completed, run
from runners.ascend.emit import package
from runners.ascend.emit.layout import Layout
from runners.host.hardware import CANN_VARIABLES, cann_version, npus
from runners.host.sandbox import build_folders, contained, python_folders
from runners.protocol import CheckState
from runners.protocol.port import Board, PortReport

LEVELS = ("-O3", "-O0")
DEVICES = Path("/dev")
_MANAGERS = ("davinci_manager", "devmm_svm", "hisi_hdc")
_TAIL = 1500


def with_board(
    report: PortReport, layout: Layout, files: Mapping[str, str], progress: Callable[[str], None]
) -> PortReport:
    """Add what bisheng and the NPU show, if this machine has them."""
    if not shutil.which("bisheng"):
        return report
    if error := setup_error():
        return report.model_copy(update={"notes": (*report.notes, error)})
    progress(f"{report.name}: building with bisheng")
    result, evidence = on_board(layout, files)
    return report.model_copy(update={"board": result, "evidence": report.evidence | evidence})


def setup_error() -> str | None:
    """Say why bisheng cannot run although it is installed, or return `None` if it can."""
    if "ASCEND_HOME_PATH" not in os.environ:
        return "bisheng did not run: source CANN's set_env.sh first."
    return None if find_spec("torch_npu") else "bisheng did not run: torch-npu is not installed."


def on_board(layout: Layout, files: Mapping[str, str]) -> tuple[Board, dict[str, CheckState]]:
    """Build, install and test the port. Without a device, only build it."""
    board = Board(
        name=next(iter(npus()), None),
        device_nodes=bool(_nodes()),
        cann=cann_version(),
    )
    with tempfile.TemporaryDirectory(prefix="opferry-board-") as scratch:
        folder, errors = Path(scratch), {}
        package.write(folder / "source", {"README.md": "", **files})
        for level in LEVELS:
            shutil.rmtree(folder / "source/build", ignore_errors=True)
            built = _python(folder, "source", "setup.py", "build_ext", ASCEND_OPT_FLAG=level)
            if built.ok:
                break
            errors[level] = _errors(built.output)
        board = board.model_copy(update={"build_errors": errors})
        if not built.ok:
            return board, {"bisheng": "failed"}
        board = board.model_copy(update={"optimisation": level})
        if not board.device_nodes:
            return board, {"bisheng": "passed"}
        installed, result = _install_and_test(folder, layout, level)
    board = board.model_copy(
        update={"installed": installed, "tests": result.output[-_TAIL:].strip()}
    )
    return board, {"bisheng": "passed", "npu": "passed" if result.ok else "failed"}


def _install_and_test(folder: Path, layout: Layout, level: str) -> tuple[bool, Completed]:
    pip = ("-m", "pip", "install", "--no-build-isolation", "--no-deps", "--no-index")
    result = _python(folder, ".", *pip, "--target", "installed", "./source", ASCEND_OPT_FLAG=level)
    if not result.ok:
        return False, result
    path = os.pathsep.join(filter(None, (str(folder / "installed"), os.environ.get("PYTHONPATH"))))
    printed = ""
    for switch in ("0", "1"):
        variables = {"PYTHONPATH": path, layout.switch: switch}
        result = _python(
            folder, ".", "-m", "unittest", "discover", "-s", "source/test", **variables
        )
        printed += f"{layout.switch}={switch}\n{result.output[-_TAIL // 2 :]}\n"
        if not result.ok:
            break
    return True, Completed(result.ok, printed)


def _python(folder: Path, within: str, *arguments: str, **variables: str) -> Completed:
    kept = {
        name: os.environ[name] for name in (*CANN_VARIABLES, "PYTHONPATH") if name in os.environ
    }
    named = (Path(part) for value in kept.values() for part in value.split(os.pathsep))
    readable = [*python_folders(), *build_folders("bisheng"), Path("/etc/ascend_install.info")]
    readable += (
        path for path in named if path.is_absolute() and not Path.home().is_relative_to(path)
    )
    devices = [*_nodes(), *(DEVICES / name for name in _MANAGERS if (DEVICES / name).exists())]
    command = ["env", f"--chdir={within}", sys.executable, *arguments]
    line = contained(command, folder, readable, devices=devices, variables=kept | variables)
    return run(line, folder)


def _nodes() -> list[Path]:
    return sorted(DEVICES.glob("davinci[0-9]*"))


def _errors(output: str) -> str:
    return ("\n".join(re.findall(r"(?im)^.*\berror\b.*", output)[:5]) or output[-_TAIL:])[:_TAIL]
