"""A slash command is a line of a plain Markdown paragraph that starts with `/name`."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

MAX_COMMENT = 65_536
"""GitHub takes no longer comment."""

# Without these rules `__and__` keeps its underscores, a line above `---` is no heading, and an
# escaped slash stays apart from a typed one.
_PARSER = MarkdownIt("commonmark").disable(["emphasis", "lheading", "text_join"])
_QUOTING_TAG = re.compile(r"<(/?)(?:blockquote|code|pre|kbd|samp|tt|q)(?=[\s>])", re.IGNORECASE)
_COMMAND = re.compile(r"/([a-z][a-z-]{0,30})(?:\s+(.*))?", re.IGNORECASE | re.ASCII)
_OTHER = "\ufffd"


class Typed(NamedTuple):
    name: str
    words: tuple[str, ...]


def as_typed(text: str) -> str:
    """Chinese keyboards type full-width signs, and pasted text brings invisible characters."""
    plain = unicodedata.normalize("NFKC", text)
    return "".join(char for char in plain if unicodedata.category(char) != "Cf")


def commands_in(comment: str) -> list[Typed]:
    """Return each command once, in order. Whether a name is one of ours is not decided here."""
    if len(comment) > MAX_COMMENT or "/" not in as_typed(comment):
        return []
    lines = _spoken(_PARSER.parse(comment.removeprefix("\ufeff")))
    matches = (_COMMAND.fullmatch(" ".join(as_typed(line).split())) for line in lines)
    return list(dict.fromkeys(Typed(m[1].lower(), _words(m[2] or "")) for m in matches if m))


def _words(text: str) -> tuple[str, ...]:
    joined = re.sub(r"(?<=\boperator) (?=[^\w\s,、`])", "", re.sub(" ?:: ?", "::", text))
    return tuple(re.findall(r"[^\s,、`]+", joined))


def _spoken(blocks: Sequence[Token]) -> Iterator[str]:
    """Return the writer's own lines.

    Code, and anything else that is not plain text, starts none.
    """
    quoted = 0
    for before, block in zip([None, *blocks], blocks, strict=False):
        line = ""
        own = before is not None and before.type == "paragraph_open" and before.level == 0
        for token in (block.children or ()) if block.type == "inline" else (block,):
            if token.type.startswith("html_"):
                for closing in _QUOTING_TAG.findall(
                    re.sub("(?s)<!--.*?(?:-->|$)", "", token.content)
                ):
                    quoted = max(quoted + (-1 if closing else 1), 0)
            elif not own:
                continue
            elif token.type in ("softbreak", "hardbreak"):
                yield line
                line = ""
            elif token.type == "text" and not quoted:
                line += token.content
            elif token.type in ("text", "code_inline", "text_special") and line.strip():
                line += token.content if line.strip() != "/" else _OTHER
            else:
                line += _OTHER
        yield line
