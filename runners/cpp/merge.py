"""This module merges the declarations of one header into another.

docs/guides/add-an-api.md gives the rules. A new member of a class goes beside the member whose
name comes before it, so that two changes seldom edit the same place.
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from runners.cpp.code import Code, Edit
from runners.cpp.declarations import Declaration, declarations, flattened, tokens
from runners.cpp.spans import Span

MARK = re.compile(r"(?m)^[ \t]*//[ \t]*@(\w+)[ \t]*(.*?)[ \t]*\n")
"""A comment that steers the merge, and its argument."""
MARKS = ("remove", "only", "keep", "replace", "before", "after", "first", "last", "swap")
_PLACES = ("before", "after", "first", "last")


class Unmergeable(Exception):
    """The change names a place that the header does not have."""


@dataclass(frozen=True)
class Merged:
    text: str
    includes: tuple[str, ...]
    """These are to be added among the header's own, and have their brackets or quotes."""
    dropped: tuple[Declaration, ...]
    """These are the header's declarations that were removed."""


def merged(header: str, change: str, *, only_additions: bool = False) -> Merged:
    """With `only_additions`, each declaration that the header already has is left as it is."""
    merge = _Merge(header, change, only_additions)
    whole = Declaration("namespace", "", "", "", Span(0, len(header)), 0, members=merge.old)
    merge.scope(merge.new, [whole])
    return Merged(_edited(header, merge.edits), tuple(merge.includes), tuple(merge.dropped))


def without_declarations(header: str, unwanted: Iterable[Declaration]) -> str:
    return _edited(header, [Edit(*each.span, "") for each in unwanted])


def _edited(text: str, edits: Iterable[Edit]) -> str:
    """Mark each edge of an edit, so that only the blank lines there are tidied."""
    text = Code("", text).edited(Edit(a, b, f"\0{new}\0") for a, b, new in edits).text

    def tidied(gap: re.Match[str]) -> str:
        lines = gap[0].count("\n")
        return gap[0] if "\0" not in gap[0] else "\n" * min(lines, 2 - (gap.end() == len(text)))

    return re.sub(r"[\n\0]+", tidied, text)


