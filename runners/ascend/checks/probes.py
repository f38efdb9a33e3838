"""This module instruments a port's LLVM IR for the emulator.

Each memory access of a kernel is checked, and each branch is noted. Every mutant is in the same
build, and the emulator switches one on at run time.
"""

import re
from collections import Counter
from collections.abc import Callable, Set
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from runners.ascend.checks.ir import FUNCTION, GLOBAL, Module, Place

_READ, _WRITE, _ATOMIC = range(3)
_ENTER = "@_ZN3emu5enter"
_DECLARATIONS = """
declare ptr @emu_access(ptr, i64, i64, i32, ptr)
declare void @emu_branch(i32, i1 zeroext)
declare void @emu_note(i32, i1 zeroext)
declare zeroext i1 @emu_mutate(i32, i1 zeroext)
declare void @emu_barrier(i32)
@emu.unused = internal global [256 x i8] zeroinitializer, align 64
"""
_LINE = re.compile(r"(?m)^  (?:(%[\w.]+) = )?(\w+) (.*), !dbg (!\d+)(.*)$")
_ALLOCA = re.compile(r"(?m)^  (%[\w.]+) = alloca ")
_ELEMENT = re.compile(r"(?m)^  (%[\w.]+) = getelementptr [^\n]*?, ptr (%[\w.]+),")
_TYPE = re.compile(r'(?:volatile )?(%"[^"]*"|<\{.*?\}>|<[^>]*>|\{.*\}|\[.*\]|\S+)')
_POINTER = re.compile(r"(ptr (?:align (\d+) )?)(.+)")
_BUILT_IN = re.compile(r"@(?:threadIdx|blockIdx|blockDim|gridDim)\b")
_OPERATION = re.compile(r"(?:(?:nsw|nuw|exact|disjoint) )*(i\d+|float) (\S+), (\S+)")
_COMPARISON = re.compile(r"(\w+) (i\d+|float|ptr) (\S+), (\S+)")
_MATH = re.compile(r"(?:noundef )?float (@[^\s(]+)\(")
_OPERATORS = {
    "+": {"add": "sub", "fadd": "fsub"},
    "-": {"sub": "add", "fsub": "fadd"},
    "*": {"mul": "add", "fmul": "fadd"},
    "/": {"sdiv": "mul", "udiv": "mul", "fdiv": "fmul"},
    "%": {"srem": "mul", "urem": "mul"},
    "&": {"and": "or"},
    "|": {"or": "and"},
    "^": {"xor": "or"},
    "<<": {"shl": "lshr"},
    ">>": {"lshr": "shl", "ashr": "shl"},
}
"""A mutant's instruction never traps, because it is computed whether or not it is switched on."""
_SIGNS = {name: sign for sign, names in _OPERATORS.items() for name in names}


class Probe(NamedTuple):
    kind: Literal["mutant", "branch", "host branch", "boundary"]
    file: str
    row: int
    what: str


@dataclass
class Probes:
    """These are the probes of all of a port's units. A template's instances share theirs."""

    files: Set[str]
    """Only these files get probes."""
    listed: list[Probe] = field(default_factory=list)
    _numbers: dict[tuple[Probe, int, int], int] = field(default_factory=dict)

    def instrumented(self, text: str) -> str:
        module = Module(text)
        on_device, places = _device_functions(module), dict[str, str]()

        def function(match: re.Match[str]) -> str:
            body = _Body(self, module, places, match[2], on_device=match[1] in on_device)
            return f"{match[0][: match.start(2) - match.start()]}{body.instrumented()}}}"

        # With an unknown version, LLVM drops the debug information and compiles faster.
        text = re.sub(r'("Debug Info Version", i32) \d+', r"\1 0", FUNCTION.sub(function, text))
        constants = (
            f'{name} = private constant [{len(place) + 1} x i8] c"{place}\\00"\n'
            for place, name in places.items()
        )
        return text + _DECLARATIONS + "".join(constants)

    def number(self, probes: list[Probe], column: int, turn: int) -> int:
        """Return the number of the first of these probes. The others follow it."""
        key = probes[0], column, turn
        if key not in self._numbers:
            self._numbers[key] = len(self.listed)
            self.listed += probes
        return self._numbers[key]


