"""Installed from a wheel and from a git URL, and used away from the checkout."""

import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from tests.support.processes import environment

pytestmark = pytest.mark.long
ROOT = Path(__file__).parents[2]


def test_the_wheel_and_the_git_url_work_with_and_without_the_runner_extra(tmp_path):
    def run(program, *arguments):
        command = [tmp_path / "venv/bin" / program, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment(), capture_output=True, text=True
        )
        return done.returncode, " ".join((done.stdout + done.stderr).split())

    def pip(*arguments):
        status, said = run("pip", *arguments)
        assert status == 0, said

    def ports_sin(data):
        status, said = run("opferry", "run", "compat:at::sin")
        assert (status, "at::sin" in said, "Paddle pull request" in said) == (0, True, True), said
        (tmp_path / ".opferry").rename(tmp_path / data)

    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    pip("wheel", "--no-deps", "--wheel-dir", "dist", ROOT)
    (wheel,) = tmp_path.glob("dist/opferry-*.whl")
    pip("install", "--no-compile", wheel)

    serve = [tmp_path / "venv/bin/opferry", "serve", "--port", "0"]
    with subprocess.Popen(
        serve, cwd=tmp_path, env=environment(), stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            line = next(line for line in server.stderr if '"listening"' in line)
            port = line.partition('"port": ')[2].partition(",")[0]
            assert b"opferry" in urllib.request.urlopen(f"http://127.0.0.1:{port}/").read()
        finally:
            server.terminate()
    for job in (("run", "compat:at::sin"), ("opdoc", ".", "--all")):
        status, said = run("opferry", *job)
        assert (status, "[runner]" in said) == (1, True), said

    pip("install", "--no-compile", f"{wheel}[runner]")
    ports_sin("from-the-wheel")

    pip("uninstall", "--yes", "opferry")
    # Older pips want a host in such a URL.
    pip("install", f"opferry[runner] @ git+file://localhost{ROOT}")
    ports_sin("from-git")
