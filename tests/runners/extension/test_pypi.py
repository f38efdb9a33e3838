"""These run real extensions, from their source packages on PyPI."""

import json
import subprocess
import sys
import tarfile

import pytest

from tests.support.processes import OPFERRY

pytestmark = pytest.mark.long


@pytest.mark.parametrize(
    "release",
    ["torch-spline-conv==1.2.2", "torch-scatter==2.1.2", "torch-cluster==1.6.3"],
)
def test_a_real_extension_is_verified(release, tmp_path):
    options = ["--no-deps", "--no-binary=:all:", "--no-build-isolation", "--dest", tmp_path]
    subprocess.run([sys.executable, "-m", "pip", "download", *options, release], check=True)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        archive.extractall(tmp_path / "project", filter="data")
    (project,) = (tmp_path / "project").iterdir()

    subprocess.run([OPFERRY, "extension", project, "--out", tmp_path / "out"])

    report = json.loads((tmp_path / "out/report.json").read_text())
    assert (report["status"], report["reasons"]) == ("verified", [])
