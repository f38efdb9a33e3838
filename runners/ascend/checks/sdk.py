"""This module finds the SIMT headers of an installed CANN, and makes them readable for clang."""

import os
import re
from pathlib import Path

from runners.host.hardware import CANN_HOME

_MAIN = "simt_api/asc_simt.h"
_INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"]+)"')
_PUBLIC = re.compile(r"(?:simt_api|utils/debug)/\w+\.h")


def installed_headers() -> dict[str, str]:
    """Return the SDK's public headers by name, or nothing if this machine has none.

    Their declarations are kept. The definitions that they include need bisheng, and are left out.
    """
    home = Path(os.environ.get("ASCEND_HOME_PATH") or CANN_HOME)
    patterns = (f"{within}include/{_MAIN}" for within in ("", "asc/", "*/asc/"))
    main = next((path for pattern in patterns for path in sorted(home.glob(pattern))), None)
    if not main:
        return {}
    root = main.parents[1]
    files = (*root.glob("simt_api/*.h"), *root.glob("utils/debug/*.h"))
    return {
        file.relative_to(root).as_posix(): _INCLUDE.sub(
            lambda line: line[0] if _PUBLIC.fullmatch(line[1]) else "",
            file.read_text(encoding="utf-8-sig", errors="replace"),
        )
        for file in sorted(files)
    }
