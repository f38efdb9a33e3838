"""A PostgreSQL server of the tests' own, on a socket in a new folder."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path


def _program(name):
    found = [shutil.which(name), *sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))[::-1]]
    assert any(found), "PostgreSQL is missing: run `make setup`"
    return next(filter(None, found))


class Postgres:
    def __init__(self, folder):
        self.folder = folder
        self.url = f"postgresql://opferry:a-database-password@/postgres?host={folder}"

    def run(self, name, *arguments):
        user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        command = [_program(name), "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=user, cwd="/", check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-c listen_addresses= -c fsync=off -k {self.folder}"
        self.run("pg_ctl", "start", "--log", self.folder / "log", "--options", options)

    def stop(self):
        if (self.folder / "data/postmaster.pid").exists():
            self.run("pg_ctl", "stop", "--mode", "immediate")


@contextlib.contextmanager
def postgres():
    with tempfile.TemporaryDirectory(prefix="opferry-pg-") as name:
        if os.geteuid() == 0:
            shutil.chown(name, "nobody")
        server = Postgres(Path(name))
        server.run(
            "initdb",
            "--username=opferry",
            "--auth=trust",
            "--encoding=UTF8",
            "--no-sync",
            "--no-locale",
        )
        server.start()
        try:
            yield server
        finally:
            server.stop()
