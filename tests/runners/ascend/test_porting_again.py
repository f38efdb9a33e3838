"""A second port into the same folder."""

import subprocess

import pytest

from runners.ascend.emit import package
from runners.ascend.emit.folder import write_file, write_port
from runners.protocol.port_folder import CHECKSUMS

KERNEL, DROPPED = "cat_op/csrc/simt/Shape.asc", "cat_op/csrc/simt/Old.asc"
FIRST = {KERNEL: "first\n", DROPPED: "old\n", "README.md": "算子\n"}
SECOND = {KERNEL: "second\n", "README.md": "说明\n", "API.md": "page\n"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != CHECKSUMS)
    return {str(path.relative_to(folder)): path.read_text(encoding="utf-8") for path in files}


@pytest.fixture
def folder(tmp_path):
    return write_port(tmp_path / "cat", FIRST)


def test_an_unedited_port_is_replaced_and_other_files_stay(folder):
    mine = {"notes.md": "mine", "test/test_mine.py": "mine", "cat_op/csrc/notes.txt": "mine"}
    package.write(folder, mine | {"cat_op/_C.cpython-311.so": "a build of the first port"})
    for name in (KERNEL, CHECKSUMS):
        (folder / name).write_bytes((folder / name).read_bytes().replace(b"\n", b"\r\n"))

    assert write_port(folder, SECOND) == folder
    assert contents(folder) == SECOND | mine
    subprocess.run(["sha256sum", "--check", "--quiet", CHECKSUMS], cwd=folder, check=True)


@pytest.mark.parametrize(
    "name", [KERNEL, DROPPED, "README.md", "API.md", "cat_op/csrc/simt/Mine.asc", CHECKSUMS]
)
def test_an_edited_port_stays_whole_and_the_new_one_goes_beside_it(folder, name):
    package.write(folder, {name: "mine\n"})
    before = contents(folder)

    beside = write_port(folder, SECOND)

    assert (beside.name, contents(beside), contents(folder)) == ("cat.new", SECOND, before)
    assert write_port(folder, FIRST | {"API.md": "page\n", KERNEL: "third\n"}) == beside
    package.write(beside, {KERNEL: "mine too\n"})
    assert write_port(folder, SECOND).name == "cat.new2"


def test_the_checksums_cannot_remove_a_file_outside_the_folder(folder):
    (outside := folder.parent / "outside").write_text("old\n")
    listing = (folder / CHECKSUMS).read_text()
    digest = next(line for line in listing.splitlines() if DROPPED in line).split()[0]
    (folder / CHECKSUMS).write_text(f"{listing}{digest}  ../outside\n")

    assert write_port(folder, SECOND) == folder and outside.exists()


def test_an_edited_adapter_stays(tmp_path):
    adapter = write_file(tmp_path / "ops/a.cpp", "ours\n")
    assert write_file(adapter, "ours\n") == adapter
    adapter.write_text("mine\n")

    write_file(adapter, "ours\n")

    assert contents(tmp_path) == {"ops/a.cpp": "mine\n", "ops/a.cpp.new": "ours\n"}
