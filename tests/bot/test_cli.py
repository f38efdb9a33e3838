import json
import socket
import sys

import pytest

from bot.cli import main
from tests.support.processes import Script, opferry

CREDENTIALS = {"app_id": "1", "app_private_key_file": "app.pem", "machine_token": "hunter2"}


@pytest.fixture
def script(tmp_path):
    return Script(tmp_path / "script")


@pytest.fixture
def command(tmp_path, monkeypatch, capsys, script):
    """Runs in this process, which saves a second for each command that needs no engine."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPFERRY_RUNNER_COMMAND", script.command)
    monkeypatch.setattr("logging.basicConfig", lambda **_: None)

    def run(*arguments, **settings):
        for key, value in settings.items():
            monkeypatch.setenv(f"OPFERRY_{key.upper()}", value)
        monkeypatch.setattr(sys, "argv", ["opferry", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    return run


def test_version(command):
    status, output = command("--version")

    assert (status, output.split()[0]) == (0, "opferry")


def test_compat_hands_the_runner_each_op_once(command, script, tmp_path):
    status, output = command("compat", "at::sin", "SIN_", "cos,tan", "--out", "out", "--seed", "7")

    assignment = script.started("sin")["assignment"]
    assert assignment["job"]["ops"] == ["at::sin", "at::cos", "at::tan"]
    assert (assignment["job"]["seed"], assignment["out_dir"]) == (7, str(tmp_path / "out"))
    assert status == 0
    assert "Comparing with libtorch" in output
    assert "at::sin: verified (add)" in output


@pytest.mark.parametrize(
    ("plan", "expected", "words"),
    [
        ({"report": {"status": "failed", "reason": "sin(0) is 1"}}, 1, "sin(0) is 1"),
        ({"report": {"status": "unsupported", "suggestions": ["at::sinh"]}}, 2, "at::sinh"),
        ({"report": {"status": "unsupported", "suggestions": []}}, 2, "unsupported"),
        ({"raw": "{}"}, 1, "malformed"),
        ({"raw": '{"job_id": "another"}'}, 1, "another job"),
        ({"raw": " " * 9 * 2**20}, 1, "larger than 8 MiB"),
        ({"crash": 0}, 1, "without a result"),
    ],
)
def test_compat_exit_codes(command, script, plan, expected, words):
    script.write("sin", **plan)

    status, output = command("compat", "sin", "--out", "out")

    assert status == expected
    assert words in output


def test_a_runner_is_stopped_at_its_time_limit(command, script):
    script.hold("sin")

    status, output = command("compat", "sin", "--out", "out", runner_timeout_seconds="0.5")

    assert status == 1
    assert "runner_timeout_seconds" in output


def test_a_runner_that_does_not_exist(command):
    status, output = command("compat", "sin", "--out", "out", runner_command="no-such-program")

    assert status == 1
    assert "cannot start no-such-program" in output


@pytest.mark.parametrize(
    ("arguments", "settings", "words"),
    [
        (["compat", "a b", "--out", "out"], {}, "not an op name"),
        (["compat", ",", "--out", "out"], {}, "between 1 and"),
        (["compat", "sin", "--out", "/dev/null"], {}, "cannot be used as a folder"),
        (["run", "bug"], {}, "write it like compat:at::abs"),
        (["run", "compat:"], {}, "not an op name"),
        (["run", "compat:sin"], {"data_dir": "/dev/null"}, "data_dir"),
        (["serve"], {"app_id": "1"}, "credentials lack"),
        (["serve"], CREDENTIALS, "needs webhook_secret"),
        (["serve"], CREDENTIALS | {"webhook_secret": "s"}, "needs repositories"),
        (["serve"], CREDENTIALS | {"webhook_secret": "s", "repositories": "a/b"}, "private key"),
    ],
)
def test_bad_input_exits_2_with_the_cause(command, tmp_path, arguments, settings, words):
    (tmp_path / "app.pem").write_text("not a key")

    status, output = command(*arguments, **settings)

    assert status == 2
    assert words in output


def test_doctor_names_the_cure(command):
    status, output = command("doctor", "--json", paddle_root="nowhere")

    lacks = [finding for finding in json.loads(output)["findings"] if not finding["ok"]]
    assert status == 1
    assert "correct PADDLE_ROOT" in lacks[-1]["cure"]


def test_a_port_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = opferry("serve", "--port", taken.getsockname()[1], cwd=tmp_path)

    assert done.returncode == 1
    assert "Cannot listen" in done.stderr
    assert "Traceback" not in done.stderr
