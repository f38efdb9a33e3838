"""Rule-written code without the search, for tests of what comes after it."""

from runners.compat.author.families import family_of
from runners.compat.author.kernels import kernel_for
from runners.compat.author.rules import functional_candidates, store_candidates
from runners.compat.toolchain import package_dir


def rule_code(op, *adaptations):
    """The candidate with just these optional adaptations; its stores check for overlaps."""
    kernel = kernel_for(op.name, package_dir("paddle") / "include")
    family = family_of(op, kernel)
    candidates = zip(functional_candidates(op, kernel, family), family.combinations(), strict=True)
    code = next(code for code, names in candidates if {*names} == {*family.always, *adaptations})
    stores = store_candidates(op, code)
    return next((c for c in stores if "Overlap" in "".join(c.bodies.values())), code)
