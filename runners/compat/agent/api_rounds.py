"""In each round the agent writes an API that has no folder: its code, and its programs too.

It cannot choose what a case expects, since libtorch gives that. The rules here keep it from
writing cases that tell the two frameworks apart, or that leave its code unused.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from runners.compat.apis.definition import Api, api_of, files_in
from runners.compat.apis.work import ApiWork
from runners.compat.campaign import Campaign
from runners.cpp.code import Code
from runners.host.agent import BRIEF, Refused, agent_name, rounds
from runners.protocol import WANTED_COVERAGE, AgentRecipe
from runners.protocol.apis import FACTS, ApiFacts, BadApi, all_apis
from templates import render

BUNDLE = "api.txt"
FEWEST_CASES, FEWEST_SITES = 5, 10
MOST_HEADERS = 8

_SECTION = re.compile(r"(?m)^[ \t]*//[ \t]*==[ \t]*(\S+)[ \t]*\n")
_TELLS_APART = re.compile(
    r"\b(?:paddle|phi|compat|common|getenv|dl[a-z]+|f?printf|f?puts|cout|f?write|asm|typeid|extern"
    r"|(?:PADDLE|PD|OPFERRY|USE_PADDLE)_\w+|_PD_\w+|(?:SHOW|TRY)_AT|EDGE_CASE|__\w+)\b"
)
_HARNESS = re.compile(r"\b(?:compat\s*::\s*test|SHOW|TRY|CASE|Record|Text|opferry\w*|OPFERRY\w*)\b")


def adopt(campaign: Campaign, subject: ApiFacts, recipe: AgentRecipe) -> None:
    """Give the job what an agent wrote for this API, now or in an earlier job."""
    work = campaign.apis.works[subject] = ApiWork(subject, None, recipe=recipe)
    try:
        work.api = _api(subject, recipe.text)
    except BadApi as error:
        work.end("failed", f"The coding agent's work was refused: {error}")


def require_coverage(campaign: Campaign, subject: ApiFacts) -> None:
    """Nobody else has written a case, so the agent's own must run its code."""
    work = campaign.apis.works[subject]
    if not (work.recipe and work.record):
        return
    coverage = work.record.coverage(campaign.tree_with_needs([work]))
    if not (coverage and coverage.enough):
        missed = f"They miss {', '.join(coverage.missed[:20])}." if coverage else "gcov is missing."
        work.checks["paddle_gtest"] = "failed"
        work.end("failed", f"The cases must run {WANTED_COVERAGE:.0%} of the new lines. {missed}")


def let_agent_write(campaign: Campaign, subject: ApiFacts, feedback: Sequence[str] = ()) -> None:
    """Ask the agent if nobody has written the API, or if its code failed in CI."""
    work, machine, tools = (
        campaign.apis.works[subject],
        campaign.machine,
        campaign.workspace.toolchain,
    )
    if subject in all_apis() or not (work.lost or (feedback and work.code)):
        return
    headers = libtorch_headers(subject, tools.torch_include)
    for current in rounds(machine, subject.name, campaign.progress):
        findings = [*feedback, *filter(None, [work.reason if work.recipe else None])]
        context = {"api": subject, "headers": headers, "findings": findings, "bundle": BUNDLE}
        context |= {"cases": FEWEST_CASES, "sites": FEWEST_SITES}
        texts = {BRIEF: render("compat/agent/api_brief.md.j2", **context), **_examples()}
        texts |= {BUNDLE: work.recipe.text} if work.recipe else {}
        given = campaign.base.paddle.with_texts(texts).files
        try:
            text = current.run(given, [BUNDLE], [tools.wheel_include, tools.torch_include])[BUNDLE]
        except Refused as refusal:
            work.end("failed", f"{current} was refused: {refusal}")
            continue
        adopt(campaign, subject, AgentRecipe(author=agent_name(machine), text=text))
        campaign.carry([subject])
        require_coverage(campaign, subject)
        if not (work := campaign.apis.works[subject]).lost:
            return


def libtorch_headers(subject: ApiFacts, include: Path) -> list[Path]:
    """Return some of libtorch's headers that have the name."""
    if subject.name.endswith(".h"):
        places = (folder / subject.name for folder in (include, include / "torch/csrc/api/include"))
        return [path for path in places if path.is_file()]
    word = re.escape(subject.name.rpartition("::")[2].encode())
    mention = re.compile(rb"(?<!\w)" + word + rb"(?!\w)")
    files = (
        path for top in ("c10", "ATen", "torch") for path in sorted((include / top).rglob("*.h"))
    )
    counts = {path: len(mention.findall(path.read_bytes())) for path in files}
    return sorted(filter(counts.get, counts), key=lambda path: -counts[path])[:MOST_HEADERS]


def _api(subject: ApiFacts, bundle: str) -> Api:
    _, *parts = _SECTION.split(bundle.replace("\r\n", "\n"))
    files = dict(zip(parts[::2], parts[1::2], strict=True))
    for path in files:
        if path != FACTS and not path.startswith(("include/", "cases/")):
            raise BadApi(f"{path} is neither in include/ nor in cases/.")
    api = api_of(subject.key, files)
    for fault in _faults(api, subject):
        raise BadApi(fault)
    return replace(api, facts=api.facts.model_copy(update={"names": subject.names}))


def _faults(api: Api, subject: ApiFacts) -> Iterator[str]:
    if api.facts.overloads_of:
        yield "It may not set `overloads_of`."
    for path, text in api.code.items():
        if found := _HARNESS.search(Code(path, text).bare):
            yield f"include/{path} has `{found[0]}`, which belongs to the tests."
    for program in api.programs:
        if found := _TELLS_APART.search(program.code.bare):
            yield f"{program.path} has `{found[0]}`, with which it could tell the frameworks apart."
        if any(each.word != "include" for each in program.code.directives):
            yield f"{program.path} has a directive other than #include."
    cases = [(program, case) for program in api.programs for case in program.cases]
    sites = sum(len(program.sites) for program in api.programs)
    if len(cases) < FEWEST_CASES or sites < FEWEST_SITES:
        yield f"It needs {FEWEST_CASES} cases, and {FEWEST_SITES} uses of SHOW or TRY."
    if not any(program.names(subject.name) for program in api.programs):
        yield f"No case uses {subject.name}."


def _examples() -> dict[str, str]:
    return {
        f"apis/{api.key}/{path}": text
        for api in all_apis()
        for path, text in files_in(api.folder).items()
    }
