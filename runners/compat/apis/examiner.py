"""Bringing APIs to verdicts in one header tree. An API that fails leaves it, and harms no other."""

import datetime
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from runners.aten.ops import Op
from runners.compat.apis import builds
from runners.compat.apis.code import with_api
from runners.compat.apis.definition import Api, shipped
from runners.compat.apis.proofs import ApiProof, Prover
from runners.compat.apis.record import ApiRecord
from runners.compat.apis.verdict import Verdict, judge, judge_base
from runners.compat.apis.work import ApiWork, reason_for
from runners.compat.emit.restyle import Restyle
from runners.compat.toolchain import BuildError, Framework
from runners.compat.tree import Tree, Trees
from runners.compat.workspace import Workspace
from runners.protocol.apis import ApiFacts, BadApi, all_apis

REFUSES = "Paddle throws in these cases, where libtorch does not:"


@dataclass
class Examiner:
    base: Trees
    workspace: Workspace
    date: datetime.date
    progress: Callable[[str], None]
    overlay: Callable[[Tree], Framework]
    """This gives Paddle with a tree's headers, and raises if they do not compile together."""
    restyle: Restyle = field(default_factory=Restyle)
    works: dict[ApiFacts, ApiWork] = field(default_factory=dict)
    _proven: dict[object, ApiProof] = field(default_factory=dict)
    """When another API leaves the tree, the programs run again, but tests that passed do not."""

    def admit(self, subjects: Iterable[ApiFacts]) -> None:
        """Make a work for each of these and for the APIs that they need, and judge the base."""
        waiting, new = list(subjects), []
        for subject in waiting:
            if subject not in self.works:
                self.works[subject] = _work(subject)
            if (work := self.works[subject]).api and not work.before and work not in new:
                new.append(work)
                waiting += work.api.needed_apis
        if not new:
            return
        self._say(new, "running the programs on libtorch and on the base")
        verdicts = judge_base(self.workspace, _apis(new), self.base.paddle)
        for work, api in zip(new, _apis(new), strict=True):
            work.before = before = verdicts[api]
            if not before.failed and not (before.refused and self._would_change(api)):
                work.end("already-compatible", _refusals(before))

    def laid(self, tree: Tree, works: Iterable[ApiWork]) -> Tree:
        """Each of `works` comes after those that it needs."""
        for work in works:
            tree = (
                with_api(tree, work.code, self.date.year, work.only_additions)
                if work.code
                else tree
            )
        return tree

    def examine(
        self, works: Sequence[ApiWork], with_ops: Tree, ops: Sequence[Op], *, trim: bool
    ) -> None:
        """Give each a status, or fail at least one so that the others can be examined again.

        The cheap checks come first. `ops` are those whose code is in `with_ops`.
        """
        self._say(works, "building the headers, and running the programs")
        for work in works:
            work.reopen()
            work.only_additions = False
        if not self._laid_and_built(works, with_ops, ops):
            return
        verdicts = self._judged(works, with_ops, only_batched=True)
        if any(work.lost for work in works):
            return
        for work in works if trim else ():
            self._trim(work, works, with_ops, verdicts)
        verdicts = self._judged(works, with_ops, only_batched=False)
        if not any(work.lost for work in works) and self._builds_inside(works, with_ops):
            self._prove(works, with_ops, verdicts)

    def _would_change(self, api: Api) -> bool:
        try:
            return with_api(self.base.paddle, api, self.date.year) != self.base.paddle
        except BadApi:
            return True

    def _laid_and_built(self, works: Sequence[ApiWork], tree: Tree, ops: Sequence[Op]) -> bool:
        laid = tree
        for work in works:
            try:
                laid = self.laid(laid, [work])
            except BadApi as error:
                return self._fail(work, "libtorch", [str(error)])

        def fault_with(some: Sequence[ApiWork]) -> str | None:
            try:
                builds.check_driver(self.workspace, self.overlay(self._tree(tree, some)), ops)
            except BuildError as error:
                if error.of_machine:
                    raise OSError(f"g++ failed: {error}") from error
                return str(error)
            return None

        if not (fault := fault_with(works)):
            return True
        self.overlay(tree)  # If this raises, an op is at fault.
        work = builds.first_at_fault(works, fault_with)
        fault = fault_with(works[: works.index(work) + 1]) if work is not works[-1] else fault
        return self._fail(work, "libtorch", [f"It does not build: {fault}"])

    def _builds_inside(self, works: Sequence[ApiWork], tree: Tree) -> bool:
        def fault_with(some: Sequence[ApiWork]) -> str | None:
            try:
                builds.check_inside_paddle(self.workspace, self.base.paddle, self._tree(tree, some))
            except BuildError as error:
                return str(error)
            return None

        if not fault_with(works) or fault_with([]):
            return True
        work = builds.first_at_fault(works, fault_with)
        fault = fault_with(works[: works.index(work) + 1])
        return self._fail(work, "no_harm", [f"Paddle's own build would fail: {fault}"])

    def _judged(
        self, works: Sequence[ApiWork], with_ops: Tree, *, only_batched: bool
    ) -> dict[Api, Verdict]:
        tree = self._tree(with_ops, works)
        verdicts = judge(
            self.workspace,
            _apis(works),
            self.base.paddle,
            tree,
            self.overlay(tree),
            lambda program: program.batched or not only_batched,
        )
        for work, api in zip(works, _apis(works), strict=True):
            work.verdict = verdict = verdicts[api]
            assert work.before
            kept = [each for each in verdict.failed if "/kept/" in each.program]
            if wrong := [each for each in verdict.failed if each not in kept]:
                self._fail(work, "libtorch", [*map(str, wrong)])
            elif harms := [*map(str, kept), *verdict.harms(work.before)]:
                self._fail(work, "no_harm", harms)
            elif verdict.refused and not api.facts.differences:
                unsaid = "It refuses these cases, and `differences` does not say why:"
                self._fail(work, "libtorch", [unsaid, *map(str, verdict.refused)])
        return verdicts

    def _trim(
        self,
        work: ApiWork,
        works: Sequence[ApiWork],
        with_ops: Tree,
        verdicts: Mapping[Api, Verdict],
    ) -> None:
        """Leave the base's own declarations alone, if every program passes without ours."""
        assert work.before
        if work.before.wrong or work.recipe:
            return
        whole, work.only_additions = self._tree(with_ops, works), True
        if (tree := self._tree(with_ops, works)) != whole:
            found = judge(self.workspace, _apis(works), self.base.paddle, tree).items()
            work.only_additions = all(
                each.mismatches == verdicts[api].refused for api, each in found
            )

    def _prove(
        self, works: Sequence[ApiWork], with_ops: Tree, verdicts: Mapping[Api, Verdict]
    ) -> None:
        self._say(works, "writing the tests, and running them")
        prover = Prover(self.workspace, self.base, self.date.year, self.restyle)
        before, toolchain = with_ops, self.workspace.toolchain
        records, keys = {}, {}
        for work, api in zip(works, _apis(works), strict=True):
            assert work.before
            after = self.laid(before, [work])
            keys[work] = with_ops.digest, api, work.only_additions, len(verdicts[api].refused)
            proof = self._proven.get(keys[work])
            records[work] = ApiRecord(
                api=api,
                proof=proof or prover.written(api, verdicts[api], before, self.restyle.tree(after)),
                before=work.before,
                after=verdicts[api],
                changed=tuple(after.changed_since(before)),
                utilities=prover.utilities,
                base=self.base,
                toolchain=toolchain,
                date=self.date,
                by_agent=bool(work.recipe),
            )
            before = after
        new = [w for w in works if keys[w] not in self._proven and not self._faults(records[w])]
        tree = self._tree(with_ops, works)
        drafts = {records[work].api: records[work].proof for work in new}
        proofs = prover.run(drafts, tree, self.overlay(tree))
        for work in new:
            records[work] = replace(records[work], proof=proofs[records[work].api])
            if not self._faults(records[work]):
                self._proven[keys[work]] = records[work].proof
        failed = [work for work in works if self._faults(records[work])]
        for work in failed or works:
            self._settle(work, records[work])

    def _found(self, record: ApiRecord) -> dict[str, list[str]]:
        found = record.proof.faults | {"document": record.document_faults(record.document())}
        return {check: found[check] for check in found if check not in self.restyle.overruled}

    def _faults(self, record: ApiRecord) -> list[str]:
        return [fault for faults in self._found(record).values() for fault in faults]

    def _settle(self, work: ApiWork, record: ApiRecord) -> None:
        found = {"libtorch": [], "no_harm": [], **self._found(record)}
        work.checks = {check: "failed" if faults else "passed" for check, faults in found.items()}
        work.record, work.document = record, record.document()
        if faults := self._faults(record):
            work.end("failed", reason_for(faults))
        else:
            work.end("partial" if record.after.refused else "verified", _refusals(record.after))
        self._tell(work)

    def _tell(self, work: ApiWork) -> None:
        """A failure takes other APIs with it, so its cause is shown at once."""
        cause = f": {work.reason.splitlines()[0][:200]}" if work.lost and work.reason else ""
        self.progress(f"{work.subject.name}: {work.status}{cause}")

    def _tree(self, with_ops: Tree, works: Sequence[ApiWork]) -> Tree:
        return self.restyle.tree(self.laid(with_ops, works))

    def _fail(self, work: ApiWork, check: str, faults: list[str]) -> bool:
        work.checks = {check: "failed"}
        work.end("failed", reason_for(faults))
        self._tell(work)
        return False

    def _say(self, works: Sequence[ApiWork], message: str) -> None:
        names = ", ".join(work.subject.name for work in works)
        self.progress(f"{names if len(works) < 4 else f'{len(works)} other APIs'}: {message}")


def _work(subject: ApiFacts) -> ApiWork:
    work = ApiWork(subject, None)
    if subject not in all_apis():
        work.end("unsupported", "opferry cannot write it: nobody has written this API's folder.")
        return work
    try:
        work.api = shipped(subject)
    except BadApi as error:
        work.end("failed", str(error))
    return work


def _apis(works: Iterable[ApiWork]) -> list[Api]:
    return [work.api for work in works if work.api]


def _refusals(verdict: Verdict) -> str | None:
    return reason_for([REFUSES, *map(str, verdict.refused)]) if verdict.refused else None
