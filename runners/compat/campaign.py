"""Carrying ops and other APIs from their authors' proposals to verdicts, in one header tree."""

import datetime
import graphlib
import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, partial

from runners.aten.ops import Op
from runners.compat.abilities import lost_abilities
from runners.compat.apis.examiner import Examiner
from runners.compat.apis.histories import with_histories
from runners.compat.apis.work import ApiWork
from runners.compat.author.code import Code
from runners.compat.author.proposals import Proposal, propose
from runners.compat.author.recipes import BadRecipe, read_recipe
from runners.compat.author.search import SearchRequest, every_way, remembered, search
from runners.compat.conflicts import Faults, faults_of, settle_conflicts
from runners.compat.emit.headers import includes, with_ops
from runners.compat.emit.includes import includes_for
from runners.compat.emit.proofs import NameTaken, Proof, paths_of_tests, prove, style_faults
from runners.compat.emit.record import Record
from runners.compat.emit.restyle import Restyle
from runners.compat.emit.support import with_support
from runners.compat.gates.patch import GATES, Gates
from runners.compat.gates.precision import Side, changed_values
from runners.compat.speed.device_path import device_faults
from runners.compat.survey import is_replaced, survey
from runners.compat.toolchain import BuildError, Framework
from runners.compat.tree import Tree, Trees
from runners.compat.verify.seeded import beyond_reach
from runners.compat.verify.trial import Trial
from runners.compat.verify.verifier import Submission, Verdict, judge, smallest
from runners.compat.work import AnyWork, Subject, Work
from runners.compat.workers import LARGEST_BATCH, Broke, Workers, results
from runners.compat.workspace import Workspace
from runners.host.machine import Machine
from runners.protocol import AgentRecipe
from runners.protocol.apis import ApiFacts
from runners.protocol.paths import TENSOR_BODY, OpPaths, is_shared

ROUNDS = 3
"""How often a winner that fails the final judgement sends the search round again."""
MOST_TO_TRIM = 6
"""A job for no more than these finds out whether an API can leave the base's declarations alone."""


