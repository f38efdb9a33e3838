"""The headings and tables of a Markdown document, with their lines."""

from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_PARSER = MarkdownIt("commonmark").enable("table")


@dataclass(frozen=True)
class Section:
    level: int
    title: str
    start: int
    end: int


@dataclass(frozen=True)
class Row:
    cells: dict[str, str]
    """By the column's title."""
    line: int


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    start: int
    end: int


class Outline:
    def __init__(self, text: str) -> None:
        self.lines = text.removesuffix("\n").split("\n")
        blocks = SyntaxTreeNode(_PARSER.parse(text)).children
        self.sections = tuple(self._sections([b for b in blocks if b.type == "heading"]))
        self.tables = tuple(_table(block) for block in blocks if block.type == "table")

    def section(self, title: str) -> Section | None:
        return next((section for section in self.sections if title in section.title), None)

    def body(self, section: Section | None) -> str:
        return "\n".join(self.lines[section.start : section.end]) if section else ""

    def _sections(self, headings: list[SyntaxTreeNode]) -> Iterator[Section]:
        for index, heading in enumerate(headings):
            peers = (_span(h)[0] for h in headings[index + 1 :] if h.tag <= heading.tag)
            title, end = heading.children[0].content, next(peers, len(self.lines))
            yield Section(int(heading.tag[1]), title, _span(heading)[0], end)


def _table(node: SyntaxTreeNode) -> Table:
    head, *rows = (row for part in node.children for row in part.children)
    columns = _cells(head)
    body = (Row(dict(zip(columns, _cells(row), strict=False)), _span(row)[0]) for row in rows)
    return Table(columns, tuple(body), *_span(node))


def _cells(row: SyntaxTreeNode) -> tuple[str, ...]:
    return tuple(cell.children[0].content.strip() for cell in row.children)


def _span(node: SyntaxTreeNode) -> tuple[int, int]:
    assert node.map
    return node.map
