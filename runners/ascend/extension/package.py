"""This module returns the files of a ported op of an extension, by path within its folder."""

import json
from collections.abc import Mapping
from importlib.metadata import distribution

from runners.ascend.emit import package
from runners.ascend.emit.layout import Layout
from runners.ascend.extension.project import Project
from runners.ascend.extension.toolchain import COMPAT
from runners.ascend.extension.trace import Op
from runners.cpp.code import Code
from runners.protocol.port_folder import MANIFEST
from templates import render


def support(sources: Mapping[str, Code]) -> dict[str, Code]:
    name = f"ascend/{COMPAT.name}"
    return package.support(sources) | {name: Code(name, COMPAT.read_text(encoding="utf-8"))}


def code_files(project: Project, op: Op, sources: Mapping[str, Code]) -> dict[str, str]:
    layout = Layout(op.name)
    files = {f"{layout.csrc}/{n}": code.text for n, code in {**support(sources), **sources}.items()}
    facts = {"layout": layout, "op": op, "project": project.name}
    return files | {
        f"{layout.package}/__init__.py": render("ascend/extension/__init__.py.j2", **facts),
        MANIFEST: json.dumps({"op": op.name, "project": project.name}, indent=2) + "\n",
    }


def build_files(project: Project, op: Op, torch: str, optimisation: str) -> dict[str, str]:
    facts = {"layout": Layout(op.name), "torch": torch.partition("+")[0], "project": project.name}
    files = {
        name: render(f"ascend/package/{name}.j2", optimisation=optimisation, **facts)
        for name in ("setup.py", "pyproject.toml", "requirements.txt")
    }
    if project.licence:
        files["LICENSE"] = project.licence
    if not all(map(project.is_own, op.files)):
        wheel = distribution("torch")
        licence = wheel.read_text("licenses/LICENSE") or wheel.read_text("LICENSE") or ""
        files["LICENSE.pytorch"] = render(
            "ascend/package/LICENSE.pytorch.j2", version=torch, licence=licence.rstrip(), **facts
        )
    return files
