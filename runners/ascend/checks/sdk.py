"""This module finds the SIMT headers of an installed CANN, and makes them readable for clang."""

import os
import re
from pathlib import Path

from runners.host.hardware import CANN_HOME

_MAIN = "simt_api/asc_simt.h"
_INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"]+)"')
_PUBLIC = re.compile(r"(?:simt_api|utils/debug)/\w+\.h")
_HEAD = re.compile(
    r"(?m)^[ \t]*#[ \t]*(?:if|el|endif)(?:\\\n|.)*"
    r"|^(__SIMT_DEVICE_FUNCTIONS_DECL__ [^\n(]* asc_\w+\([^{;]*\))\s*\{"
)


def installed_headers() -> dict[str, str]:
    """Return the SDK's public headers by name, or nothing if this machine has none.

    Only declarations are kept, because the definitions need bisheng.
    """
    home = Path(os.environ.get("ASCEND_HOME_PATH") or CANN_HOME)
    patterns = (f"{within}include/{_MAIN}" for within in ("", "asc/", "*/asc/"))
    main = next((path for pattern in patterns for path in sorted(home.glob(pattern))), None)
    if not main:
        return {}
    root = main.parents[1]
    files = (*root.glob("simt_api/*.h"), *root.glob("utils/debug/*.h"))

    def declarations(include: re.Match[str]) -> str:
        if _PUBLIC.fullmatch(include[1]):
            return include[0]
        inner = root.parent / include[1]
        return (
            _heads(_text(inner))
            if include[1].startswith("impl/simt_api/") and inner.is_file()
            else ""
        )

    return {
        file.relative_to(root).as_posix(): _INCLUDE.sub(declarations, _text(file))
        for file in sorted(files)
    }


def _heads(definitions: str) -> str:
    """Return the `asc_` functions as declarations. Some, such as the atomics, have no others."""
    found = (
        match[0] if match[1] is None else f"{match[1]};" for match in _HEAD.finditer(definitions)
    )
    return "\n".join(found)


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace")
