"""How an API's programs fared on one header tree."""

from collections.abc import Iterable, Mapping

from runners.compat.apis.outcomes import Mismatch, Outcomes, mismatches
from runners.compat.apis.programs import Program


def judge_programs(
    programs: Iterable[Program],
    expected: Mapping[Program, Outcomes],
    found: Mapping[Program, Outcomes],
) -> list[Mismatch]:
    """A program in `kept/` is expected to do what it did on the base, where that worked."""
    differences = []
    for program in programs:
        kept, want = program.folder == "kept", expected[program]
        for each in mismatches(program, want, found[program], "the base" if kept else "libtorch"):
            if not (kept and want[each.case].fault):
                differences.append(each)
    return differences
