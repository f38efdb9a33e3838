"""A package is the project's Python files with the libraries that were built for one framework."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from runners.extension.build import Build
from runners.extension.inside.places import SITE
from runners.extension.jail import Python, inside_digest
from runners.extension.plan import Plan
from runners.extension.project import folder_digest
from runners.host.cache import digest

ADAPTER = Path(__file__).with_name("adapter")
NOT_FOR_IMPORT = frozenset(
    {"test", "tests", "testing", "conftest", "setup", "doc", "docs", "tools", "scripts"}
    | {"benchmark", "benchmarks", "example", "examples", "demo"}
)
SITECUSTOMIZE = '''"""Python runs this at its start, since this folder is on PYTHONPATH."""

import opferry_adapter

opferry_adapter.run_next_sitecustomize(__file__)
'''


@dataclass(frozen=True)
class Package:
    framework: str
    plan: Plan
    build: Build
    python: Python
    site: Path
    key: str
    """This identifies everything on which a run of the package depends."""

    @property
    def names(self) -> list[str]:
        """Return what a user would import."""
        top = (path for path in sorted(self.plan.site.iterdir()) if path.stem not in NOT_FOR_IMPORT)
        names = [p.stem for p in top if p.suffix == ".py" or (p / "__init__.py").exists()]
        return [name for name in names if name.isidentifier()]

    def working_copy(self, to: Path) -> Path:
        """Copy the project for its tests, which may import the package from its sources."""
        shutil.copytree(self.plan.project, to, symlinks=True)
        for module in self.build.libraries:
            if (place := self.plan.outside(module.in_place)) and place.parent.is_dir():
                link = to / place.parent.resolve().relative_to(self.plan.project.resolve())
                (link / place.name).unlink(missing_ok=True)
                (link / place.name).symlink_to(SITE / module.file)
        return to


def assemble(
    framework: str, plan: Plan, build: Build, python: Python, site: Path, helpers: list[Path]
) -> Package:
    """On Paddle, the adapter comes with the package, and loads the `helpers`."""
    shutil.copytree(plan.site, site)
    for module, library in build.libraries.items():
        (site / module.file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, site / module.file)
    if framework == "paddle":
        adapter, skip = site / "opferry_adapter", shutil.ignore_patterns("__pycache__")
        shutil.copytree(ADAPTER, adapter, ignore=skip, dirs_exist_ok=True)
        for helper in helpers:
            shutil.copy(helper, adapter)
        (site / "sitecustomize.py").write_text(SITECUSTOMIZE, encoding="utf-8")
    parts = (plan.key, build.key, folder_digest(site), inside_digest(), *map(str, python.packages))
    return Package(framework, plan, build, python, site, digest(framework, *parts))