@dataclass
class Campaign:
    base: Trees
    machine: Machine
    workspace: Workspace
    workers: Workers
    date: datetime.date
    seed: int
    progress: Callable[[str], None]
    works: dict[Op, Work] = field(default_factory=dict)
    given: dict[Op, AgentRecipe] = field(default_factory=dict)
    restyle: Restyle = field(default_factory=Restyle)
    _asked: list[Subject] = field(default_factory=list)
    _gated: Sequence[AnyWork] = ()
    _latest: tuple[str, Framework] | None = None
    """The last tree that was built, by its digest."""
    _beside: set[ApiWork] = field(default_factory=set)
    """The ops that Paddle has right have been judged beside these."""
    _with_ops: dict[object, Tree] = field(default_factory=dict)

    @cached_property
    def apis(self) -> Examiner:
        return Examiner(
            self.base, self.workspace, self.date, self.progress, self._overlay, self.restyle
        )

    def work(self, subject: Subject) -> AnyWork:
        return self.works[subject] if isinstance(subject, Op) else self.apis.works[subject]

    def carry(self, subjects: Sequence[Subject]) -> None:
        """Bring each of these to a status, with all that they need."""
        self.apis.admit(each for each in subjects if isinstance(each, ApiFacts))
        self._judge_existing(self._admit(subjects))
        for _ in range(ROUNDS):
            self._author(self._open(subjects))
            self._examine_apis(subjects)
            self._examine(self._open(subjects), self._passing_apis())
        for work in self._open(subjects):
            findings = work.verdict.findings(work.op) if work.verdict else ()
            work.end("failed", "\n".join(findings) or "An op that it needs was never settled.")
        self._examine_apis(subjects)
        self._open(subjects)
        self._asked += subjects
        self.gate()

    def gate(self) -> None:
        """Put the patch through the base's gates, again whenever an op has left it."""
        nvcc = self.machine.verify_with_nvcc
        gates = Gates(self.base.paddle, self.workspace, self.tree_with_needs, self.progress, nvcc)
        while True:
            wanted = self.ordered(each for each in self._asked if not self.work(each).lost)
            works = [work for work in wanted if work.record]
            if works == self._gated and all(GATES[0] in work.checks for work in works):
                return
            gates.judge(works)
            self._gated = works
            self._open(work.subject for work in wanted)

    def ordered(self, subjects: Iterable[Subject]) -> list[AnyWork]:
        """These, each after those that it needs. The ops come before the other APIs."""
        found: list[AnyWork] = []
        seen: set[Subject] = set()

        def visit(subject: Subject) -> None:
            if subject not in seen:
                seen.add(subject)
                for need in self.work(subject).needs:
                    visit(need)
                found.append(self.work(subject))

        for subject in subjects:
            visit(subject)
        return sorted(found, key=lambda work: isinstance(work, ApiWork))

    def tree(self, works: Iterable[AnyWork]) -> Tree:
        return self._written(self.base.paddle, list(works))

    def patched(self, trees: Trees, works: Sequence[AnyWork]) -> Trees:
        """With the code of these, and their tests and documents."""
        trees = Trees(self._written(trees.paddle, works), trees.pcat)
        for work in works:
            trees = work.record.applied(trees) if work.record else trees
        return Trees(self.restyle.tree(trees.paddle), self.restyle.tree(trees.pcat))

    def _written(self, tree: Tree, works: Sequence[AnyWork]) -> Tree:
        apis = (work for work in works if isinstance(work, ApiWork))
        return self.restyle.tree(self.apis.laid(self._only_ops(tree, works), apis))

    def _only_ops(self, tree: Tree, works: Iterable[AnyWork]) -> Tree:
        codes = {work.op: work.code for work in ops_among(works) if work.code}
        sound = [op for op in codes if (before := self.works[op].before) and not before.wrong]
        key = (
            tree.digest,
            frozenset(
                (op.name, c.helper, c.members, *c.bodies.values()) for op, c in codes.items()
            ),
        )
        if key not in self._with_ops:
            written = with_ops(tree, codes, self.date.year, sound)
            self._with_ops[key] = with_histories(written, tree)
        return self._with_ops[key]

    def tree_with_needs(self, works: Sequence[AnyWork]) -> Tree:
        return self.tree(self.ordered(work.subject for work in works))

    def _admit(self, subjects: Iterable[Subject]) -> list[Work]:
        """The ops' works that are new: of these, and of all that they may need."""
        new, waiting, seen = [], list(subjects), set()
        while waiting:
            if (op := waiting.pop()) in seen:
                continue
            seen.add(op)
            if isinstance(op, Op) and op not in self.works:
                self.works[op] = self._work(op)
                new.append(self.works[op])
            waiting += self.work(op).needs
        return new

    def _work(self, op: Op) -> Work:
        work = Work(op, self.seed, "")
        if reason := beyond_reach(op):
            work.end("unsupported", reason)
            return work
        try:
            if recipe := self.given.get(op):
                file = self.workspace.scratch() / f"{op.name}.cc"
                file.write_text(recipe.text, encoding="utf-8")
                work.proposal = Proposal.of(op, read_recipe(op, file, recipe.author))
                work.recipe = recipe
            else:
                include = self.workspace.toolchain.wheel_include
                work.proposal = propose(op, include, self.machine.recipes_dir)
        except BadRecipe as error:
            work.end("failed", str(error))
        return work

    def _judge_existing(self, works: Sequence[Work]) -> None:
        tree = self.base.paddle
        present = [work for work in works if not work.status and survey(work.op, tree).found]
        if not present:
            return
        self._say(present, "verifying what the compat layer has")
        task = partial(judge, tree=tree, paddle=self.workspace.overlaid(tree))
        submissions = {work.op: Submission(work.op, work.seed) for work in present}
        for op, verdict in results(self.workers.start(task, submissions)):
            if isinstance(verdict, Broke):
                self.works[op].end("failed", verdict)
                continue
            self.works[op].before = verdict
            if verdict.accepted:
                self.works[op].end("already-compatible")

    def _open(self, subjects: Iterable[Subject]) -> list[Work]:
        """The ops without a status, once each op or API that cannot go on has ended."""
        works = self.ordered(subjects)
        for work in works:
            lost = [need.api for need in work.needs if self.work(need).lost]
            if lost and not work.lost:
                work.reopen()
                work.end("failed", f"It needs {', '.join(lost)}, which did not pass.")
            elif isinstance(work, Work) and not work.status and (obstacle := self._obstacle(work)):
                missing = isinstance(work.proposal, str) and not work.before
                work.end("unsupported" if missing else "failed", obstacle)
        return [work for work in ops_among(works) if not work.status]

    def _obstacle(self, work: Work) -> str | None:
        op = work.op
        if isinstance(work.proposal, str):
            if not work.before:
                return f"opferry cannot write it: {work.proposal}."
            lack = f"It differs from libtorch, and opferry cannot repair it: {work.proposal}."
            return "\n".join((lack, *work.before.findings(op)))
        found = survey(op, self.base.paddle).found if work.before else ()
        for path, function in found:
            ours = path in (*OpPaths(op.name).headers, TENSOR_BODY)
            if not ours and function.scope != "at::TensorBase" and is_replaced(op, function):
                return f"It is defined in {path}, which its job may not change."
        if work.before and (lost := self._lost_abilities(work)):
            return f"The base's code handles {' and '.join(lost)}, and opferry's would not."
        try:
            paths_of_tests(op, self.base)
        except NameTaken as error:
            return str(error)
        return None

    def _lost_abilities(self, work: Work) -> list[str]:
        proposals = (each.proposal for each in ops_among(self.ordered([work.op])))
        ours = [each.candidates[0] for each in proposals if isinstance(each, Proposal)]
        return lost_abilities(work.op, self.base.paddle, ours)

    def _author(self, works: Sequence[Work]) -> None:
        """In waves: an op's candidates can run only once the ops that they call have code."""
        waves = graphlib.TopologicalSorter({work.op: work.needs for work in works})
        try:
            waves.prepare()
        except graphlib.CycleError as error:
            circle = " needs ".join(op.api for op in reversed(error.args[1]))
            for op in error.args[1]:
                self.works[op].end("failed", f"Its recipes go in a circle: {circle}.")
            return self._author(self._open(work.op for work in works))
        while wave := waves.get_ready():
            lacking = [work for work in self._open(wave) if not work.code]
            for work in lacking:
                if isinstance(work.proposal, Proposal) and not work.searched:
                    work.code = remembered(self.workspace.toolchain, work.proposal)
            self._search([work for work in lacking if not work.code])
            waves.done(*wave)
        return None

    def _search(self, works: Sequence[Work]) -> None:
        if not works:
            return
        self._say(works, "asking libtorch, and trying the candidates")
        tree, requests = self.tree(self.ordered(need for w in works for need in w.needs)), {}
        for work in works:
            assert isinstance(work.proposal, Proposal)
            code = every_way(work.proposal)
            headers = includes(work.op, code, tree)
            tree = with_support(tree, headers, self.date.year)
            requests[work.op] = SearchRequest(
                work.proposal, (*includes_for(code.text, headers),), work.refuting, work.kept
            )
        task = partial(search, paddle=self.workspace.overlaid(tree))
        for op, found in results(self.workers.start(task, requests)):
            work = self.works[op]
            work.verdict, work.checks, work.searched = None, {}, True
            if isinstance(found, Code):
                work.code = found
            else:
                work.checks = {} if isinstance(found, Broke) else {"libtorch": "failed"}
                work.end("failed", found)

    def _passing_apis(self) -> list[ApiWork]:
        works = self.ordered(api for api, work in self.apis.works.items() if work.record)
        return [work for work in works if isinstance(work, ApiWork) and work.record]

    def _examine_apis(self, subjects: Sequence[Subject]) -> None:
        """Judge the other APIs in the tree that has all the ops' code, until those left pass."""
        while True:
            ops = self._open(subjects)
            alive = (each for each in subjects if not self.work(each).lost)
            works = [
                work for work in self.ordered(alive) if isinstance(work, ApiWork) and work.code
            ]
            if all(work.status for work in works):
                return
            with_code = [work.op for work in self.works.values() if work.code]
            tree = self._only_ops(self.base.paddle, self.works.values())
            try:
                self.apis.examine(works, tree, with_code, trim=len(subjects) <= MOST_TO_TRIM)
            except BuildError as error:
                if not ops:
                    raise
                _fail_unbuilt(ops, error)

    def _examine(self, works: Sequence[Work], apis: Sequence[ApiWork]) -> None:
        """Judge the ops in the tree that has all the code, and run their tests there."""
        # An API may change what an op that Paddle has right relies on.
        unseen = not self._beside.issuperset(apis)
        right = [w for w in self.works.values() if unseen and w.status == "already-compatible"]
        if not (works or right):
            return None
        tree = self.tree([*self.works.values(), *apis])
        try:
            paddle = self._overlay(tree) if works[1:] or apis else self.workspace.overlaid(tree)
        except BuildError as error:
            _fail_unbuilt(works, error)
            return self._examine(self._open(work.op for work in works), apis)
        self._beside.update(apis)
        self._say([*works, *right], "judging the code, on fresh seeds too, and running the tests")
        with ThreadPoolExecutor(1) as meanwhile:
            shared = meanwhile.submit(self._shared_faults, self.tree(self.works.values()))
            verdicts, proofs = self._tried([*works, *right], tree, paddle)
        held: set[Work] = set()
        if apis and (faults := faults_of([*works, *right], verdicts, proofs)):
            self.progress("Checking whether an API is what makes an op fail")
            needed = [work.subject for work in self.ordered(each.subject for each in apis)]
            held = settle_conflicts(faults, apis, needed, self._faults_with)
        for work in (work for work in works if work not in held):
            self._settle(work, verdicts[work.op], proofs[work.op], shared.result())
        # What was judged beside code that is about to change must be judged again.
        for each in self.ordered([*(w.op for w in works), *(w.subject for w in apis)]):
            if each.code and any(not self.work(need).status for need in each.needs):
                each.reopen()
        return self._compare_values([w for w in works if w.record and w.before], Side(tree, paddle))

    def _tried(
        self, works: Sequence[Work], tree: Tree, paddle: Framework
    ) -> tuple[dict[Op, Verdict | Broke], dict[Op, Proof | Broke]]:
        """Judge these ops, and run the tests of those that have new code."""
        submissions = {
            work.op: Submission(work.op, work.seed, _smallest_trials(work.before), work.kept)
            for work in works
        }
        judging = self.workers.start(partial(judge, tree=tree, paddle=paddle), submissions, 2)
        task = partial(prove, base=self.base, tree=tree, paddle=paddle, year=self.date.year)
        task = partial(task, restyle=self.restyle)
        proving = self.workers.start(task, {work.op: work.op for work in works if work.code}, 2)
        verdicts = {}
        for op, verdict in results(judging):
            verdicts[op] = verdict
            if len(works) > LARGEST_BATCH and len(verdicts) % LARGEST_BATCH == 0:
                self.progress(f"Judged {len(verdicts)} of {len(works)} ops")
        return verdicts, dict(results(proving))

    def _compare_values(self, repairs: Sequence[Work], after: Side) -> None:
        if not repairs:
            return
        self._say(repairs, "comparing the results before and after")
        before = Side(self.base.paddle, self.workspace.overlaid(self.base.paddle))
        task = partial(changed_values, before=before, after=after)
        for op, change in results(self.workers.start(task, {w.op: w.op for w in repairs})):
            if isinstance(change, Broke):
                self.works[op].end("failed", change)
            else:
                self.works[op].changed_value = change

    def _overlay(self, tree: Tree) -> Framework:
        """Raises if the tree does not build as a whole."""
        if self._latest and self._latest[0] == tree.digest:
            return self._latest[1]
        if self._latest and (header := self._latest[1].header):
            shutil.rmtree(header.parent)  # It takes a gigabyte.
        self._latest, paddle = None, self.workspace.overlaid(tree)
        unsettled = sum(not work.status for work in self.works.values())
        if unsettled > LARGEST_BATCH or len(self.apis.works) > MOST_TO_TRIM:
            paddle = paddle.with_overlay_precompiled(self.workspace.scratch())
        else:
            paddle.check_overlay(self.workspace.scratch())
        self._latest = tree.digest, paddle
        return paddle

    def _faults_with(self, works: Sequence[Work], apis: Sequence[ApiWork]) -> Faults:
        """Judge these ops in a tree with no more than they and these APIs need."""
        tree = self.tree_with_needs([*works, *apis])
        return faults_of(works, *self._tried(works, tree, self.workspace.overlaid(tree)))

    def _shared_faults(self, tree: Tree) -> dict[str, list[str]]:
        changed = tree.changed_since(self.base.paddle)
        paths = [path for path in changed if is_shared(path)]
        found = style_faults(self.base.paddle, tree, paths, licence=True)
        return {check: [f for path in paths for f in files[path]] for check, files in found.items()}

    def _settle(
        self,
        work: Work,
        verdict: Verdict | Broke,
        proof: Proof | Broke,
        shared: dict[str, list[str]],
    ) -> None:
        if isinstance(verdict, Broke):
            return work.end("failed", verdict)
        work.verdict = verdict
        if not verdict.accepted:
            trials = tuple(mismatch.trial for mismatch in verdict.failed)
            # A winner from the cache may have the refusals of another base.
            settled = set(trials) & set(work.refuting) or (work.searched and not trials)
            if verdict.faults or settled:
                return work.end("failed", "\n".join(verdict.findings(work.op)))
            # A seed that judged this code is about to shape the search.
            work.code, work.refuting, work.seed = None, work.refuting + trials, work.seed + 1
            work.searched = True
            return None
        if isinstance(proof, Broke):
            return work.end("failed", proof)
        assert work.code
        toolchain = self.workspace.toolchain
        record = Record(
            work.op, work.code, proof, work.before, verdict, self.base, toolchain, self.date
        )
        work.record, work.document = record, record.document()
        faults = {check: found + shared.get(check, []) for check, found in proof.faults.items()}
        faults["device_path"] = device_faults(work.op, work.code)
        faults["document"] = record.document_faults(work.document)
        faults = {check: faults[check] for check in faults if check not in self.restyle.overruled}
        work.checks = {check: "failed" if found else "passed" for check, found in faults.items()}
        reason = "\n".join(fault for found in faults.values() for fault in found)
        work.end(
            "failed" if reason else "partial" if work.op.random else "verified", reason or None
        )
        return self.progress(f"{work.op.api}: {work.status}")

    def _say(self, works: Sequence[Work], message: str) -> None:
        names = ", ".join(work.op.api for work in works) if len(works) < 4 else f"{len(works)} ops"
        self.progress(f"{names}: {message}")


def _smallest_trials(verdict: Verdict | None) -> tuple[Trial, ...]:
    return tuple(mismatch.trial for mismatch in smallest(verdict.failed)) if verdict else ()


def ops_among(works: Iterable[AnyWork]) -> list[Work]:
    return [work for work in works if isinstance(work, Work)]


def _fail_unbuilt(works: Sequence[Work], error: BuildError) -> None:
    named = set(re.findall(r"(\w+)\.h:\d+", str(error)))
    for work in [work for work in works if work.op.name in named] or works:
        work.checks = {"libtorch": "failed"}
        work.end("failed", f"It does not build: {error}")
