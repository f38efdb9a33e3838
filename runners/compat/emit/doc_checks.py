"""The seven checks that PCAT asks of a compatibility document."""

import datetime
import re
from collections.abc import Callable, Iterator

from runners.aten.ops import Op
from runners.compat.emit.outline import Outline, Row, Table

API, STATUS, TESTED, PRIORITY = "torch API", "paddle API 兼容性", "测试用例状态", "优先级"
STATISTICS, DIFFERENCES, COMPARED = "兼容性统计", "关键差异说明", "对比文件"
SYMBOLS = ("✅", "🔧", "❌")


def api_tables(outline: Outline) -> list[Table]:
    return [table for table in outline.tables if table.columns[:2] == (API, STATUS)]


def api_rows(outline: Outline) -> list[Row]:
    return [row for table in api_tables(outline) for row in table.rows]


def is_about(op: Op, row: Row) -> bool:
    name = re.match(r"`?(?:\w+::)*(\w+)", row.cells[API])
    return name is not None and name[1] in {entry.name for entry in op.entries}


def counts(outline: Outline) -> dict[str, int]:
    rows = api_rows(outline)
    return {symbol: sum(symbol in row.cells[STATUS] for row in rows) for symbol in SYMBOLS}


def statistics_table(outline: Outline) -> Table | None:
    section = outline.section(STATISTICS)
    inside = (t for t in outline.tables if section and section.start < t.start < section.end)
    return next((table for table in inside if table.columns[:2] == ("状态", "数量")), None)


def compared_lines(outline: Outline) -> range:
    """The list below `对比文件：`; empty if there is none."""
    for number, line in enumerate(outline.lines):
        if line.strip("*# ").startswith(COMPARED):
            block = re.match(r"(?:\n*^- .*)*", "\n".join(outline.lines[number + 1 :]), re.MULTILINE)
            assert block
            return range(number + 1, number + 1 + len(block[0].splitlines()))
    return range(0)


def document_faults(
    text: str, op: Op, date: datetime.date, exists: Callable[[str], bool]
) -> list[str]:
    """Each fault starts with the number of its check."""
    listed = [row.cells[API] for row in api_rows(Outline(text)) if is_about(op, row)]
    stale = sorted(listed) != sorted(f"`{entry}`" for entry in op.entries)
    more = [f"7: the rows of {op.api} are not its present signatures"] * stale
    return sorted([*more, *page_faults(text, date, exists)], key=lambda fault: fault[0])


def page_faults(text: str, date: datetime.date, exists: Callable[[str], bool]) -> list[str]:
    """Return the faults that do not depend on what the page is about."""
    outline = Outline(text)
    return [
        *_statistics(outline),
        *_paths(outline, exists),
        *_rows(outline),
        *_stale(outline, date),
    ]


def _statistics(outline: Outline) -> Iterator[str]:
    section, table = outline.section(STATISTICS), statistics_table(outline)
    if not section or section.level != 2:
        yield f"1: there is no level-2 heading {STATISTICS}"
    for symbol, count in counts(outline).items():
        stated = [r.cells["数量"] for r in table.rows if symbol in r.cells["状态"]] if table else []
        if stated != [str(count)]:
            yield f"2: the statistics do not give the number of {symbol} rows"


def _paths(outline: Outline, exists: Callable[[str], bool]) -> Iterator[str]:
    listed = "\n".join(outline.lines[number] for number in compared_lines(outline))
    paths = re.findall(r"`([^`]+)`", listed)
    if not paths:
        yield "3: no compared files are listed"
    yield from (f"3: {path} does not exist" for path in paths if not exists(path))


def _rows(outline: Outline) -> Iterator[str]:
    explained = outline.body(outline.section(DIFFERENCES))
    for row in api_rows(outline):
        name = row.cells[API].strip("`").partition("(")[0]
        if "🔧" in row.cells[STATUS] and not re.search(rf"{re.escape(name)}(?!\w)", explained):
            yield f"4: {name} is 🔧, but {DIFFERENCES} does not explain it"
        if row.cells.get(TESTED) not in ("- [ ]", "- [x]"):
            yield f"5: the test cell of {name} is not a checkbox"
        if not re.fullmatch("P[0-3]", row.cells.get(PRIORITY, "")):
            yield f"6: the priority of {name} is not one of P0 to P3"


def _stale(outline: Outline, date: datetime.date) -> Iterator[str]:
    if not any(line.startswith(f"> {date}") for line in outline.lines):
        yield "7: the document is not dated with this change"
    if any(re.search("YYYY-MM-DD|：通过/失败", line) for line in outline.lines):
        yield "7: a placeholder of the template is left"