def _device_functions(module: Module) -> set[str]:
    found = [name for name, body in module.bodies.items() if _ENTER in body]
    seen = set(found)
    for name in found:
        callees = (set(GLOBAL.findall(module.bodies[name])) & module.bodies.keys()) - seen
        seen |= callees
        found += callees
    return seen


class _Body:
    def __init__(
        self, probes: Probes, module: Module, places: dict[str, str], text: str, *, on_device: bool
    ) -> None:
        self._probes, self._module, self._places = probes, module, places
        self._text, self._on_device = text, on_device
        self._turns, self._names = Counter[tuple[Probe, int]](), 0
        self._before: list[str] = []
        self._locals = set(_ALLOCA.findall(text)) if on_device else set()
        for element, base in _ELEMENT.findall(text) if on_device else ():
            self._locals |= {element} if base in self._locals else set()

    def instrumented(self) -> str:
        if not (self._on_device or "br i1 " in self._text):
            return self._text
        return _LINE.sub(self._line, self._text)

    def _line(self, match: re.Match[str]) -> str:
        result, opcode, rest, location, tail = match.groups()
        if not (self._on_device or opcode == "br"):
            return match[0]
        place, self._before = self._module.place(location), []
        own = place.file in self._probes.files
        instruction = f"{opcode} {rest}"
        if opcode == "br":
            if own and rest.startswith("i1 "):
                self._branch(place, rest.split(",")[0])
        elif opcode in ("load", "store") and not rest.startswith("atomic "):
            instruction = f"{opcode} {self._access(opcode, rest, place, own=own)}"
        elif opcode == "call" and rest.startswith("void @llvm.mem"):
            instruction = f"call {self._copy(rest, place)}"
        elif own:
            instruction = self._mutated(opcode, rest, place) or instruction
        last = f"{f'{result} = ' if result else ''}{instruction}, !dbg {location}{tail}"
        return "\n".join(f"  {line}" for line in (*self._before, last))

    def _branch(self, place: Place, condition: str) -> None:
        kind = "branch" if self._on_device else "host branch"
        sides = [Probe(kind, *place[:2], side) for side in ("false", "true")]  # type: ignore[arg-type]
        self._before.append(
            f"call void @emu_branch(i32 {self._number(place, *sides)}, {_flag(condition[3:])})"
        )

    def _access(self, opcode: str, rest: str, place: Place, *, own: bool) -> str:
        """Return the operands of a load or a store, with the pointer that the emulator gives."""
        operands = _operands(rest)
        if kind := _TYPE.match(operands[0]):
            size = f"ptrtoint (ptr getelementptr ({kind[1]}, ptr null, i32 1) to i64)"
            access = _READ if opcode == "load" else _WRITE
            checked = self._checked(operands[1], size, access, place, operands[2].split()[-1])
            if own and opcode == "store" and checked != operands[1]:
                on = self._switch(place, "a store is dropped", "true")
                checked = "ptr " + self._value(f"select i1 {on}, ptr @emu.unused, {checked}")
            operands[1] = checked
        return ", ".join(operands)

    def _copy(self, rest: str, place: Place) -> str:
        """Do the same for a call of `memcpy`, `memmove` or `memset`."""
        head, _, given = rest.partition("(")
        to, source, size, *others = _operands(given)
        source = self._checked(source, size.split()[-1], _READ, place)
        to = self._checked(to, size.split()[-1], _WRITE, place)
        return f"{head}({', '.join((to, source, size, *others))}"

    def _checked(self, operand: str, size: str, access: int, place: Place, align: str = "1") -> str:
        pointer = _POINTER.fullmatch(operand)
        if not pointer or pointer[3] in self._locals or _BUILT_IN.search(operand):
            return operand
        if "atomic" in place.file.rpartition("/")[2]:
            access = _ATOMIC
        spelled = re.sub(r"[^\w./-]", "_", place.file, flags=re.ASCII) + f":{place.row}"
        where = self._places.setdefault(spelled, f"@emu.place{len(self._places)}")
        given = f"ptr {pointer[3]}, i64 {size}, i64 {pointer[2] or align}, i32 {access}"
        return pointer[1] + self._value(f"call ptr @emu_access({given}, ptr {where})")

    def _mutated(self, opcode: str, rest: str, place: Place) -> str | None:
        def choice(kind: str, mutant: Callable[[str], str], what: str) -> str:
            right = self._value(f"{opcode} {rest}")
            wrong = self._value(mutant(right))
            unequal = "fcmp one" if kind == "float" else "icmp ne"
            on = self._switch(place, what, self._value(f"{unequal} {kind} {right}, {wrong}"))
            return f"select i1 {on}, {kind} {wrong}, {kind} {right}"

        sign = _SIGNS.get(opcode, "")
        if (other := _OPERATORS.get(sign, {}).get(opcode)) and (m := _OPERATION.fullmatch(rest)):
            changed = f"{other} {m[1]} {m[2]}, {m[3]}"
            return choice(m[1], lambda _: changed, f"`{sign}` becomes `{_SIGNS[other]}`")
        if opcode in ("icmp", "fcmp") and (m := _COMPARISON.fullmatch(rest)):
            equal = self._value(f"{opcode} {'o' * (opcode == 'fcmp')}eq {m[2]} {m[3]}, {m[4]}")
            boundary = self._number(place, Probe("boundary", *place[:2], ""))
            self._before.append(f"call void @emu_note(i32 {boundary}, {_flag(equal)})")
            return choice("i1", lambda right: f"xor i1 {right}, true", "a comparison is negated")
        if opcode == "fneg" and rest.startswith("float "):
            return choice("float", lambda right: f"fneg float {right}", "a minus is dropped")
        if opcode == "call" and (m := _MATH.match(rest)) and self._is_math(m[1]):
            return choice("float", lambda right: f"fneg float {right}", "a result is negated")
        if opcode == "call" and rest.startswith("void @_Z15asc_syncthreadsv("):
            number = self._number(place, Probe("mutant", *place[:2], "a barrier is dropped"))
            return f"call void @emu_barrier(i32 {number})"
        return None

    def _is_math(self, callee: str) -> bool:
        """Tell a math function from the port's own functions, and from loads and conversions."""
        location = re.search(r"!dbg (!\d+)", self._module.bodies.get(callee, ""))
        file = self._module.place(location[1]).file if location else "math_compat.h"
        return file.endswith(("math_compat.h", "accurate_compat.h")) and not re.search(
            "4load|7convert", callee
        )

    def _switch(self, place: Place, what: str, differs: str) -> str:
        number = self._number(place, Probe("mutant", *place[:2], what))
        return self._value(f"call zeroext i1 @emu_mutate(i32 {number}, {_flag(differs)})")

    def _number(self, place: Place, *probes: Probe) -> int:
        self._turns[probes[0], place.column] += 1
        return self._probes.number([*probes], place.column, self._turns[probes[0], place.column])

    def _value(self, instruction: str) -> str:
        self._names += 1
        self._before.append(f"%emu.{self._names} = {instruction}")
        return f"%emu.{self._names}"


def _operands(text: str) -> list[str]:
    """Split at the commas that are outside brackets and quotes."""
    operands, depth, start = [], 0, 0
    for mark in re.finditer(r'"[^"]*"|[(\[{<]|[)\]}>]|, ', text):
        if mark[0] == ", " and not depth:
            operands.append(text[start : mark.start()])
            start = mark.end()
        depth += (mark[0] in "([{<") - (mark[0] in ")]}>")
    return [*operands, text[start:]]


def _flag(value: str) -> str:
    return f"i1 zeroext {value}"
