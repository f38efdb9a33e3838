"""This module divides a header into its declarations, and says which two declare the same thing.

It goes by brackets and semicolons, and not by the grammar. So a macro that it does not know
changes only how the declaration that has it is classified.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from runners.cpp import macros
from runners.cpp.code import Code, Directive
from runners.cpp.spans import Span, blanked, closing

Kind = Literal["namespace", "class", "function", "name", "macro", "include", "other"]
"""A `name` is an alias, an enum, a variable or a data member."""

_WORD = re.compile(r"\S")
_NEXT = re.compile(r"\s*(\S?)")
_MARK = re.compile(r"[;({\[]")
_ACCESS = re.compile(r"(public|protected|private)\s*:(?!:)")
_MACRO_CALL = re.compile(r"[A-Z][A-Z0-9_]{3,}\s*\(")
_ATTRIBUTE = re.compile(r"\[\[.*?\]\]|\b(?:alignas|decltype|__attribute__)\s*\(", re.DOTALL)
_OPERATOR = re.compile(r"((?:\w+\s*::\s*)*)\boperator\b\s*(\(\s*\)|[^(]*)\s*\(")
_CALLED = re.compile(r"((?:\w+\s*::\s*)*)(~?\w+)\s*$")
_USUAL_SCOPE = re.compile(r"(?<![\w>])(?:::)?(?:at|c10|std|torch)::")
_TYPE_WORDS = {"bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned"}


@dataclass(frozen=True)
class Declaration:
    kind: Kind
    name: str
    scope: str
    """This is the namespace or class that it belongs to, such as `at::Tensor`."""
    signature: str
    """This tells overloads apart. For the kind `other`, it is the whole code."""
    span: Span
    """The span has the comments above it, and whole lines where it shares none."""
    start: int
    """This is where its code starts."""
    access: str = "public"
    conditional: bool = False
    """This is true inside an `#if`."""
    defined: bool = False
    out_of_line: bool = False
    body: Span | None = None
    """For a namespace or a class, this is the lines between its braces."""
    members: tuple["Declaration", ...] = ()

    @property
    def key(self) -> tuple[str, ...]:
        """Two declarations of one thing have the same key. A class may replace an alias."""
        kind = "name" if self.kind == "class" else self.kind
        return kind, "" if kind in ("macro", "include") else self.scope, self.name, self.signature

    @property
    def inner_scope(self) -> str:
        return _joined(self.scope, self.name)


@lru_cache(maxsize=64)
def declarations(text: str, *, whole_conditionals: bool = False) -> tuple[Declaration, ...]:
    """Return those at the top level. If asked, each `#if` block is one of the kind `other`."""
    return tuple(_Reader(text, whole_conditionals).read(Span(0, len(text)), "", "public", False))


def flattened(found: Iterable[Declaration]) -> Iterator[Declaration]:
    for each in found:
        yield each
        yield from flattened(each.members)


def tokens(text: str) -> str:
    """Return the code without its comments and layout."""
    return " ".join(re.findall(r"\w+|[^\s\\]", Code("", text).uncommented))


class _Reader:
    def __init__(self, text: str, whole_conditionals: bool) -> None:
        self._code, self._whole = Code("", text), whole_conditionals
        self._directives = {self._code.bare.index("#", d.start): d for d in self._code.directives}
        self._plain = blanked(
            self._code.bare, (Span(d.start, d.end) for d in self._code.directives)
        )
        self._macros = {macro.whole.start: macro.name for macro in self._code.macros}
        self._includes = {each.whole.start: each.path for each in self._code.includes}

    def read(
        self, within: Span, scope: str, access: str, conditional: bool
    ) -> Iterator[Declaration]:
        at, floor, depth = within.start, within.start, 0
        while word := _WORD.search(self._code.bare, at, within.end):
            start, found = word.start(), None
            if directive := self._directives.get(start):
                at, found = self._directive(directive, scope)
                if not found:
                    depth += directive.word.startswith("if") - (directive.word == "endif")
            elif label := _ACCESS.match(self._plain, start):
                at, access = label.end(), label[1]
            elif word[0] in ";}":
                at = start + 1
            else:
                at, brace = self._end(start, within.end)
                found = self._declaration(Span(start, at), brace, scope, conditional or depth > 0)
            if found:
                span = self._lines(start, at, floor)
                inside = conditional or depth > 0
                yield replace(found, span=span, start=start, access=access, conditional=inside)
                at = span.end
            floor = at

    def _directive(self, directive: Directive, scope: str) -> tuple[int, Declaration | None]:
        start, end, word, _ = directive
        whole = Span(start, end)
        if start in self._macros:
            return end, Declaration("macro", self._macros[start], scope, "", whole, start)
        if start in self._includes:
            return end, Declaration("include", self._includes[start], scope, "", whole, start)
        if self._whole and word.startswith("if"):
            depth = 0
            for later in (each for each in self._code.directives if each.start >= start):
                depth += later.word.startswith("if") - (later.word == "endif")
                if depth == 0:
                    return later.end, self._other(Span(start, later.end), scope)
        if word.startswith(("if", "el", "endif")):
            return end, None
        return end, self._other(whole, scope)

    def _other(self, span: Span, scope: str) -> Declaration:
        return Declaration("other", "", scope, tokens(self._code.text[slice(*span)]), span, 0)

    def _end(self, start: int, limit: int) -> tuple[int, int | None]:
        """Return where the declaration ends, and where its body opens."""
        plain, at = self._plain, start
        if (call := _MACRO_CALL.match(plain, start)) and not macros.ATTRIBUTE.match(plain, start):
            at = closing(plain, call.end() - 1) + 1
            if self._following(at) not in ("{", ";", "."):
                return at, None
        brace = None
        while mark := _MARK.search(plain, at, limit):
            if mark[0] == ";":
                return mark.end(), brace
            at = closing(plain, mark.start()) + 1
            if mark[0] == "{":
                brace = mark.start()
                is_type = re.match(r"(class|struct|union|enum)\b", _head(plain[start:brace])[1])
                if not is_type and self._following(at) not in (";", ",", "{", "(", "."):
                    return at, brace
        return limit, brace

    def _following(self, at: int) -> str:
        return found[1] if (found := _NEXT.match(self._plain, at)) else ""

    def _declaration(
        self, span: Span, brace: int | None, scope: str, conditional: bool
    ) -> Declaration:
        template, head = _head(self._plain[span.start : brace or span.end])
        first = word[0] if (word := re.match(r"\w+", head.removeprefix("inline "))) else ""
        if brace is not None and first in ("namespace", "class", "struct", "union"):
            named = re.split(r"(?<!:):(?!:)|\bfinal\b", head.partition(first)[2])[0]
            name, bracket, arguments = named.partition("<")
            name = "".join(name.split()[-1:])
            kind: Kind = "namespace" if first == "namespace" else "class"
            body = self._body(brace)
            access = "private" if first == "class" else "public"
            signature = _type(bracket + arguments)
            members = tuple(self.read(body, _joined(scope, name), access, conditional))
            return Declaration(kind, name, scope, signature, span, 0, body=body, members=members)
        if named_ := re.match(r"(?:using|enum(?: class| struct)?) (\w+)\s*(=|:(?!:)|$)", head):
            return Declaration("name", named_[1], scope, "", span, 0)
        special = ("using", "class", "struct", "enum", "static_assert", "namespace", "extern")
        if first in special or _MACRO_CALL.match(head):
            return self._other(span, scope)
        if function := _function(template, head, scope):
            return replace(function, span=span, defined=function.defined or brace is not None)
        if variable := re.search(r"\W(\w+)\s*$", re.split(r"[=;\[]", _without_angles(head))[0]):
            return Declaration("name", variable[1], scope, "", span, 0)
        return self._other(span, scope)

    def _body(self, brace: int) -> Span:
        end = closing(self._plain, brace)
        first = self._lines(brace, brace + 1, brace).end
        last = self._code.text.rfind("\n", 0, end) + 1
        return Span(min(first, end), end if self._code.bare[last:end].strip() else last)

    def _lines(self, start: int, end: int, floor: int) -> Span:
        text, bare = self._code.text, self._code.bare
        line = text.rfind("\n", 0, start) + 1
        while line >= floor and not bare[line:start].strip() and text[line : start + 1].strip():
            start, line = line, text.rfind("\n", 0, max(line - 1, 0)) + 1
            if start == 0 or not text[line:start].strip():
                break
        rest = text.find("\n", end - 1) + 1 or len(text)
        return Span(start, end if bare[end:rest].strip() else rest)


def _head(text: str) -> tuple[str, str]:
    """Return a declaration's template parameters, and what follows them without attributes."""
    text, template = macros.QUALIFIER.sub(" ", text), ""
    while found := _ATTRIBUTE.search(text) or macros.ATTRIBUTE.search(text):
        end = closing(text, found.end() - 1) + 1 if found[0].endswith("(") else found.end()
        text = f"{text[: found.start()]} {'auto' * ('decltype' in found[0])} {text[end:]}"
    text = " ".join(text.split())
    while opening := re.match(r"template ?<", text):
        rest = re.search(r"\S|$", _without_angles(text[opening.end() - 1 :]))
        assert rest
        end = opening.end() - 1 + rest.start()
        listed = text[opening.end() : end].rstrip().removesuffix(">")
        template += f"<{_parameters(re.sub(r'(typename|class)', 'class ', listed))}>"
        text = text[end:]
    return template, text


