"""This pure function gives an extension its status, from the evidence alone."""

from collections.abc import Iterable

from runners.protocol.extension import ExtensionResult


def _some(everything: Iterable[str]) -> str:
    names = list(everything)
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")


def judged(result: ExtensionResult) -> ExtensionResult:
    files, calls, tests = result.files, result.calls, result.tests
    unbuilt = [name for name, built in result.modules.items() if not built]
    unimported = [f"{name} ({error})" for name, error in result.imports.items() if error]
    unproven = [
        name for name, each in calls.functions.items() if each.recorded and not each.matched
    ]
    in_extension = sum(failure.count for failure in tests.in_extension) if tests else 0
    built = any(result.modules.values())
    lacks = [
        (files.failed, f"On Paddle, these do not compile: {_some(files.failed)}."),
        (unbuilt, f"These modules were not built: {_some(unbuilt)}."),
        (not result.modules, "The project has no module that builds without CUDA."),
        (files.failed_on_torch, f"On torch, these do not build: {_some(files.failed_on_torch)}."),
        (unimported, f"On Paddle, these do not import: {_some(unimported[:1])}."),
        (built and not result.imports, "Nothing of it imports on torch."),
        (built and not tests, "The project has no tests. Name a command with --test."),
        (built and tests and not calls.recorded, "Its tests make no call into its C++."),
        (calls.differed, f"Calls that behave differently on Paddle: {calls.differed}."),
        (calls.refused, f"Calls that throw only on Paddle: {calls.refused}."),
        (
            built and unproven and not (calls.differed or calls.refused),
            f"No call of these could be compared: {_some(unproven)}.",
        ),
        (calls.matched and calls.matched == calls.errors, "Each compared call ends in an error."),
        (
            calls.without_tensors and calls.matched == calls.errors + calls.without_tensors,
            "No call that returns has a tensor. Name a command that makes one with --test.",
        ),
        (in_extension, f"Tests that fail on Paddle in the project's C++: {in_extension}."),
    ]
    reasons = tuple(sentence for applies, sentence in lacks if applies)
    loads = not result.imports or not all(result.imports.values()) or calls.matched
    usable = built and loads and not calls.differed
    status = "verified" if not reasons else "partial" if usable else "failed"
    return result.model_copy(update={"status": status, "reasons": reasons})
