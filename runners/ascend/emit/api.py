"""A port's API page, from the generator of operator pages."""

from runners.ascend.emit.layout import Layout
from runners.ascend.source.operators import Operator
from runners.opdoc.design import Design, Row
from runners.opdoc.facts import gather
from runners.opdoc.page import page_of
from runners.opdoc.project import Project
from runners.opdoc.registry import registered
from runners.protocol.port import PortReport

_SUMMARY = "PyTorch 的 `aten::{0}` 在 Ascend C SIMT 上的迁移，语义与 `torch.ops.aten.{0}` 相同。"


def api_page(report: PortReport, operator: Operator) -> str:
    """The port has no design.md. What ran, and what it is a port of, take that place."""
    layout = Layout(report.name)
    ours = {n: t.encode() for n, t in report.files.items() if not n.endswith("_compat.h")}
    project, pages = Project(ours), []
    for op in registered(project)[0]:
        facts = gather(project, op, operator.entries)
        rows = [Row(a.name, f"同 `aten::{op.name}` 的 `{a.name}`") for a in facts.arguments]
        dtypes = [f"torch.{name}" for name in (report.emulation.dtypes if report.emulation else ())]
        facts.design = Design(_SUMMARY.format(op.name), rows=rows, dtypes=dtypes)
        facts.design.constraints.append("不支持 double 与 complex")
        facts.declaration = None  # it is a generated wrapper's
        pages.append(page_of(facts, f"{layout.package}/API.md").text)
    return "\n".join(pages)
