"""A workflow in flight is replayed by the next release, which must take the same steps."""

import json

# If this fails, put the change behind `DBOS.patch_async`, and only then bring this up to date.
STEPS = {
    "act-on-intent": "observe read-issue read-role admit compat-job",
    "run-locally": "record write-comment run",
    "compat-job": "record write-comment find-rival run-locally DBOS.getResult record"
    " check-patch check-patch approval-timeout read-issue find-rival record write-comment"
    " push open-pull push open-pull describe-pull describe-pull record write-comment",
}


def test_workflows_keep_their_version_and_their_steps_and_store_json(world):
    issue = world.tracker.open_issue()
    delivery = issue.label("compat:at::tanh")
    world.bot.hears(delivery)
    job = world.bot.reaches(issue, "published")["id"]
    world.rest()

    for workflow in (f"delivery-{delivery.guid}-0", job, f"{job}-run"):
        mine = "WHERE workflow_uuid = ?"
        ((name, version),) = world.rows(
            "workflows", f"name, application_version FROM workflow_status {mine}", workflow
        )
        steps = world.rows(
            "workflows",
            f"function_name, output FROM operation_outputs {mine} ORDER BY function_id",
            workflow,
        )
        assert version == "1"
        assert [step for step, _ in steps] == STEPS[name].split()
        assert all(isinstance(json.loads(output), dict) for _, output in steps if output)
