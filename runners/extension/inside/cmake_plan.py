"""Configure a CMake project on torch, and write down what it would compile."""

import importlib.util
import json
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

from .places import OUT

BUILD = Path("opferry-build")
API = BUILD / ".cmake/api/v1"
TEST_EXTRAS = ("test", "tests", "testing")


def _metadata() -> dict[str, Any]:
    file = Path("pyproject.toml")
    settings = tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.exists() else {}
    return dict(settings.get("project", {}))


def _configure(name: str, version: str) -> None:
    shutil.rmtree(BUILD, ignore_errors=True)
    (API / "query").mkdir(parents=True)
    (API / "query/codemodel-v2").touch()
    specs = filter(None, map(importlib.util.find_spec, ("torch", "pybind11")))
    variables = {
        "CMAKE_PREFIX_PATH": ";".join(str(Path(str(spec.origin)).parent) for spec in specs),
        "CMAKE_BUILD_TYPE": "Release",
        # scikit-build gives a project these.
        "SKBUILD": "2",
        "SKBUILD_PROJECT_NAME": name,
        "SKBUILD_PROJECT_VERSION": version,
        **{f"{python}_EXECUTABLE": sys.executable for python in ("Python", "Python3", "PYTHON")},
    }
    if "--with-cuda" not in sys.argv:
        variables["CMAKE_CUDA_COMPILER"] = "NOTFOUND"
    options = (f"-D{key}={value}" for key, value in variables.items())
    if subprocess.run(["cmake", "-S", ".", "-B", str(BUILD), *options]).returncode:
        sys.exit(1)


def _module(target: Any, targets: dict[str, Any]) -> dict[str, Any]:
    """The sources of the static libraries that a module links count as its own."""
    needed = (targets[each["id"]] for each in target.get("dependencies", ()))
    parts = [
        target,
        *(each for each in needed if each["type"] in ("STATIC_LIBRARY", "OBJECT_LIBRARY")),
    ]
    groups = [(part, group) for part in parts for group in part.get("compileGroups", ())]
    destinations = target.get("install", {}).get("destinations") or [{"path": "."}]
    file = Path(destinations[0]["path"], target["nameOnDisk"])
    file = Path(file.name) if file.is_absolute() else file
    flags = [f"-D{each['define']}" for _, group in groups for each in group.get("defines", ())]
    for _, group in groups:
        fragments = group.get("compileCommandFragments", ()) if group["language"] == "CXX" else ()
        flags += (flag for each in fragments for flag in shlex.split(each["fragment"]))
    sources = [
        str(Path(part["sources"][index]["path"]).resolve())
        for part, group in groups
        for index in group["sourceIndexes"]
    ]
    links = (each["fragment"] for each in target.get("link", {}).get("commandFragments", ()))
    return {
        "name": ".".join((*file.parent.parts, file.name.partition(".")[0])),
        "file": str(file),
        "in_place": str(file.resolve()),
        "folder": str(Path.cwd()),
        "sources": [path for path in sources if not path.endswith(".cu")],
        "device_sources": [path for path in sources if path.endswith(".cu")],
        "include_dirs": [each["path"] for _, group in groups for each in group.get("includes", ())],
        "flags": list(dict.fromkeys(flags)),
        "link_flags": [word for word in links if word.startswith(("-l", "/usr/lib"))],
    }


def main() -> None:
    metadata = _metadata()
    name, extras = metadata.get("name", "extension"), metadata.get("optional-dependencies", {})
    plan = {
        "name": name,
        "requires": metadata.get("dependencies", []),
        "test_requires": [each for extra in TEST_EXTRAS for each in extras.get(extra, ())],
    }
    _configure(name, metadata.get("version", "0.0.0"))
    found = (json.loads(file.read_bytes()) for file in sorted(API.glob("reply/target-*.json")))
    targets = {target["id"]: target for target in found}
    libraries = (t for t in targets.values() if t["type"] in ("MODULE_LIBRARY", "SHARED_LIBRARY"))
    plan["modules"] = [_module(target, targets) for target in libraries]
    for pattern in ("*/__init__.py", "src/*/__init__.py", "python/*/__init__.py"):
        for package in (file.parent for file in Path().glob(pattern)):
            shutil.copytree(package, OUT / "site" / package.name, dirs_exist_ok=True)
    # These have the time in them, and would spoil the cache of objects.
    for folder in (BUILD / ".cmake", BUILD / "CMakeFiles"):
        shutil.rmtree(folder)
    (OUT / "plan.json").write_text(json.dumps(plan))


if __name__ == "__main__":
    main()
