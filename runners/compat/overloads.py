"""An op's status covers the overloads that libtorch writes by hand, which other APIs supply."""

from collections.abc import Collection, Mapping

from runners.aten.ops import Op
from runners.compat.apis.work import ApiWork
from runners.compat.work import AnyWork, Work
from runners.protocol import OpReport
from runners.protocol.apis import ApiFacts, apis_over
from runners.protocol.models import HAND_WRITTEN


def lacks_overloads(op: Op, works: Mapping[ApiFacts, ApiWork]) -> bool:
    """Tell whether an API with its hand-written overloads has been tried, and has failed."""
    return any(works[api].lost for api in apis_over(op.api) if api in works)


def with_overloads(
    work: Work,
    report: OpReport,
    works: Mapping[ApiFacts, ApiWork],
    wanted: Collection[AnyWork],
    *,
    asked: bool,
) -> OpReport:
    """`wanted` are the works in the patch. An op that was only needed is not failed by an API."""
    if not (report.succeeded and (apis := apis_over(report.name))):
        return report
    tried = [works[api] for api in apis if api in works]
    update: dict[str, object] = {}
    if asked and (lost := [each for each in tried if each.lost]):
        said = f"Its hand-written overloads, {lost[0].subject.name}, did not pass."
        state, update = "failed", {"status": "failed", "reason": f"{said}\n{lost[0].reason}"}
        update |= {} if work in wanted else {"change": None, "document": None}
    elif absent := [api.name for api in apis if works.get(api) not in wanted]:
        said = f"Its hand-written overloads are not in this patch. Ask for {', '.join(absent)}."
        status = "partial" if report.status == "verified" else report.status
        reason = " ".join(filter(None, (report.reason, said)))
        state, update = "not-run", {"status": status, "reason": reason}
    else:
        state, written = "passed", [each for each in tried if each.code]
        if asked and written:
            update["needs"] = (*report.needs, *(each.subject.name for each in written))
            if not report.change:
                update |= {"status": "verified", "change": "repair", "author": "recipe"}
                update["before"] = tuple(f for each in written for f in each.report().before)
        partial = next((each for each in tried if each.status == "partial"), None)
        if partial and (report.change or asked):
            update |= {"status": "partial", "reason": partial.reason}
    evidence = report.evidence | {HAND_WRITTEN: state}
    return report.model_copy(update=update | {"evidence": evidence})
