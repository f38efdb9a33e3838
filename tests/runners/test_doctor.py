import pytest

from runners.doctor import examine, require_runner
from runners.machine import Machine, MachineError


def test_a_machine_that_is_set_up_lacks_nothing():
    assert [finding.name for finding in examine(Machine()) if not finding.ok] == []


def test_a_missing_compiler_comes_with_its_cure(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MachineError, match=r"apt-get install g\+\+"):
        require_runner(Machine())


@pytest.mark.parametrize("setting", ["paddle_root", "pcat_root", "torch_dir"])
def test_a_folder_that_is_not_what_it_should_be_is_named(setting, tmp_path):
    with pytest.raises(MachineError, match=f"correct {setting.upper()} or unset it"):
        require_runner(Machine(**{setting: tmp_path}))


def test_the_sandbox_is_asked_for_only_with_an_agent(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    cures = [[f.cure for f in examine(Machine(agent_command=c)) if not f.ok] for c in ((), ("a",))]
    assert {*cures[1]} - {*cures[0]} == {"apt-get install bubblewrap"}
