"""This module checks a ported op of an extension as it stands, on the cases that it carries."""

import json
import re
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from runners.ascend.checks.stages import Verdict
from runners.ascend.emit.layout import Layout
from runners.ascend.extension.package import support
from runners.ascend.extension.project import extension_rules
from runners.ascend.extension.stages import CASES, ExtensionStages
from runners.ascend.extension.toolchain import ExtensionToolchain
from runners.ascend.recheck import changed_sources, refused, report_of, texts_of
from runners.ascend.rules import Rules
from runners.host.cache import Cache
from runners.protocol.port import Finding, PortReport
from runners.protocol.port_folder import MANIFEST, op_in


def recheck_extension(
    content: Mapping[str, bytes],
    cache: Cache,
    rules: Rules,
    progress: Callable[[str], None],
    *,
    on_npu: bool,
) -> PortReport:
    stem, manifest = op_in(content) or "", _parsed(content[MANIFEST])
    op = str(manifest.get("op")) if isinstance(manifest, dict) else ""
    if not (re.fullmatch(r"\w+", op, re.ASCII) and op.strip("_") == stem):
        reason = f"its `op` must name the op of the package {stem}_op"
        return refused(stem, Finding(rule="manifest", file=MANIFEST, line=0, reason=reason))
    cases = _parsed(content.get(CASES, b""))
    if not (isinstance(cases, list) and cases):
        reason = "it must hold the cases, with the reference's answers; port the op again to get it"
        return refused(op, Finding(rule="no-cases", file=CASES, line=0, reason=reason))
    progress(f"{op}: checking")
    files = texts_of(content, Layout(op))
    sources = changed_sources(files, Layout(op), support)
    with tempfile.TemporaryDirectory(prefix="opferry-cases-") as scratch:
        (file := Path(scratch, "cases.json")).write_bytes(content[CASES])
        toolchain, verdict = ExtensionToolchain(cache, remembers=False), Verdict(sources, files)
        ExtensionStages(toolchain, extension_rules(rules), verdict, sources, False, op, file).run()
    return report_of(op, verdict, progress, on_npu=on_npu)


def _parsed(data: bytes) -> object:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None
