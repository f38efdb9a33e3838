"""The process behind `opferry check-api`. It reads one `ApiCheck` from its standard input."""

import sys

from runners.compat.apis.check import Check
from runners.host.machine import MachineError
from runners.host.process import ApiCheck
from runners.protocol.apis import BadApi


def main() -> int:
    asked = ApiCheck.model_validate_json(sys.stdin.buffer.read())
    check = Check(
        **asked.model_dump(exclude={"machine", "apis", "run"}),
        machine=asked.machine,
        apis=asked.apis,
    )
    try:
        found = check.run(lambda line: print(line, file=sys.stderr), programs=asked.run)
    except (BadApi, MachineError) as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, BadApi) else 1
    if found and not any(each.verdict.cases for each in found.values()):
        print(f"No program has {asked.only!r} in its path.", file=sys.stderr)
        return 2
    for name, (verdict, faults) in found.items():
        cases = sum(verdict.cases.values())
        print(f"{name}: {cases - len(verdict.mismatches)} of {cases} cases match")
        for line in (*verdict.failed, *(f"(refused) {each}" for each in verdict.refused), *faults):
            print(f"  {line}")
    return any(each.verdict.failed or each.faults for each in found.values())


if __name__ == "__main__":
    sys.exit(main())
