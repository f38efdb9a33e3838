"""This module builds all of a project's libraries for one target, and says what is missing."""

import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from runners.extension.compiler import Compiler, Unit
from runners.extension.diagnostics import compile_errors, needs_cuda, unresolved
from runners.extension.inside.places import OUT
from runners.extension.plan import Module, shown
from runners.extension.usage import Usage
from runners.host.cache import digest
from runners.protocol.extension import Missing
from templates import ROOT

NOT_BUILT = ROOT / "extension/not_built.cc"
_FRAMEWORK_SYMBOL = re.compile(r"(?:at|c10|torch|caffe2|compat|paddle|phi|common|egr|pybind11)::")
_CUDA_SYMBOL = re.compile(r"cu(?:da|blas|dnn|sparse|rand)?[A-Z]")


@dataclass
class Build:
    libraries: dict[Module, Path] = field(default_factory=dict)
    errors: dict[Path, list[Missing]] = field(default_factory=dict)
    """These are the sources that do not compile."""
    for_cuda: set[Path] = field(default_factory=set)
    """These sources include a header of CUDA's."""
    link_errors: list[Missing] = field(default_factory=list)
    objects: list[Path] = field(default_factory=list)

    @property
    def key(self) -> str:
        return digest(*(f"{m.file} {path.parent.name}" for m, path in self.libraries.items()))


def build(modules: Sequence[Module], compiler: Compiler, usage: Usage) -> Build:
    units = {m: [Unit.of(source, m, compiler.target) for source in m.sources] for m in modules}
    compiled = compiler.compile([unit for each in units.values() for unit in each])
    done = Build()
    for module, own in units.items():
        objects = {}
        for unit in own:
            if (errors := compiled[unit].errors) is None:
                objects[unit.source] = compiled[unit].object
            elif needs_cuda(errors) and compiler.target.name == "torch":
                done.for_cuda.add(unit.source)
            else:
                done.errors[unit.source] = compile_errors(errors, unit.source)
        done.objects += objects.values()
        if own and len(objects) == len(own) and not compiler.only_check:
            library, missing = _link(module, objects, compiler, usage)
            done.link_errors += missing
            done.libraries |= {} if missing else {module: library}
    return done


def _link(
    module: Module, objects: Mapping[Path, Path], compiler: Compiler, usage: Usage
) -> tuple[Path, list[Missing]]:
    flags = compiler.target.link_flags(module)

    def attempt(folder: Path, *more: str | Path) -> str:
        words: list[str | Path] = ["g++", "-shared", "-pthread", "-fPIC", *objects.values(), *more]
        words += [*flags, "-Wl,-z,defs,--warn-unresolved-symbols,--no-demangle"]
        words += ["-o", OUT / "library.so"]
        readable = (*(path.parent for path in objects.values()), NOT_BUILT)
        return compiler.run(words, folder, module.folder, *readable).output

    def fill(folder: Path) -> None:
        compiler.progress(f"Linking {module.name}")
        output = attempt(folder)
        names = _demangled([symbol for _, symbol in unresolved(output)])
        theirs = (symbol for symbol, name in names.items() if not _of_framework(name))
        on_device = [
            symbol
            for symbol in theirs
            if _CUDA_SYMBOL.match(symbol)
            or usage.in_any(module.device_sources, _word(names[symbol]))
        ]
        if on_device:
            aliases = (f"-Wl,--defsym,{symbol}=opferry_not_built" for symbol in on_device)
            output = attempt(folder, NOT_BUILT, *aliases)
        (folder / "output").write_text(output, encoding="utf-8")

    # Any of the project's files may be one of the linker's inputs.
    inputs = compiler.plan.key if any(flag != "-s" for flag in module.link_flags) else ""
    inputs += compiler.plan.key if any(map(compiler.plan.outside, module.library_dirs)) else ""
    key = digest(inputs, *flags, *map(str, (*objects.values(), *module.device_sources)))
    folder = compiler.cache.folder("extension-libraries", key, fill)
    output = (folder / "output").read_text(encoding="utf-8")
    sources = {path.parent.name: source for source, path in objects.items()}
    users = {symbol: sources.get(user, module.sources[0]) for user, symbol in unresolved(output)}
    missing = [
        _missing(name, users[symbol], usage)
        for symbol, name in _demangled(list(users)).items()
        if _of_framework(name)
    ]
    if not (folder / "library.so").exists():
        said = next((line for line in output.splitlines() if "warning" not in line), "")
        message = re.sub(r"(?<![\w.])/\S*/", "", said)[:300]
        missing.append(Missing(stage="linker", file=shown(module.sources[0]), message=message))
    return folder / "library.so", missing


def _missing(symbol: str, source: Path, usage: Usage) -> Missing:
    file, line = usage.place_in(shown(source), _word(symbol))
    message = f"undefined reference to {symbol}"[:300]
    return Missing(name=_qualified(symbol), stage="linker", file=file, line=line, message=message)


def _demangled(symbols: Sequence[str]) -> dict[str, str]:
    names = subprocess.check_output(["c++filt"], input="\n".join(symbols), text=True).splitlines()
    return dict(zip(symbols, names, strict=True))


def _qualified(symbol: str) -> str:
    """Return a function's name without its result, its parameters and its template arguments."""
    while (shorter := re.sub(r"<[^<>]*>|\[abi:\w+\]", "", symbol)) != symbol:
        symbol = shorter
    return symbol.partition("(")[0].split()[-1]


def _word(symbol: str) -> str:
    return _qualified(symbol).rpartition("::")[2]


def _of_framework(symbol: str) -> bool:
    return bool(_FRAMEWORK_SYMBOL.match(_qualified(symbol)))
