"""A compat job: several ops or other APIs and those that they need, then one pair of patches."""

import itertools
import secrets
from collections.abc import Callable, Sequence
from pathlib import Path

from runners.aten.ops import Op, find_op, nearest_names
from runners.compat.agent.api_rounds import (
    adopt,
    let_agent_write,
    libtorch_headers,
    require_coverage,
)
from runners.compat.agent.rounds import let_agent_try
from runners.compat.apis.work import ApiWork
from runners.compat.campaign import Campaign, ops_among
from runners.compat.emit.restyle import Restyle
from runners.compat.full.loop import FullLoop
from runners.compat.gates.review import reviewed
from runners.compat.kernel_faults import kernel_faults
from runners.compat.on_gpu import judge_on
from runners.compat.output import write_output
from runners.compat.overloads import lacks_overloads, with_overloads
from runners.compat.parts import split
from runners.compat.speed.timing import timings
from runners.compat.start import prepare, trees_for
from runners.compat.toolchain import BuildError, Toolchain, WheelTooOld
from runners.compat.tree import Tree
from runners.compat.work import AnyWork, Subject, Work, evidence
from runners.compat.workers import Workers, warm_up
from runners.compat.workspace import Workspace
from runners.host.hardware import cuda_device
from runners.host.machine import Machine
from runners.host.sandbox import require_sandbox
from runners.protocol import CompatJob, CompatResult, OpReport, op_of, other_api
from runners.protocol.apis import all_apis, apis_over, nearest_apis

MOST_OPS_TO_SPLIT = 3
"""A job for more ops makes a header tree to use, and not a pull request."""


def run_compat(
    job: CompatJob,
    machine: Machine,
    progress: Callable[[str], None],
    out_dir: Path | None = None,
    log: Callable[[str], None] = lambda line: None,
) -> CompatResult:
    try:
        return _run(job, machine, progress, out_dir, log)
    except WheelTooOld as error:
        environment = Toolchain.find(machine).environment
        return CompatResult(
            job_id=job.id, environment=environment, error=str(error), wheel_too_old=True
        )


def _run(
    job: CompatJob,
    machine: Machine,
    progress: Callable[[str], None],
    out_dir: Path | None,
    log: Callable[[str], None],
) -> CompatResult:
    if job.brings_code:
        require_sandbox("Code that opferry did not generate")
    warm_up()
    progress("Looking up " + ", ".join(job.ops[:5]) + (", ..." if job.ops[5:] else ""))
    toolchain, gpu = Toolchain.find(machine), cuda_device(machine)
    named = {name: _subject(name, toolchain) for name in job.ops}
    asked = [subject for subject in named.values() if subject]
    ops = [op for op in asked if isinstance(op, Op)]
    overloads = (api for op in ops for api in apis_over(op.api) if job.overloads)
    subjects = list(dict.fromkeys((*asked, *overloads)))
    torch_dir = toolchain.torch_include.parent
    loop = FullLoop(machine, torch_dir, progress, log) if job.depth == "full" else None
    base = trees_for(job, machine)
    seed = secrets.randbits(32) if job.seed is None else job.seed
    if subjects:
        progress("Preparing libtorch and Paddle (a minute, the first time)")
        toolchain = prepare(toolchain, base.paddle)
    with Workspace(toolchain) as workspace, Workers(toolchain) as workers:
        campaign = Campaign(base, machine, workspace, workers, job.date, seed, progress)
        campaign.restyle = Restyle(job.restyles)
        for name, recipe in job.recipes.items():
            if isinstance(subject := named.get(name), Op):
                campaign.given[subject] = recipe
            elif subject:
                adopt(campaign, subject, recipe)
        campaign.carry(subjects)
        for api in list(campaign.apis.works):
            require_coverage(campaign, api)
        agent = bool(machine.agent_command and job.agent)
        for subject in asked if agent else ():
            _let_agent_try(campaign, subject, job.feedback)
        built = loop is not None and _at_full_depth(campaign, asked, subjects, loop, agent)
        if gpu and (passing := _wanted(campaign, asked, subjects)):
            progress(f"Running the cases on {gpu}")
            judge_on("gpu", toolchain, ops_among(passing), campaign.tree(passing))
        campaign.gate()
        works = campaign.ordered(subjects)
        wanted = _wanted(campaign, asked, subjects)
        error = (
            _clash(workspace, campaign.tree(wanted)) if _some_left_out(campaign, wanted) else None
        )
        few = len(asked) <= MOST_OPS_TO_SPLIT and not error
        parts = split(campaign, wanted, ops) if few else ()
        if machine.time_ops and few:
            _time(campaign, [w for w in ops_among(wanted) if w.code], campaign.tree(wanted))
    trees = campaign.patched(base, wanted)
    on_gpu = any(work.later.get("cuda") in ("passed", "failed") for work in works)
    ran_on = {"depth": "full" if built else "overlay", "device": f"cpu, {gpu}" if on_gpu else "cpu"}
    shown = [work for work in works if work.subject in asked or work.lost or work in wanted]
    faults = kernel_faults(toolchain, [w.op.name for w in ops_among(shown) if w.code or w.lost])

    def report(work: AnyWork) -> OpReport:
        if isinstance(work, ApiWork):
            return work.report()
        own = work.report(faults.get(work.op.name, ()))
        return with_overloads(work, own, campaign.apis.works, wanted, asked=work.op in ops)

    unknown = [_unknown(name) for name, subject in named.items() if not subject]
    result = CompatResult(
        job_id=job.id,
        ops=(*unknown, *map(report, shown)),
        environment=toolchain.environment.model_copy(update=ran_on),
        paddle=reviewed(base.paddle, trees.paddle, wanted),
        pcat=trees.pcat.patch_since(base.pcat),
        parts=parts,
        error=error,
    )
    if out_dir:
        write_output(out_dir, result, trees.paddle)
    return result