class _Merge:
    def __init__(self, header: str, change: str, only_additions: bool) -> None:
        self._header, self._change, self._only_additions = header, change, only_additions
        self.old, self.new = declarations(header), declarations(change, whole_conditionals=True)
        self.edits: list[Edit] = []
        self.includes: list[str] = []
        self.dropped: list[Declaration] = []
        self._by_key: dict[tuple[str, ...], list[Declaration]] = defaultdict(list)
        for each in flattened(self.old):
            self._by_key[self._key(each)].append(each)
        self._written = {self._key(each) for each in flattened(self.new)}

    def scope(self, new: Sequence[Declaration], blocks: Sequence[Declaration]) -> None:
        """Merge what one namespace or class has. In the header, `blocks` are that scope."""
        run: list[Declaration] = []
        previous, after_code = None, False
        for each in new:
            marks = self._marks(each)
            if each.signature == "# pragma once" or self._is_handled(each, marks, after_code):
                continue
            after_code = after_code or each.kind != "include"
            found = self._counterparts(each, marks)
            if "only" in marks and not self._only_additions:
                self._remove(self._other_overloads(each))
            beside = [old for old in found if any(old in block.members for block in blocks)]
            if run and (beside or marks.keys() & _PLACES or each.access != run[0].access):
                self._insert(run, blocks, previous, beside[0] if beside else None)
                run = []
            if not found:
                run.append(each)
                continue
            previous = beside[-1] if beside else previous
            if each.body and all(old.body for old in found) and "replace" not in marks:
                if "keep" not in marks:
                    self.scope(each.members, found)
            elif "keep" not in marks and not self._only_additions:
                self._replace(found, each)
        if run:
            self._insert(run, blocks, previous, None)

    def _is_handled(self, new: Declaration, marks: dict[str, str], after_code: bool) -> bool:
        """Deal with a removal, an include at the top, or other code that is there already."""
        if "remove" in marks:
            if not self._only_additions:
                self._remove(self._by_key[self._key(new)])
                self._remove(self._other_overloads(new) if "only" in marks else ())
            return True
        if new.kind == "include" and not after_code and not marks.keys() & _PLACES:
            self.includes += re.findall(r'include\s*(<.*?>|".*?")', self._text(new))[-1:]
            return True
        whole = new.kind == "other" and new.signature.startswith("# if")
        return (whole or "last" in marks or "first" in marks) and (
            tokens(self._text(new)) in tokens(self._header)
        )

    def _counterparts(self, new: Declaration, marks: dict[str, str]) -> list[Declaration]:
        if new.kind == "namespace" and (marks.keys() & _PLACES or not new.name):
            return []
        found = [old for old in self._by_key[self._key(new)] if old.out_of_line == new.out_of_line]
        alike = [old for old in found if old.defined == new.defined]
        # A namespace may declare a function, and define it further down.
        twice = sum(self._key(each) == self._key(new) for each in flattened(self.new)) > 1
        return alike if alike or (twice and new.kind == "function") else found

    def _other_overloads(self, new: Declaration) -> list[Declaration]:
        named = (old for old in flattened(self.old) if old.key[:3] == new.key[:3])
        return [old for old in named if old.key not in self._written]

    def _remove(self, found: Iterable[Declaration]) -> None:
        for old in found:
            self.edits.append(Edit(*old.span, ""))
            self.dropped.append(old)

    def _replace(self, found: Sequence[Declaration], new: Declaration) -> None:
        text = self._text(new)
        for old in found:
            if tokens(self._header[slice(*old.span)]) != tokens(text):
                self.edits.append(Edit(*old.span, text))

    def _insert(
        self,
        run: Sequence[Declaration],
        blocks: Sequence[Declaration],
        previous: Declaration | None,
        following: Declaration | None,
    ) -> None:
        first, text = run[0], self._text(run[0])
        for earlier, each in itertools.pairwise(run):
            gap = self._change[earlier.span.end : each.span.start]
            text += "\n" * bool(gap) + self._text(each)
        apart = "\n" * (text.count("\n") > 1 or first.kind != "other")
        at = self._asked_place(first, blocks)
        if at is None and blocks[-1].kind == "class":
            at = self._place_in_class(run, blocks[-1])
            if at is None:
                text = f" {first.access}:\n{text}"
        elif at is None and previous:
            at = self._outside_conditionals(previous).end
        elif at is None and following:
            at = self._outside_conditionals(following).start
        at = (blocks[-1].body or blocks[-1].span).end if at is None else at
        self.edits.append(Edit(at, at, f"{apart}{text}{apart}"))
        for block in (each for each in blocks if each.kind == "namespace" and each.body):
            # cpplint wants a comment at the end of a namespace, once that has ten lines.
            assert block.body
            closing = Span(block.body.end, block.span.end)
            if block.body.start <= at <= closing.start and self._header[slice(*closing)] == "}\n":
                self.edits.append(Edit(*closing, f"}}  // namespace {block.name}\n"))

    def _asked_place(self, new: Declaration, blocks: Sequence[Declaration]) -> int | None:
        marks, members = self._marks(new), [each for block in blocks for each in block.members]
        if "first" in marks and not blocks[0].body:
            code = [each for each in members if each.kind not in ("include", "other")]
            return self._outside_conditionals(code[0]).start if code else None
        if "first" in marks and blocks[0].body and blocks[0].kind == "namespace":
            return blocks[0].body.start
        alike = [each for each in members if each.access == new.access and not each.conditional]
        if "first" in marks:
            return alike[0].span.start if alike else None
        if "last" in marks and blocks[-1].kind == "class":
            return alike[-1].span.end if alike else None
        if "last" in marks:
            return (blocks[-1].body or blocks[-1].span).end
        for side in marks.keys() & ("before", "after"):
            if not (named := [each for each in members if each.name == marks[side]]):
                raise Unmergeable(f"`@{side} {marks[side]}` names nothing in that scope")
            span = self._outside_conditionals(named[0 if side == "before" else -1])
            return span.start if side == "before" else span.end
        return None

    def _place_in_class(self, run: Sequence[Declaration], block: Declaration) -> int | None:
        first = run[0]
        alike = [m for m in block.members if m.access == first.access and not m.conditional]
        if not alike:
            return None
        texts = (self._change[each.start : each.span.end] for each in run)
        if any(re.match(r"using \w+ =|typedef|enum|class|struct", text) for text in texts):
            return alike[0].span.start
        functions = sorted(
            (each for each in alike if each.kind == "function"), key=lambda f: f.name.lower()
        )
        if first.kind != "function" or not functions:
            return alike[-1].span.end
        earlier = [each for each in functions if each.name.lower() <= first.name.lower()]
        return (earlier[-1] if earlier else functions[0]).span.end

    def _outside_conditionals(self, old: Declaration) -> Span:
        """Return its span, or that of the `#if` block around it."""
        blocks = flattened(declarations(self._header, whole_conditionals=True))
        around = (each.span for each in blocks if each.kind == "other" and old.conditional)
        return next((span for span in around if span.start <= old.start < span.end), old.span)

    def _marks(self, new: Declaration) -> dict[str, str]:
        return dict(MARK.findall(self._change[new.span.start : new.start]))

    def _text(self, new: Declaration) -> str:
        return MARK.sub("", self._change[slice(*new.span)]).rstrip("\n") + "\n"

    @staticmethod
    def _key(each: Declaration) -> tuple[str, ...]:
        """`namespace a::b` is the same as `b` inside `a`."""
        return (each.kind, each.inner_scope) if each.kind == "namespace" else each.key
