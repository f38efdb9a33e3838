"""This is the service's registry of kinds. A new kind adds one line to `MODULES`."""

import importlib

from bot.jobs.kind import KINDS, Kind

MODULES = (
    "bot.kinds.compat.kind",
    "bot.kinds.port.kind",
    "bot.kinds.docs.kind",
    "bot.kinds.sweep.kind",
    "bot.kinds.extension.kind",
)
"""Each of these has a `KIND`. Importing it also declares the kind's workflows and commands."""


def load_kinds() -> None:
    for module in MODULES:
        kind: Kind = importlib.import_module(module).KIND
        KINDS[kind.name] = kind