def _subject(name: str, toolchain: Toolchain) -> Subject | None:
    """Return `None` if libtorch has no such name."""
    if not (api := other_api(name)):
        return find_op(op_of(name))
    return api if api in all_apis() or libtorch_headers(api, toolchain.torch_include) else None


def _let_agent_try(campaign: Campaign, subject: Subject, feedback: Sequence[str] = ()) -> None:
    if isinstance(subject, Op):
        let_agent_try(campaign, subject, feedback)
    else:
        let_agent_write(campaign, subject, feedback)


def _at_full_depth(
    campaign: Campaign,
    asked: Sequence[Subject],
    subjects: Sequence[Subject],
    loop: FullLoop,
    agent: bool,
) -> bool:
    """Whether it passed. After a failure only the coding agent can write other code."""
    base = campaign.base
    for rounds_left in range(campaign.machine.agent_rounds if agent else 0, -1, -1):
        wanted = _wanted(campaign, asked, subjects)
        trees = campaign.patched(base, wanted)
        paddle, pcat = trees.paddle.patch_since(base.paddle), trees.pcat.patch_since(base.pcat)
        if not (paddle and pcat):
            break
        outcome = loop.run(paddle, pcat)
        for work in (work for work in wanted if work.record):
            work.later, work.earlier = dict(outcome.checks), outcome.earlier
            if not outcome.failure:
                work.mark_built()
            elif work.subject in subjects:
                work.end("failed", outcome.failure)
        if not outcome.failure:
            return True
        if not (rounds_left and outcome.code_at_fault):
            break
        for subject in asked:
            _let_agent_try(campaign, subject)
    return False


def _time(campaign: Campaign, works: Sequence[Work], tree: Tree) -> None:
    if works:
        campaign.progress("Timing the code against Paddle's own call and libtorch")
        found = timings(campaign.workspace, works, campaign.base.paddle, tree)
        for work in works:
            work.timings = found[work.op]


def _wanted(
    campaign: Campaign, asked: Sequence[Subject], subjects: Sequence[Subject]
) -> list[AnyWork]:
    """Not what was brought only for an op that then failed.

    A tree to use keeps the code of an op whose hand-written overloads failed, as others call it.
    """
    passing = [each for each in asked if not campaign.work(each).lost]
    if len(asked) <= MOST_OPS_TO_SPLIT:
        whole = [
            not (isinstance(e, Op) and lacks_overloads(e, campaign.apis.works)) for e in passing
        ]
        passing = list(itertools.compress(passing, whole))
    brought = (api for each in passing for api in apis_over(each.api) if api in subjects)
    return campaign.ordered((*passing, *(api for api in brought if not campaign.work(api).lost)))


def _some_left_out(campaign: Campaign, wanted: Sequence[AnyWork]) -> bool:
    works: list[AnyWork] = [*campaign.works.values(), *campaign.apis.works.values()]
    judged = [work for work in works if work.verdict]
    return any(work.code for work in wanted) and len(judged) > sum(bool(w.code) for w in wanted)


def _clash(workspace: Workspace, tree: Tree) -> str | None:
    """The ops were judged in a tree that had more; the patch must build without that."""
    try:
        workspace.overlaid(tree).check_overlay(workspace.scratch())
    except BuildError as error:
        return f"The ops that passed do not build without those that failed: {error}"
    return None


def _unknown(name: str) -> OpReport:
    api = other_api(name)
    ops = nearest_names(name.rpartition("::")[2])
    near = (nearest_apis(name) or ops) if api else (*ops, *nearest_apis(name))
    return OpReport(
        name=name,
        kind="api" if api else "op",
        status="unsupported",
        evidence=evidence({}),
        reason=f"libtorch's headers do not have {name}."
        if api
        else f"ATen has no public op named {name}.",
        suggestions=near,
    )
