"""The folder that `opferry compat --out` fills."""

import re
from pathlib import Path

from runners.compat.tree import Tree
from runners.protocol import CompatResult
from runners.protocol.models import WITHOUT_DIFFS
from runners.protocol.paths import COMPAT
from templates import render


def write_output(folder: Path, result: CompatResult, paddle: Tree) -> None:
    _remove_earlier_headers(folder)
    paddle.write(COMPAT, folder / "include")
    texts = {
        "paddle.patch": result.paddle.diff if result.paddle else "",
        "pcat.patch": result.pcat.diff if result.pcat else "",
        "report.md": render("compat/report.md.j2", result=result),
        "report.json": result.model_dump_json(indent=2, exclude=WITHOUT_DIFFS) + "\n",
    }
    for number, part in enumerate(result.parts, 1):
        texts[f"parts/{number}-paddle.patch"] = part.paddle.diff
        texts |= {f"parts/{number}-pcat.patch": part.pcat.diff} if part.pcat else {}
    for earlier in folder.glob("parts/*.patch"):
        if re.fullmatch(r"\d+-(paddle|pcat)", earlier.stem):
            earlier.unlink()
    for name, text in texts.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text.encode())


def _remove_earlier_headers(folder: Path) -> None:
    """Those of an earlier job in this folder would not compile with the new `TensorBody.h`."""
    patch = folder / "paddle.patch"
    earlier = patch.read_bytes() if patch.is_file() else b""
    for name in re.findall(rf"(?m)^\+\+\+ b/{COMPAT}/([\w/-]+\.h)$".encode(), earlier):
        (folder / "include").joinpath(*name.decode().split("/")).unlink(missing_ok=True)
