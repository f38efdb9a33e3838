"""This module has an extension's report, which is the same in a file and in a comment."""

from bot.model.errors import Problem
from bot.model.markdown import fit, render
from runners.protocol.extension import MOST_LISTED, ExtensionResult

TEMPLATE = "extension/report.md.j2"
LONGEST_TEXT = 500


def report(result: ExtensionResult) -> str:
    return render(TEMPLATE, result=result, rows=10 * MOST_LISTED, room=LONGEST_TEXT, origin=None)


def report_comment(marker: str, origin: str, result: ExtensionResult) -> str:
    def write(room: int) -> str:
        limits = {"rows": max(3, room // 200), "room": min(room, LONGEST_TEXT)}
        return f"{marker}\n{render(TEMPLATE, result=result, origin=origin, **limits)}"

    if not (body := fit(write)):
        raise Problem("The runner's report is too long for a comment.")
    return body