def _function(template: str, head: str, scope: str) -> Declaration | None:
    if operator := _OPERATOR.search(head):
        qualifier, name = operator[1], f"operator{_type(operator[2])}"
        opening, arguments = operator.end() - 1, ""
    else:
        outside = _without_angles(head)
        opening = outside.find("(")
        called = _CALLED.search(outside, 0, max(opening, 0))
        if not called or "=" in outside[:opening]:
            return None
        qualifier, name, arguments = called[1], called[2], _type(head[called.end(2) : opening])
    end = closing(head, opening)
    after = re.match(r"\s*(const\b)?\s*(&*)", head[end + 1 :])
    assert after
    signature = f"{template}{arguments}({_parameters(head[opening + 1 : end])}){after[0]}"
    outer, parts = [*filter(None, scope.split("::"))], re.findall(r"\w+", qualifier)
    # Inside `namespace at`, `at::Tensor::abs` and `Tensor::abs` are the same function.
    if parts and parts[0] in outer:
        outer = outer[: outer.index(parts[0])]
    return Declaration(
        "function",
        name,
        "::".join((*outer, *parts)),
        signature.replace(" ", ""),
        Span(0, 0),
        0,
        defined=bool(re.search(r"=\s*(default|delete)\s*;", head[end:])),
        out_of_line=bool(parts),
    )


