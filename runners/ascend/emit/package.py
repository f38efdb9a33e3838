"""This module returns a port's code, build files and tests, by path within its folder."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from runners.ascend.checks.toolchain import SHARED_KERNELS, SUPPORT
from runners.ascend.emit.bindings import schemas_yaml
from runners.ascend.emit.example import example_of
from runners.ascend.emit.layout import Layout
from runners.ascend.source.operators import Operator
from runners.ascend.source.tree import Tree
from runners.ascend.translate.translation import NARROWING
from runners.cpp.code import Code
from runners.host.machine import MachineError
from templates import ROOT, render


def support(sources: Mapping[str, Code]) -> dict[str, Code]:
    """Return our counterparts of CUDA's helpers, which every port carries."""
    files = {f"ascend/{path.name}": path for path in sorted(SUPPORT.iterdir())}
    if any(Path(NARROWING).name in code.text for code in sources.values()):
        files[NARROWING] = ROOT / "ascend/package" / Path(NARROWING).name
    return {name: Code(name, path.read_text(encoding="utf-8")) for name, path in files.items()}


def loops(sources: Mapping[str, Code]) -> dict[str, Code]:
    """Return the counterparts whose kernels the port uses, such as TensorIterator's loops."""
    own = "\n".join(code.bare for name, code in sources.items() if name not in SHARED_KERNELS)
    used = {name for name, pattern in SHARED_KERNELS.items() if re.search(pattern, own)}
    return {name: code for name, code in support(sources).items() if name in used}


def code_files(operator: Operator, layout: Layout, sources: Mapping[str, Code]) -> dict[str, str]:
    names = list(dict.fromkeys(str(function.func.name.name) for function in operator.registered))
    files = {f"{layout.csrc}/{n}": code.text for n, code in {**support(sources), **sources}.items()}
    for name in ("__init__.py", "ops.py"):
        files[f"{layout.package}/{name}"] = _rendered(name, layout, names=names)
    return files | {"schemas.yaml": schemas_yaml(operator)}


def build_files(tree: Tree, layout: Layout, torch: str, optimisation: str) -> dict[str, str]:
    if not (tree.root / "LICENSE").is_file():
        raise MachineError(f"{tree.root} has no LICENSE, and a port must carry PyTorch's.")
    facts = {
        "torch": torch.partition("+")[0],
        "optimisation": optimisation,
        "version": tree.version,
        "project": None,
        "licence": tree.text("LICENSE").rstrip(),
    }
    names = ("setup.py", "pyproject.toml", "requirements.txt", "LICENSE.pytorch")
    return {name: _rendered(name, layout, **facts) for name in names}


def test_files(
    layout: Layout, samples: list[dict[str, Any]], shown: dict[str, Any]
) -> dict[str, str]:
    example = example_of(shown, layout)
    return {
        layout.test: _rendered("test_op.py", layout, example=example),
        "test/test_contract.py": _rendered("test_contract.py", layout, example=example),
        "test/cases.json": "[\n" + ",\n".join(map(json.dumps, samples)) + "\n]\n",
    }


def write(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", errors="surrogateescape")


def _rendered(name: str, layout: Layout, **facts: object) -> str:
    return render(f"ascend/package/{name}.j2", layout=layout, **facts)
