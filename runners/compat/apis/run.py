"""Running programs on one framework, each case in a process of its own."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

from runners.compat.apis.build import SUPPORT, Built, build
from runners.compat.apis.outcomes import THROWS, Outcome, Outcomes, Shown
from runners.compat.apis.programs import Program
from runners.compat.toolchain import Framework
from runners.host.cache import digest
from runners.host.sandbox import contained, python_folders

RUN_SECONDS = 900
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


def run_programs(
    framework: Framework, programs: Sequence[Program], headers: str = ""
) -> dict[Program, Outcomes]:
    """`headers` is the digest of Paddle's overlay. What has run before is not run again."""
    setting = framework.identity, str(framework.runtime), headers, _own_source()
    keys = {each: digest(*setting, each.path, each.text, each.script) for each in programs}
    found = {each: framework.cache.recall("api-outcomes", keys[each]) for each in programs}
    new = [each for each in programs if found[each] is None]
    units = [[e for e in new if e.batched and e.needs_python == python] for python in (False, True)]
    units += [[each] for each in new if not each.batched]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for ran in pool.map(partial(_run_unit, framework), filter(None, units)):
            found |= ran
            for program, outcomes in ran.items():
                # A busy machine may be why it did not end.
                faults = (each.fault or "" for each in outcomes.values())
                if not any(fault.startswith(("does not end", "does not load")) for fault in faults):
                    framework.cache.remember("api-outcomes", keys[program], outcomes)
    return found


def _run_unit(framework: Framework, programs: Sequence[Program]) -> dict[Program, Outcomes]:
    found: dict[Program, Outcomes] = {}
    with tempfile.TemporaryDirectory(prefix="opferry-") as folder:
        for built in build(framework, programs, Path(folder)):
            left = built.left
            ran, fault = _run(framework, built) if left else ({}, "")
            if left and framework.name == "torch":
                ran = _steady(ran, _run(framework, built)[0])
            for program in built.programs:
                errors = built.errors[program]
                found[program] = {
                    case.name: Outcome(fault=f"does not compile: {errors[case.name]}")
                    if case.name in errors
                    else ran.get((program.path, case.name), Outcome(fault=fault))
                    for case in program.cases
                }
            if len(left) > 1 and not ran:  # One of them keeps the library from loading.
                found |= _run_unit(framework, left[: len(left) // 2])
                found |= _run_unit(framework, left[len(left) // 2 :])
    return found


_Ran = dict[tuple[str, str], Outcome]


def _steady(first: _Ran, second: _Ran) -> _Ran:
    changing = Outcome(fault="shows other values each time")
    return {
        key: each if each.texts == second.get(key, each).texts else changing
        for key, each in first.items()
    }


def _run(framework: Framework, built: Built) -> tuple[_Ran, str]:
    """Return the outcomes, and the fault of any case that has none."""
    assert built.library
    folder, first = built.library.parent, built.left[0]
    command: list[str | Path]
    if first.folder == "modules":
        (folder / "cases.py").write_text(first.script, encoding="utf-8")
        names = (case.name for case in first.cases)
        command = [sys.executable, SUPPORT / "module.py", framework.name, built.library, first.path]
        command += names
    else:
        command = [_host(framework), built.library]
    readable = (Path(command[0]).parent, SUPPORT, *framework.library_folders, *python_folders())
    line = contained(command, folder, readable, variables=_ONE_THREAD)
    try:
        done = subprocess.run(line, cwd=folder, capture_output=True, timeout=RUN_SECONDS)
    except subprocess.TimeoutExpired:
        return {}, "does not end"
    complaint = _brief(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    fault = f"does not load: {complaint or f'exit code {done.returncode}'}"
    return _parsed(done.stdout.decode(errors="replace")), fault


def _parsed(printed: str) -> _Ran:
    """Each record is a line of JSON after `@@`. Anything else is what a case printed itself."""
    ran: _Ran = {}
    key, shown, notes = ("", ""), list[Shown](), defaultdict[str, str](str)
    for line in printed.split("\n"):
        if not line.startswith("@@["):
            notes["printed"] = line.strip() or notes["printed"]
            continue
        match json.loads(line[2:]):
            case ["case", path, name]:
                key, shown, notes = (path, name), [], defaultdict(str)
            case ["shows", site, text]:
                shown.append(Shown(int(site), text))
            case ["throws", site, message]:
                shown.append(Shown(int(site), THROWS, _brief(message)))
            case ["escapes", message]:
                notes["fault"] = f"throws outside SHOW and TRY: {_brief(message)}"
            case ["done"]:
                notes["done"] = "done"
            case ["ends", status]:
                fault = notes["fault"] or (None if notes["done"] else _ending(int(status), notes))
                ran[key] = Outcome(tuple(shown), fault, bool(notes["fault"]))
    return ran


def _ending(status: int, notes: dict[str, str]) -> str:
    if "undefined symbol" in notes["printed"]:
        return f"does not link: {_brief(notes['printed'])}"
    if not (number := status & 127):
        return f"exits with code {status >> 8}"
    if number in (signal.SIGXCPU, signal.SIGALRM):
        return "does not end"
    return f"crashes ({signal.strsignal(number)})"


def _brief(message: str) -> str:
    """Both frameworks add a backtrace to their errors, and folders mean nothing to a reader."""
    if symbol := re.search(r"undefined symbol: (\w+)", message):
        return f"{subprocess.check_output(['c++filt', symbol[1]], text=True).strip()} is undefined"
    message = message.rpartition("Error Message Summary:")[2].partition("Exception raised from")[0]
    return " ".join(re.sub(r"(?<![\w.])/\S*/", "", message).strip("-\n ").split())[:200]


def _host(framework: Framework) -> Path:
    """The program that loads a library of cases. It is linked to the framework only once."""
    code = framework.cached_object(SUPPORT / "host/host.cc")
    key = digest(*map(str, filter(None, (code, framework.runtime))))
    entry = framework.cache.folder(
        "hosts", key, lambda f: framework.link([code], f / "host", "-ldl")
    )
    return entry / "host"


@cache
def _own_source() -> str:
    files = (*SUPPORT.glob("*.*"), *SUPPORT.glob("host/*"))
    return digest(*(path.read_bytes() for path in sorted(files)))
