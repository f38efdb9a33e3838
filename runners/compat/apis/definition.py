"""An API's folder, read and checked: its facts, its code and its programs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from runners.aten.ops import Op, find_op
from runners.compat.apis.programs import FOLDERS, Program
from runners.cpp.files import Unreadable, read_source
from runners.cpp.merge import MARK, MARKS
from runners.protocol.apis import FACTS, ApiFacts, BadApi, find_api, read_facts

_CODE = re.compile(r"include/((?:[\w-]+/)*[\w-]+\.(?:h|cpp))")
_PROGRAM = re.compile(rf"({'|'.join(FOLDERS)})/\w+\.cc")
_SCRIPT = re.compile(r"modules/\w+\.py")


@dataclass(frozen=True, eq=False)
class Api:
    facts: ApiFacts
    code: Mapping[str, str]
    """By path in the compat layer."""
    programs: tuple[Program, ...]

    @property
    def name(self) -> str:
        return self.facts.name

    @property
    def key(self) -> str:
        return self.facts.key

    @property
    def needed_ops(self) -> tuple[Op, ...]:
        names = dict.fromkeys((*self.facts.needs, *self.facts.overloads_of))
        return tuple(op for name in names if (op := named_op(name)))

    @property
    def needed_apis(self) -> tuple[ApiFacts, ...]:
        found = (find_api(name) for name in self.facts.needs if not named_op(name))
        return tuple(dict.fromkeys(api for api in found if api and api.key != self.key))


def named_op(name: str) -> Op | None:
    """Return the op whose name is exactly this, such as `at::add`."""
    op = find_op(name.removeprefix("at::"))
    return op if op and op.api == name else None


@cache
def shipped(facts: ApiFacts) -> Api:
    return api_of(facts.key, files_in(facts.folder))


def files_in(folder: Path) -> dict[str, str]:
    """Return the text of each file by its path in the folder. Hidden files are left out."""
    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if not path.is_dir() and not re.search(r"(^|/)(\.|__pycache__)|~$", name):
            try:
                if path.is_symlink():
                    raise Unreadable("it is a link")
                files[name] = read_source(path)
            except Unreadable as error:
                raise BadApi(f"{folder.name}/{name} cannot be read: {error}.") from None
    return files


def api_of(key: str, files: Mapping[str, str]) -> Api:
    if FACTS not in files:
        raise BadApi(f"{key} has no {FACTS}.")
    facts, code, programs = read_facts(key, files[FACTS]), {}, []
    for path, text in files.items():
        if header := _CODE.fullmatch(path):
            code[header[1]] = text
            for mark in {mark for mark, _ in MARK.findall(text)} - {*MARKS}:
                raise BadApi(f"{key}/{path} has `@{mark}`, which is not one of {', '.join(MARKS)}.")
        elif _PROGRAM.fullmatch(path):
            programs.append(Program.of(key, path, text, files.get(f"{path[:-3]}.py", "")))
        elif path != FACTS and not (_SCRIPT.fullmatch(path) and f"{path[:-3]}.cc" in files):
            raise BadApi(f"{key}/{path} is not a file that an API can have.")
    if not any(program.folder in ("cases", "programs") for program in programs):
        raise BadApi(f"{key} has no file in cases/ or programs/.")
    for name in facts.needs:
        if not (named_op(name) or find_api(name)):
            raise BadApi(f"{key} needs {name}, which is neither an op, like at::add, nor an API.")
    for name in facts.overloads_of:
        if not named_op(name):
            raise BadApi(f"{key} has overloads of {name}, which is not an op, like at::index.")
    return Api(facts, code, tuple(programs))