def _parameters(listed: str) -> str:
    """Return their types, without names, defaults or a `const` that only the body sees."""
    outside, types, start = _without_angles(listed), [], 0
    while inner := re.search(r"[({\[]", outside):
        outside = blanked(outside, [Span(inner.start(), closing(outside, inner.start()) + 1)])
    for part in outside.split(","):
        type_ = listed[start : start + len(part.partition("=")[0])].strip()
        start += len(part) + 1
        named = re.fullmatch(r"(.*[^:\w])(\w+)", type_)
        if named and named[1].strip() != "const" and named[2] not in (*_TYPE_WORDS, "const"):
            type_ = named[1].strip()
        types.append(_type(type_ if type_.endswith(("&", "*")) else type_.removeprefix("const ")))
    return ",".join(types)


def _type(text: str) -> str:
    return "".join(_USUAL_SCOPE.sub("", text).split())


def _without_angles(text: str) -> str:
    """Blank each list of template arguments, with its brackets."""
    spans, depth, round_, start = [], 0, 0, 0
    for mark in re.finditer(r"->|[<>()]", text):
        if mark[0] in "()":
            round_ += (1 if mark[0] == "(" else -1) * (depth > 0)
        elif mark[0] == "<" and not round_:
            depth, start = depth + 1, start if depth else mark.start()
        elif mark[0] == ">" and depth and not round_:
            depth -= 1
            if not depth:
                spans.append(Span(start, mark.end()))
    return blanked(text, spans)


def _joined(scope: str, name: str) -> str:
    return f"{scope}::{name}" if scope else name
