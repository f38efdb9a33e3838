"""Code without the search, for tests of what comes after it."""

import datetime
from dataclasses import replace

from runners.aten.ops import find_op
from runners.compat.author.families import family_of
from runners.compat.author.kernels import kernel_for
from runners.compat.author.proposals import needs_of, propose
from runners.compat.author.recipes import read_recipe, recipe_path
from runners.compat.author.rules import functional_candidates
from runners.compat.author.stores import store_bodies
from runners.compat.emit.headers import with_ops
from runners.compat.job import run_compat
from runners.compat.toolchain import package_dir
from runners.protocol import CompatJob, api_name

NEEDS_A_FULL_BUILD = ("paddle_build", "ctest", "result_cmp")
NEEDS_A_CHECKOUT = ("signature_checker", "existing_tests")


def rule_code(op, *adaptations):
    """The candidate with just these optional adaptations."""
    kernel = kernel_for(op.name, package_dir("paddle") / "include")
    family = family_of(op, kernel)
    candidates = zip(functional_candidates(op, kernel, family), family.combinations(), strict=True)
    code = next(code for code, names in candidates if {*names} == {*family.always, *adaptations})
    return _with_usual_stores(op, code)


def recipe_code(op):
    return _with_usual_stores(op, read_recipe(op, recipe_path(op, None)))


def first_code(name):
    """The op with its author's first candidate, which compiles but may not pass."""
    op = find_op(name)
    proposal = propose(op, package_dir("paddle") / "include")
    return op, _with_usual_stores(op, proposal.candidates[0])


def written(tree, *names):
    """With these ops and those that they need."""
    codes, waiting = {}, list(names)
    while waiting:
        op, code = first_code(waiting.pop())
        codes[op] = code
        waiting += [need.name for need in needs_of(op, code) if need not in codes]
    return with_ops(tree, codes, 2031)


def _with_usual_stores(op, code):
    lacking = ((o, form) for o in op.overloads for form in o.forms if form not in code.bodies)
    stores = {f: store_bodies(o, f, code.shortcuts.get(f, ""))[0] for o, f in lacking}
    return replace(code, bodies={**code.bodies, **stores})


def run_job(
    machine, *ops, out=None, feedback=(), recipe=None, restyles=None, overloads=True, **settings
):
    job = CompatJob(
        id="job",
        ops=ops,
        date=datetime.date(2026, 7, 1),
        seed=7,
        feedback=feedback,
        recipes={api_name(ops[0]): recipe} if recipe else {},
        restyles=restyles or {},
        overloads=overloads,
    )
    settings = {"verify_with_nvcc": False} | settings
    return run_compat(job, machine.model_copy(update=settings), lambda message: None, out)


def by_name(result):
    return {op.name.removeprefix("at::"): op for op in result.ops}


def assert_passed(op, status="verified"):
    assert op.status == status, op.reason
    skipped = {check for check, state in op.evidence.items() if state != "passed"}
    assert skipped - {*NEEDS_A_CHECKOUT, "nvcc"} == {*NEEDS_A_FULL_BUILD}
    assert {op.evidence[check] for check in skipped} == {"not-run"}
    assert min(op.cases["seeded"], op.cases["fresh"]) > 0
