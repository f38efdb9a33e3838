"""What the service makes of APIs that are not ops."""

import pytest
from markdown_it import MarkdownIt

from bot.forge.protocols import PullDetails
from bot.kinds.compat import parts
from bot.kinds.compat.needs import too_many
from bot.kinds.compat.patches import belongs
from bot.kinds.compat.text import marks_of, pull_text
from bot.kinds.sweep.demand import Demand, read_demand
from bot.kinds.sweep.ranking import rank
from bot.kinds.sweep.text import tracking_body
from bot.model.records import Pull
from handlers.slash import commands_in
from runners.protocol import CompatResult, Part, Patch, SweepResult
from runners.protocol.paths import COMPAT, TESTS, own_headers
from tests.support.records import ENVIRONMENT, NOON, a_job, a_report

PULL = Pull(repository="PaddlePaddle/Paddle", number=1, url="https://example.invalid/1")
PATCH = Patch(diff="")


def job_for(name, **fields):
    report = a_report(name=name, kind="api", summary="It is small.", **fields)
    return a_job(api=name, report=report, environment=ENVIRONMENT, pulls={"paddle": PULL})


def test_a_command_takes_operators_as_people_type_them():
    (typed,) = commands_in("/compat Tensor::operator +, `Tensor::operator[]` Tensor::operator*")

    assert typed.words == ("Tensor::operator+", "Tensor::operator[]", "Tensor::operator*")


@pytest.mark.parametrize(
    "name", ["c10::Device", "Tensor::operator<<", "Tensor::item<T>", "torch/torch.h"]
)
def test_a_pull_request_is_known_again_by_its_markers(name):
    text = pull_text(job_for(name), "paddle", from_issue=True)
    pull = PullDetails(
        pull=PULL, title=text.title, body=text.body, author="us", open=True, merged=False
    )

    assert text.title == f"[Cpp API Compatibility] Add {name}"
    assert marks_of(pull)[:2] == ((name,), (name,))
    assert "Its programs compile unchanged" in text.body and "OpInfo" not in text.body


def test_a_pull_request_says_when_an_agent_wrote_the_cases():
    recipe = {"author": "agent (x)", "text": ""}
    ours, agents = job_for("c10::irange"), job_for("c10::SmallBuffer", recipe=recipe)

    for project in ("paddle", "pcat"):
        assert "no case was hidden" in pull_text(agents, project, from_issue=True).body
        assert "no case was hidden" not in pull_text(ours, project, from_issue=True).body


@pytest.mark.parametrize(
    ("path", "project", "allowed"),
    [
        (f"{COMPAT}/c10/core/Device.h", "paddle", True),
        (f"{TESTS}/c10_device_api_strings_test.cc", "paddle", True),
        ("test/c10/DeviceApiTest.cpp", "pcat", True),
        ("doc/api/device.md", "pcat", True),
        (f"{COMPAT}/CMakeLists.txt", "paddle", False),
        (f"{COMPAT}/../api.h", "paddle", False),
        (f"{TESTS}/c10_layout_test.cc", "paddle", False),
        ("test/c10/DeviceTest.cpp", "pcat", False),
        ("doc/api/scalar.md", "pcat", False),
    ],
)
def test_a_patch_may_change_the_compat_layer_and_only_its_own_tests(path, project, allowed):
    assert belongs(path, project, job_for("c10::Device").ops) == allowed
    assert not belongs(path, project, a_job("sin").ops)


def test_only_an_apis_own_new_header_makes_a_competing_pull_request():
    assert own_headers("c10::irange") == [f"{COMPAT}/c10/util/irange.h"]


def test_an_op_is_not_finished_until_the_part_with_its_hand_written_overloads():
    api = a_report(name="Tensor::item<T>", kind="api", needs=["at::item"])
    job = a_job("item", report=a_report(name="at::item", needs=[api.name]), needed=[api])
    both = (("at::item",), (api.name, "at::item"))
    split = [Part(ops=ops, paddle=PATCH, pcat=PATCH) for ops in both]
    result = CompatResult(job_id="a", ops=(job.report, api), paddle=PATCH, pcat=PATCH, parts=split)

    assert too_many(job, 1) is None, "or each would wait for the other"

    first = job.changed(parts.publishing(job, parts.parts_to_publish(job, result), split=True))
    first = first.model_copy(update={"pulls": {"paddle": PULL}})
    later = parts.successor(first, first, "merged", NOON)

    assert first.changed_ops == first.unfinished == later.apis == ("at::item",)
    assert later.active and not later.left_out


def test_the_sweep_ranks_other_apis_with_the_ops():
    missing = {"state": "missing", "author": "recipe"}
    result = SweepResult(
        job_id="a",
        environment=ENVIRONMENT,
        ops=[{"name": name} | missing for name in ("at::sin", "at::cos")],
        apis=[{"name": name} | missing for name in ("at::Tensor", "at::tensor")],
    )
    demand = {"at::sin": Demand(repos=3), "at::Tensor": Demand(repos=2), "at::cos": Demand(repos=1)}

    ranking = rank(result, demand, None)

    assert [row.api for row in ranking.lacking] == [
        "at::sin",
        "at::Tensor",
        "at::cos",
        "at::tensor",
    ]
    page = MarkdownIt().enable("table").render(tracking_body(ranking, {}, None, dry_run=False))
    assert "Of the 2 public ops" in page and "<td><code>at::Tensor</code></td>" in page


def test_the_shipped_demand_has_other_apis():
    assert read_demand(None)["AT_DISPATCH_ALL_TYPES"].repos > 1
