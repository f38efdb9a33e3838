"""These are the folders as the sandbox shows them, so that no cached result names a real one."""

from pathlib import Path

PROJECT = Path("/opferry/project")
SITE = Path("/opferry/site")
HOOKS = Path("/opferry/hooks")
GIVEN = Path("/opferry/given")
OUT = Path("/opferry/out")
