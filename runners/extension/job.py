"""An extension job builds a project on torch and on Paddle, and compares the two."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from runners.compat.public import Toolchain, Tree, in_order, wheel_tree
from runners.extension.build import Build, build
from runners.extension.compiler import Compiler, usual_jobs
from runners.extension.derivatives import derivatives_library
from runners.extension.diagnostics import merged
from runners.extension.headers import with_all_apis, with_only
from runners.extension.jail import Python
from runners.extension.output import check_output, write_output
from runners.extension.package import Package, assemble
from runners.extension.plan import Module, Plan, make_plan, shown
from runners.extension.project import copy_project, files_in, write_project
from runners.extension.requirements import Installed, install
from runners.extension.status import judged
from runners.extension.suite import SUITE_SECONDS, Suite, summary
from runners.extension.targets import Target, paddle_target, torch_target
from runners.extension.usage import Usage
from runners.extension.verdicts import Judge, counted
from runners.host.cache import Cache
from runners.host.kind import JobContext
from runners.host.machine import Machine
from runners.host.sandbox import require_sandbox
from runners.protocol.extension import MOST_LISTED, ExtensionJob, ExtensionResult, Files, Need


def run_extension(job: ExtensionJob, context: JobContext) -> ExtensionResult:
    require_sandbox("An extension's code")
    machine, out = context.machine, context.out_dir
    if out:
        check_output(out)
    with tempfile.TemporaryDirectory(prefix="opferry-") as folder:
        scratch = Path(folder)
        (copy := scratch / "copy").mkdir()
        if job.sources:
            write_project(job.sources, copy)
        elif context.extension:
            ours = (path.resolve() for path in (out, machine.cache_dir, scratch) if path)
            copy_project(context.extension, copy, tuple(ours))
        plan = make_plan(copy, Cache(machine.cache_dir), torch_target().identity, context.progress)
        shutil.rmtree(copy)
        return _Work(job, plan, machine, scratch, context.progress).run(out)


@dataclass
class _Work:
    job: ExtensionJob
    plan: Plan
    machine: Machine
    scratch: Path
    progress: Callable[[str], None]

    @property
    def cache(self) -> Cache:
        return Cache(self.machine.cache_dir)

    def run(self, out: Path | None) -> ExtensionResult:
        plan = self.plan
        modules, usage, on_torch = self._on_torch(plan.setup.modules)

        self.progress("Writing the headers")
        base = wheel_tree()
        tree = with_all_apis(self.machine, base, usage.ops)
        on_paddle = build(modules, self._compiler(paddle_target(tree, self.cache)), usage)
        places = usage.places(() if on_torch.errors else on_torch.objects)
        errors = [error for each in on_paddle.errors.values() for error in each]
        result = ExtensionResult(
            job_id=self.job.id,
            name=plan.setup.name,
            commit=self.job.sources.commit if self.job.sources else None,
            environment=Toolchain.find(self.machine).environment,
            modules={module.name: module in on_paddle.libraries for module in modules},
            files=self._files(modules, on_torch, on_paddle),
            missing=tuple(merged([*errors, *on_paddle.link_errors])[:MOST_LISTED]),
            needed=tuple(
                Need(name=name, used_at=places.get(name)) for name in in_order(places, self.machine)
            ),
        )

        required = install(plan.setup.requires, self.cache, self.progress)
        for_tests = install(plan.setup.test_requires, self.cache, self.progress)
        python = Python(self.cache, (*required.folders, *for_tests.folders))
        helpers = [self._derivatives(base)] if on_paddle.libraries else []
        paddle = assemble("paddle", plan, on_paddle, python, self.scratch / "paddle", helpers)
        if on_paddle.libraries:
            torch = assemble("torch", plan, on_torch, python, self.scratch / "torch", [])
            result = self._compared(result, torch, paddle)
        result = judged(_noting_absent(result, required, for_tests))
        if out:
            self.progress("Writing the package")
            needed = with_only(self.machine, base, places)
            write_output(out, (paddle.site, *required.folders), base, tree, needed)
        return result

    def _on_torch(self, planned: Sequence[Module]) -> tuple[list[Module], Usage, Build]:
        """Build what needs no CUDA. Only compiling shows which C++ files do."""
        usage = Usage(self.plan.project, (source for each in planned for source in each.sources))
        modules = [m for m in planned if m.sources and (not m.device_sources or usage.binds(m))]
        done = build(modules, self._compiler(torch_target()), usage)
        if done.for_cuda or len(modules) < len(planned):
            return self._on_torch([module.without(done.for_cuda) for module in modules])
        return modules, usage, done

    def _derivatives(self, base: Tree) -> Path:
        """It is built without the project's ops, so that all projects share it."""
        tree = with_all_apis(self.machine, base)
        return derivatives_library(paddle_target(tree, self.cache), self.cache, self.progress)

    def _compiler(self, target: Target) -> Compiler:
        jobs = self.machine.build_jobs or usual_jobs()
        return Compiler(self.plan, target, self.cache, jobs, self.progress)

    def _files(self, modules: Sequence[Module], on_torch: Build, on_paddle: Build) -> Files:
        sources = {source for module in modules for source in module.sources}
        project, named = self.plan.project, self.plan.setup.modules
        cuda = {str(p.relative_to(project)) for p in files_in(project) if p.suffix == ".cu"}
        cuda |= {
            shown(s) for m in named for s in (*m.sources, *m.device_sources) if s not in sources
        }
        unlinked = {error.file: error.message for error in on_torch.link_errors}
        return Files(
            total=len(sources),
            compiled=len(sources - on_paddle.errors.keys()),
            failed=tuple(map(shown, on_paddle.errors)),
            failed_on_torch=dict(self.plan.setup.faults)
            | unlinked
            | {
                shown(s): errors[0].message for s, errors in on_torch.errors.items() if s in sources
            },
            cuda=tuple(sorted(cuda)),
        )

    def _compared(
        self, result: ExtensionResult, torch: Package, paddle: Package
    ) -> ExtensionResult:
        suite = Suite(self.progress)
        on_torch, recording = suite.record(torch, self.job.test)
        judge = Judge(torch, paddle, recording, self.progress)
        expected, actual = judge.replays()
        calls = counted(recording, judge.verdicts(expected, actual))
        # An inner module that does not import shows in the tests that use it.
        names = {*torch.names, *result.modules, *recording.libraries}
        imports = {
            name: error
            for name, error in actual.imports.items()
            if name in names and not expected.imports.get(name)
        }
        notes = [
            f"On torch, {name} does not import: {error}"
            for name, error in expected.imports.items()
            if error and name in names
        ]
        tests = None
        if on_torch:
            wrong = (name for name, each in calls.functions.items() if each.differed)
            differing = {test for name in wrong for test in recording.tests[name]}
            on_paddle = suite.on_paddle(paddle, on_torch)
            tests = summary(on_torch, on_paddle, differing)
            if on_torch.absent:
                absent = ", ".join(on_torch.absent)
                notes.append(f"The tests import {absent}, and those that use it could not run.")
            for where, run in (("torch", on_torch), ("Paddle", on_paddle)):
                notes += [
                    f"The tests on {where} were stopped after {SUITE_SECONDS} s."
                ] * run.stopped
        update = {"calls": calls, "imports": imports, "tests": tests, "notes": tuple(notes)}
        return result.model_copy(update=update)


def _noting_absent(result: ExtensionResult, *installed: Installed) -> ExtensionResult:
    if not (absent := sorted({name for each in installed for name in each.absent})):
        return result
    note = f"No wheel could be installed for these requirements: {', '.join(absent)}."
    return result.model_copy(update={"notes": (*result.notes, note)})
