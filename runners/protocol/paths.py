"""Where an op's files live in Paddle and PCAT. The bot refuses a patch that goes elsewhere."""

import re
from dataclasses import dataclass

from runners.protocol.apis import ApiFacts, other_api
from runners.protocol.names import op_of

COMPAT = "paddle/phi/api/include/compat"
FUNCTIONS = f"{COMPAT}/ATen/Functions.h"
TENSOR_HEADER = f"{COMPAT}/ATen/Tensor.h"
TENSOR_BODY = f"{COMPAT}/ATen/core/TensorBody.h"
TENSOR_BASE = f"{COMPAT}/ATen/core/TensorBase.h"
TYPE_HEADERS = {
    "Generator": "ATen/core/Generator.h",
    "ITensorListRef": "ATen/core/IListRef.h",
    "List": "c10/core/List.h",
    "Reduction": "ATen/core/Reduction.h",
    "TensorList": "ATen/core/TensorList.h",
    "string_view": "c10/util/string_view.h",
}
"""The header that a patch adds for each of these types, where the base has no such type."""
CMAKE_LISTS = "test/cpp/compat/CMakeLists.txt"
SHARED_DOCUMENT = "doc/ATen/ops/compat_additions.md"
TESTS = CMAKE_LISTS.rpartition("/")[0]
SIGNATURE_CHECKER = "tools/check_aten_ops_signature.py"
APPROVAL_SCRIPT = "ci/check_approval.sh"
TEST_HELPERS = ("test/cpp/prim/init_env_utils.h", "test/cpp/utils")
"""What the base's compat tests include from outside their folder."""
PADDLE_FOLDERS = (COMPAT, TESTS, SIGNATURE_CHECKER, APPROVAL_SCRIPT, *TEST_HELPERS)
PCAT_FOLDERS = ("src", "test", "doc/ATen/ops", "doc/api")
"""All that a job reads of each repository."""

TEST_UTILS = f"{TESTS}/op_test_utils.h"
API_TEST_UTILS = f"{TESTS}/api_test_utils.h"
PCAT_API_TEST_UTILS = "test/api_test_utils.h"

_SHARED = (FUNCTIONS, TENSOR_HEADER, TENSOR_BASE, TENSOR_BODY, CMAKE_LISTS, TEST_UTILS)
_DEFINED_BESIDE = {
    "as_strided_scatter": "as_strided",
    "clamp_max": "clamp",
    "clamp_min": "clamp",
    "index": "index_put",
}
_HELPER = re.compile(rf"{COMPAT}/utils/op_[a-z_]+\.h|{TESTS}/compat_op_[a-z0-9_]+_test\.cc")


def is_shared(path: str) -> bool:
    """Whether any op's Paddle patch may add or change this file, as it belongs to no one op."""
    is_type = path in (f"{COMPAT}/{header}" for header in TYPE_HEADERS.values())
    return is_type or path in _SHARED or _HELPER.fullmatch(path) is not None


@dataclass(frozen=True)
class OpPaths:
    """The files of one op. Where there are several choices, the first that fits is taken."""

    op: str

    @classmethod
    def of(cls, api: str) -> "OpPaths":
        return cls(op_of(api))

    @property
    def camel(self) -> str:
        return _camel(self.op)

    @property
    def header(self) -> str:
        return f"{COMPAT}/ATen/ops/{self.op}.h"

    @property
    def headers(self) -> tuple[str, ...]:
        """Its own, and that of the op beside which Paddle defines some of it."""
        host = _DEFINED_BESIDE.get(self.op)
        return (self.header, OpPaths(host).header) if host else (self.header,)

    @property
    def gtests(self) -> tuple[str, str]:
        """The second name is for when someone's own test has the first."""
        stem = f"test/cpp/compat/ATen_{self.op}"
        return f"{stem}_test.cc", f"{stem}_compat_test.cc"

    @property
    def pcat_tests(self) -> tuple[str, str]:
        stem = f"test/ATen/ops/{self.camel}"
        return f"{stem}Test.cpp", f"{stem}CompatTest.cpp"

    @property
    def documents(self) -> tuple[str, str]:
        return f"doc/ATen/ops/{self.op}.md", SHARED_DOCUMENT


@dataclass(frozen=True)
class ApiPaths:
    """The files of an API that is not an op. Its code may be anywhere in the compat layer."""

    api: ApiFacts

    @property
    def library(self) -> str:
        """Paddle's CI picks its compat tests by these words."""
        named = re.match(r"c10|torch", self.api.name.lower())
        return named[0] if named else "ATen"

    def suite(self, program: str) -> str:
        """`program` is the name of a file of cases, and empty where the API has only one."""
        return f"{_camel(self.api.key)}Api{_camel(program)}Test"

    def gtest(self, program: str) -> str:
        words = filter(None, (self.library, self.api.key, "api", program.lower(), "test"))
        return f"{TESTS}/{'_'.join(words)}.cc"

    def pcat_test(self, program: str) -> str:
        return f"test/{self.library}/{self.suite(program)}.cpp"

    @property
    def document(self) -> str:
        return f"doc/api/{self.api.key}.md"

    def in_paddle(self, path: str) -> bool:
        code = rf"{COMPAT}/(?:[\w-]+/)*[\w-]+\.(?:h|cpp)"
        gtest = re.escape(self.gtest("")).replace("_api_test", r"_api(?:_\w+)?_test")
        return path == API_TEST_UTILS or bool(re.fullmatch(f"{code}|{gtest}", path, re.ASCII))

    def in_pcat(self, path: str) -> bool:
        test = re.escape(self.pcat_test("")).replace("ApiTest", r"Api\w*Test")
        known = path in (PCAT_API_TEST_UTILS, self.document)
        return known or bool(re.fullmatch(test, path, re.ASCII))


def own_headers(name: str) -> list[str]:
    """Return an op's header, or the whole headers that an API's folder has."""
    if not (api := other_api(name)):
        return [OpPaths.of(name).header]
    folder = api.folder / "include"
    whole = (path for path in sorted(folder.rglob("*.h")) if b"#pragma once" in path.read_bytes())
    return [f"{COMPAT}/{path.relative_to(folder).as_posix()}" for path in whole]


def _camel(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))
