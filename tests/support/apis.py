"""Small APIs for tests, in the place of the shipped ones."""

import contextlib
from unittest import mock

from runners.compat.apis.definition import api_of, shipped
from runners.protocol import apis

HEADER = "include/c10/util/llvmMathExtras.h"
CASES = """#include <c10/util/llvmMathExtras.h>

CASE(Powers) {
  SHOW(c10::llvm::isPowerOf2_32(8));
  SHOW(c10::llvm::isPowerOf2_32(0));
}
"""


def power_of_two(body="value && !(value & (value - 1))"):
    return (
        "#pragma once\n\n#include <cstdint>\n\nnamespace c10::llvm {\n"
        f"inline bool isPowerOf2_32(uint32_t value) {{ return {body}; }}\n"
        "}  // namespace c10::llvm\n"
    )


def facts(name, more=""):
    return f'names = ["{name}"]\nsummary = "It is for a test."\nsummary_zh = "测试用"\n{more}\n'


def an_api(files, more=""):
    usual = {"api.toml": facts("c10::Sample", more), "cases/a.cc": "CASE(One) { SHOW(1); }\n"}
    return api_of("sample", usual | files)


@contextlib.contextmanager
def only_these(root, folders):
    """`folders` has the files of each API, by the name of its folder."""
    for key, files in folders.items():
        for name, text in files.items():
            (root / key / name).parent.mkdir(parents=True, exist_ok=True)
            (root / key / name).write_bytes(text.encode())
    caches = (apis.all_apis, apis._by_name, shipped)
    try:
        with mock.patch.object(apis, "SHIPPED", root):
            for each in caches:
                each.cache_clear()
            yield
    finally:
        for each in caches:
            each.cache_clear()
