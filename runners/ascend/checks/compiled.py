"""This module compiles a port's host and device sides, and inspects the device's code."""

import math
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from runners.ascend.checks.ir import GLOBAL, Module, Place
from runners.ascend.checks.rewrite import NOT_POD
from runners.ascend.checks.toolchain import STREAM, Toolchain
from runners.ascend.rules import Rules
from runners.cpp.code import Code
from runners.protocol.port import Finding

_DIAGNOSTIC = re.compile(r"(?m)^(?:(\S+?):(\d+):\d+: )?(?:fatal )?(error|note): (.*)")
_HOST_CALL = re.compile(r"(?:reference|call) to __host__ function")
_SHARED = re.compile(r"(?m)^(@\S+) = [^\n]*addrspace\(3\) global ((?:\[\d+ x )*)(\w*)")
_BYTES = {"i16": 2, "i32": 4, "float": 4, "i64": 8, "double": 8, "ptr": 8}
_INSTRUCTION = re.compile(r"(?m)^(.*), !dbg (!\d+)")
_DOUBLE = re.compile(r"(?<![%\w.])double\b")
_WIDENING = re.compile(r"  (%[\w.]+) = (?:zext|sext|uitofp|sitofp) (\w+) (%[\w.]+) to (?!i8)")
_OPERATOR = re.compile(
    r"  %[\w.]+ = (?:f?(?:add|sub|mul)|[fsu](?:div|rem)|and|x?or|shl|[al]shr|[fi]cmp) "
)


@dataclass
class DeviceCode:
    findings: list[Finding] = field(default_factory=list)
    bools: set[Place] = field(default_factory=set)
    """At these places of the port's own files, an operator gets a bool."""


def device_check(
    toolchain: Toolchain, csrc: Path, sources: Mapping[str, Code], rules: Rules
) -> DeviceCode:
    found = DeviceCode()
    for unit in units(sources):
        result = toolchain.compile("device", csrc, "-S", "-emit-llvm", "-o", "-", unit)
        if not result.ok:
            return DeviceCode(errors_in(result.output, sources, unit))
        module = Module(result.output)
        found.findings += _in_device_code(module, sources, sources[unit], rules)
        found.bools |= {place for place in _bool_operators(module) if place.file in sources}
        against_sdk = toolchain.sdk and toolchain.compile_against_sdk(csrc, unit)
        if against_sdk and not against_sdk.ok:
            found.findings += (
                error.model_copy(update={"rule": "sdk", "reason": f"in this CANN: {error.reason}"})
                for error in errors_in(against_sdk.output, sources, unit)
            )
    return DeviceCode(list(dict.fromkeys(found.findings)), found.bools)


def host_check(toolchain: Toolchain, csrc: Path, sources: Mapping[str, Code]) -> list[Finding]:
    if output := toolchain.stream_check():
        return errors_in(output, {STREAM: Code(STREAM, "")}, STREAM)
    for unit in units(sources):
        result = toolchain.compile("host", csrc, "-fsyntax-only", unit)
        if not result.ok:
            return errors_in(result.output, sources, unit)
    return []


def units(sources: Mapping[str, Code]) -> list[str]:
    return [name for name in sources if name.endswith(".asc")]


def errors_in(output: str, sources: Mapping[str, Code], unit: str) -> list[Finding]:
    """Return each of clang's errors, at the first place in the port's own files."""
    errors: list[tuple[str, list[tuple[Code, int]]]] = []
    for file, line, level, message in _DIAGNOSTIC.findall(output):
        if errors and (call := _HOST_CALL.search(message)) and call[0] not in errors[-1][0]:
            errors[-1] = f"{errors[-1][0]}: {call[0]}", errors[-1][1]
        message = message[message.index("`") :] if NOT_POD in message else message
        errors += [(message, [])] * (level == "error" and "too many errors" not in message)
        if errors and (code := sources.get(posixpath.normpath(file))):
            errors[-1][1].append((code, code.origin(int(line))))
    findings = []
    for message, places in errors or [(output.strip()[-300:], [])]:
        code, line = places[0] if places else (sources[unit], 0)
        findings.append(
            Finding(rule=_rule(message), file=code.path, line=line, reason=message[:400])
        )
    return list(dict.fromkeys(findings))


def _rule(message: str) -> str:
    signs = {"no atomics on": "atomic", "has no double": "double", NOT_POD: "pod"}
    other = "host-call" if _HOST_CALL.search(message) else "compile"
    return next((rule for sign, rule in signs.items() if sign in message), other)


def _in_device_code(
    module: Module, sources: Mapping[str, Code], unit: Code, rules: Rules
) -> Iterator[Finding]:
    def finding(rule: str, reason: str, location: str) -> Finding | None:
        place = module.place(location)
        if not (code := sources.get(place.file)):
            return None
        return Finding(rule=rule, file=code.path, line=code.origin(place.row), reason=reason)

    def uses(wanted: Callable[[str], object]) -> list[tuple[str, str]]:
        bodies = ((name, body) for name, body in module.bodies.items() if wanted(body))
        return [
            (name, location)
            for name, body in bodies
            for line, location in _INSTRUCTION.findall(body)
            if wanted(line)
        ]

    def placed(rule: str, reason: str, pattern: re.Pattern[str]) -> list[Finding]:
        """What happens inside our own helpers is reported where the port calls them."""
        pending, seen, findings = uses(pattern.search), set(), []
        for name, location in pending:
            if found := finding(rule, reason, location):
                findings.append(found)
            elif name not in seen:
                seen.add(name)
                pending += uses(re.compile(re.escape(f"{name}(")).search)
        unplaced = Finding(rule=rule, file=unit.path, line=0, reason=reason)
        return findings or [unplaced] * bool(pending)

    if "double" in module.text:
        yield from placed("double", "this computes in double", _DOUBLE)
    for name in rules.library.inexact:
        if re.search(rf"(?m)^declare .*@(?:_Z\d+)?{name}f*\(", module.text):
            reason = f"the SDK's `{name}` is inexact; call `simt::accurate::{name}`"
            yield from placed("sdk-math", reason, re.compile(rf"@(?:_Z\d+)?{name}f*\("))
    sizes = {
        name: math.prod(map(int, re.findall(r"\d+", counts))) * _BYTES.get(element, 1)
        for name, counts, element in _SHARED.findall(module.text)
    }
    for body in module.bodies.values() if sizes else ():
        lines = _INSTRUCTION.findall(body) if "addrspace(3)" in body else ()
        used = {name: at for line, at in lines for name in GLOBAL.findall(line) if name in sizes}
        if (total := sum(sizes[name] for name in used)) > (most := rules.limits.shared_bytes):
            reason = f"{total} bytes of shared memory, and the device has {most}"
            findings = (finding("shared-memory", reason, at) for at in used.values())
            unplaced = Finding(rule="shared-memory", file=unit.path, line=0, reason=reason)
            yield next(filter(None, findings), unplaced)


def _bool_operators(module: Module) -> Iterator[Place]:
    """clang widens a bool just before an operator takes it."""
    for body in (body for body in module.bodies.values() if re.search("(?:zext|uitofp) i1 ", body)):
        bools: set[str] = set()
        for line, location in _INSTRUCTION.findall(body):
            if (widened := _WIDENING.match(line)) and (widened[2] == "i1" or widened[3] in bools):
                bools.add(widened[1])
            elif _OPERATOR.match(line) and bools & set(re.findall(r"%[\w.]+", line)):
                yield module.place(location)
