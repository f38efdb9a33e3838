"""These run real extensions, from their source packages on PyPI."""

import json
import subprocess
import sys
import tarfile

import pytest

from tests.support.processes import OPFERRY

pytestmark = pytest.mark.long


# These source packages have no tests, so each gets a script that calls its public functions.
SCRIPTS = {
    "torch-spline-conv==1.2.2": """
from torch_spline_conv import spline_conv
x, weight = torch.rand(4, 2, requires_grad=True), torch.rand(25, 2, 3, requires_grad=True)
edges = torch.tensor([[0, 1, 1, 2, 2, 3], [1, 0, 2, 1, 3, 2]])
sizes, is_open = torch.tensor([5, 5]), torch.tensor([1, 1], dtype=torch.uint8)
spline_conv(x, edges, torch.rand(6, 2), weight, sizes, is_open).sum().backward()
""",
    "torch-scatter==2.1.2": """
from torch_scatter import gather_csr, scatter, segment_coo, segment_csr
x = torch.rand(6, 3, requires_grad=True)
index, bounds = torch.tensor([0, 0, 1, 1, 1, 3]), torch.tensor([0, 2, 5, 5, 6])
for reduce in ("sum", "mean", "min", "max"):
    scatter(x, index, dim=0, reduce=reduce).sum().backward()
    segment_coo(x, index, reduce=reduce).sum().backward()
    gather_csr(segment_csr(x, bounds, reduce=reduce), bounds).sum().backward()
""",
    "torch-cluster==1.6.3": """
from torch_cluster import fps, grid_cluster, knn, radius
x, y = torch.rand(40, 3), torch.rand(5, 3)
fps(x, ratio=0.25, random_start=False)
grid_cluster(x, torch.full((3,), 0.3))
knn(x, y, 3)
radius(x, y, 0.4)
""",
}


@pytest.mark.parametrize("release", SCRIPTS)
def test_a_real_extension_is_verified_only_once_its_ops_are_called(release, tmp_path):
    options = ["--no-deps", "--no-binary=:all:", "--no-build-isolation", "--dest", tmp_path]
    subprocess.run([sys.executable, "-m", "pip", "download", *options, release], check=True)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        archive.extractall(tmp_path / "project", filter="data")
    (project,) = (tmp_path / "project").iterdir()
    (project / "calls.py").write_text(f"import torch\n{SCRIPTS[release]}")

    def report(*options):
        subprocess.run([OPFERRY, "extension", project, "--out", tmp_path / "out", *options])
        return json.loads((tmp_path / "out/report.json").read_text())

    imported, called = report(), report("--test", "python calls.py")

    # On import, each of them asks its library for the version of CUDA.
    assert (imported["status"], imported["calls"]["without_tensors"]) == ("partial", 1)
    assert (called["status"], called["reasons"]) == ("verified", [])
    assert called["calls"]["matched"] > 2
