"""Reading what ninja, ctest and `result_cmp.sh` print."""

import re

_CTEST = re.compile(r"(?m)^ *\d+/\d+ Test +#\d+: (\S+) \.*(?: +|\*+)([A-Za-z]+)")
_COMPARED = re.compile(
    r"(?m)^(MATCH|DIFFER): paddle_(\S+) and"
    r"|^(MISSING) (?:EXECUTABLE: key=([^,\s]+)|RESULT FILE: \S*paddle_(\S+)\.txt)"
)
_TARGET = re.compile(r"(?m)^FAILED: (?:\[code=\d+\] )?\S*?(?:^|/)(?:paddle|torch)_([^/\s.]+)")


def ctest_results(output: str) -> dict[str, bool]:
    """Whether each test passed. Skipped and disabled ones are left out."""
    results = dict(_CTEST.findall(output))
    disabled = set(re.findall(r"(?m)\d+ - (\S+) \((?:Disabled|Skipped)\)", output))
    return {name: word == "Passed" for name, word in results.items() if name not in disabled}


def comparisons(output: str) -> dict[str, bool]:
    """Whether each PCAT test printed the same on both frameworks."""
    rows = ([part for part in row if part] for row in _COMPARED.findall(output))
    return {name: word == "MATCH" for word, name in rows}


def unbuilt(output: str) -> set[str]:
    """The PCAT tests that ninja failed on."""
    return set(_TARGET.findall(output))


def complaints(output: str, about: str = "") -> str:
    lines = [line[:300] for line in output.splitlines()]
    found = [line for line in lines if re.search(r"error|Error|undefined reference|Failure", line)]
    named = [line for line in found if about in line]
    return "\n".join((named or found or lines[-10:])[:10])


def difference(output: str, test: str) -> str:
    """The lines of `diff` that follow a test's verdict."""
    shown = re.search(
        rf"(?m)^DIFFER: paddle_{re.escape(test)} .*\n((?:[\d<>\\-].*\n?){{0,8}})", output
    )
    return (
        "\n".join(line[:200] for line in shown[1].splitlines()) if shown else "There is no result."
    )
