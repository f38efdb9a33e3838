"""Stand-ins for checkouts of Paddle and PCAT, made from the wheel's headers."""

import re
import subprocess

from runners.compat.emit.harness import OWN_HARNESS, PCAT_RESULTS
from runners.compat.toolchain import package_dir
from runners.compat.tree import Tree
from runners.protocol.paths import CMAKE_LISTS, COMPAT, TENSOR_BODY

DEVELOP_CMAKE = """\
# c10 core tests (CPU compatible)
cc_test(c10_layout_test SRCS c10_layout_test.cc)

# ATen core tests (CPU compatible)
cc_test(ATen_all_test SRCS ATen_all_test.cc)
cc_test(ATen_dense_sparse_conversion_test
        SRCS ATen_dense_sparse_conversion_test.cc)
cc_test(ATen_Utils_test SRCS ATen_Utils_test.cc)

if(WITH_GPU)
  nv_test(ATen_cuda_test SRCS ATen_cuda_test.cc)
endif()
"""


def git(root, *arguments, **options):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", *identity, "-C", str(root), *arguments]
    return subprocess.run(command, check=True, capture_output=True, **options).stdout.decode()


def wheel_tree():
    return Tree.from_folder(package_dir("paddle") / "include", COMPAT)


def develop_tree():
    """The wheel's headers, with the ways in which develop's layout differs."""
    tree = wheel_tree()
    texts = {
        path: re.sub(r"\nnamespace torch \{[^}]*\}.*\n", "", tree.text(path))
        for path in tree.under(f"{COMPAT}/ATen/ops")
    }
    texts[f"{COMPAT}/ATen/ops/abs.h"] += (
        "\nnamespace at {\n\n"
        "inline at::Tensor Tensor::abs() const { return at::abs(*this); }\n\n"
        "}  // namespace at\n"
    )
    texts[TENSOR_BODY] = tree.text(TENSOR_BODY).replace(
        "  Tensor operator[](",
        "  at::Tensor abs() const;\n\n"
        "  at::Tensor absolute() const { return abs(); }\n\n"
        "  Tensor blank(at::IntArrayRef size = {}, at::TensorOptions options = {}) const;\n\n"
        "  template <typename T, template <typename U> class Traits>\n"
        '  [[deprecated("use another")]] Traits<T> packed() && = delete;\n\n'
        " private:\n  void hidden_impl() const {}\n\n public:\n  Tensor operator[](",
    )
    texts[CMAKE_LISTS] = DEVELOP_CMAKE
    texts["test/cpp/compat/ATen_abs_test.cc"] = "// Someone's own test.\n"
    return tree.with_texts(texts)


def pcat_tree(**texts):
    """Our own harness, writing where PCAT's does."""
    source = Tree.from_folder(OWN_HARNESS, "src")
    main = source.text("src/main.cpp").replace(
        "  testing::Init",
        f'  std::filesystem::create_directories("{PCAT_RESULTS}");\n'
        f'  std::filesystem::current_path("{PCAT_RESULTS}");\n  testing::Init',
    )
    return source.with_texts({"src/main.cpp": main, **texts})


def commit(tree, root, branch="develop"):
    for path, data in tree.files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
    git(root, "init", "-b", branch)
    git(root, "-c", "core.autocrlf=false", "add", "-A")
    git(root, "commit", "-m", "Start")
    return root


def apply(root, patch):
    git(root, "-c", "core.autocrlf=false", "apply", "-", input=patch.diff.encode())


def snapshot(root):
    """Every byte of a checkout, its `.git` included."""
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
