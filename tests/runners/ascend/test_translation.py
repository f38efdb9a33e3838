"""Tracing and the rules, which compile nothing."""

import pytest

from runners.ascend.checks.lint import lint
from runners.ascend.rules import Repair, rules_for
from runners.ascend.source.public import behind
from runners.ascend.source.trace import trace
from runners.ascend.source.tree import Tree, wheel_include
from runners.ascend.translate.exclude import without_excluded
from runners.ascend.translate.launches import with_slices
from runners.ascend.translate.masks import partial_masks
from runners.ascend.translate.names import Context, renamed
from runners.ascend.translate.pods import with_pods
from runners.ascend.translate.ptx import with_plain_branches
from runners.ascend.translate.translation import translate
from runners.cpp.code import Code, Edit
from runners.cpp.conditionals import Preprocessor
from runners.host.doctor import clang
from runners.host.machine import MachineError
from tests.standin.state import write_files

RULES = rules_for()
NATIVE = "aten/src/ATen/native"


def translated(text):
    code, _ = without_excluded(Code("A.cu", text), RULES)
    return renamed(with_slices({"a": code})["a"], RULES, Context())


def faults(text, rules=RULES):
    return [(f.rule, f.line) for f in lint({"a.asc": translated(text)}, rules)]


@pytest.mark.parametrize(
    ("op", "chain", "source"),
    [
        ("roll", ["roll_cuda"], "cuda/TensorTransformations.cu"),
        ("cat", ["cat_out_cuda"], "cuda/Shape.cu"),
        ("sin", ["sin_out", "sin_stub"], "cuda/UnaryGeometricSinKernel.cu"),
        ("gelu", ["gelu_out_cuda", "GeluCUDAKernelImpl"], "cuda/ActivationGeluKernel.cu"),
        ("sub", ["sub_out", "add_stub"], "ufunc/add.h"),
    ],
)
def test_an_op_is_traced_to_its_cuda_source(tree, op, chain, source):
    found = trace(tree, tree.operators.find(op))

    assert [step.name for step in found.chain] == chain
    assert f"{NATIVE}/{source}" in found.sources


@pytest.mark.parametrize(
    ("op", "own", "namesake"),
    [
        ("scatter", "scatter_fill_stub", "fill_stub"),
        ("_cdist_backward", "cdist_backward_stub", "cdist_stub"),
    ],
)
def test_a_parameter_or_a_variable_does_not_bring_its_namesakes_kernel(tree, op, own, namesake):
    chain = [step.name for step in trace(tree, tree.operators.find(op)).chain]

    assert own in chain and namesake not in chain


def test_a_wrong_file_is_corrected_and_a_right_one_in_any_spelling_is_not(tree):
    found = trace(tree, tree.operators.find("add"))

    said = found.correction(f"pytorch/{NATIVE}/cuda/PointwiseOpsKernel.cu")
    assert f"does not implement add. It is in {NATIVE}/ufunc/add.h" in said
    assert found.correction("ufunc\\ADD.h") is None
    assert found.correction(f"/home/pytorch/{NATIVE}/ufunc/add.h") is None


def test_an_op_without_a_kernel_names_what_it_calls(tree):
    (blocker,) = trace(tree, tree.operators.find("relu")).blockers

    assert blocker.reason == "relu has no CUDA kernel of its own. It calls clamp_min."


@pytest.mark.parametrize(
    ("op", "kernels"),
    [
        ("softmax", "_softmax"),
        ("layer_norm", "native_layer_norm"),
        ("relu", "clamp_min"),
        ("linear", None),
    ],
)
def test_a_public_name_leads_to_the_kernels_behind_it(tree, op, kernels):
    found = behind(tree, trace(tree, tree.operators.find(op)))

    assert (found and found.operator.name) == kernels


def test_an_object_goes_to_its_kernel_as_plain_old_data():
    code = translated(
        """template <class F> __global__ void k(int n, const Info<float, 2> info, scalar_t s, F f) {
  f(info);
}
void g() { k<<<1, 1>>>(n, make<float, 2>(t), 1, [] __device__ (int) { return a < b; }); }"""
    )

    text = with_pods({"a": code})["a"].text

    assert "int n, simt::Pod<Info<float, 2>> info_pod, scalar_t s, simt::Pod<F> f_pod)" in text
    assert "  const auto& info = info_pod.get();\n  auto& f = f_pod.get();\n  f(info);" in text
    assert "n, simt::pod(make<float, 2>(t)), 1, simt::pod([] __aicore__" in text


def test_an_object_that_a_kernel_takes_by_reference_travels_by_value():
    code = translated(
        "template <class F> __global__ void k(const F& op, F* own) { op(); }\n"
        "void g() { k<<<1, 1>>>(add, on_device); }"
    )

    text = with_pods({"a": code})["a"].text

    assert "simt::Pod<F> op_pod, F* own) {const auto& op = op_pod.get();" in text
    assert "simt::pod(add), on_device)" in text


def test_the_plain_branch_beside_ptx_is_taken_in_the_installed_torchs_header():
    text = (wheel_include() / "ATen/native/cuda/MemoryAccess.cuh").read_text()
    vectors = text[text.index("Vec<Alignment> ld_vec") :].rpartition("#endif")[0] + "#endif\n"
    preprocessor = Preprocessor(clang(), RULES.defines, RULES.undefined)

    resolved = preprocessor.resolve(with_plain_branches(Code("A.cuh", vectors))).code

    assert "asm(" in vectors and "asm(" not in resolved.text
    assert "vec.u128 = *reinterpret_cast<const uint4*>(addr);" in resolved.text


def test_other_ops_in_the_file_stay_behind(tree):
    sources = translate(tree, trace(tree, tree.operators.find("roll"))).sources

    assert "roll_cuda_kernel" in sources["simt/TensorTransformations.asc"].text
    assert "flip" not in sources["simt/TensorTransformations.asc"].text


def test_a_tree_saved_on_windows_gives_the_same_port(tree, pytorch, tmp_path):
    found = trace(tree, tree.operators.find("triu"))
    seen = {*tree.visible_from(found.units[0]), f"{NATIVE}/native_functions.yaml"}
    included = {tree.find(name, file) for file in seen for name in tree.includes(file)}
    for path in seen | included - {None}:
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        text = (pytorch / path).read_bytes().replace(b"\n", b"\r\n")
        (tmp_path / path).write_bytes(b"\xef\xbb\xbf" + text)
    saved = Tree(tmp_path, RULES)

    again = translate(saved, trace(saved, saved.operators.find("triu"))).sources

    unit = "simt/TriangularOps.asc"
    body = translate(tree, found).sources[unit].text.partition("#define")[2]
    assert body and again[unit].text.partition("#define")[2] == body


def tree_with(folder, kernel):
    schemas = "- func: roll(Tensor self) -> Tensor\n  dispatch: {CUDA: roll_cuda}"
    write_files(folder / NATIVE, {"native_functions.yaml": schemas, "cuda/Roll.cu": kernel})
    return Tree(folder, RULES)


def test_a_port_takes_the_branch_without_rocm_and_jit_and_lines_keep_their_numbers(tmp_path):
    kernel = """Tensor roll_cuda(const Tensor& self) {
#if AT_USE_JITERATOR()
  return jit(self);
#elif defined(USE_ROCM) || CUDA_VERSION / 1000 != 0xC
  return old(self);
#else
  return plain(self);
#endif
}
"""
    tree = tree_with(tmp_path, kernel)

    found = trace(tree, tree.operators.find("roll"))

    (code,) = translate(tree, found).originals.values()
    assert code.text == "Tensor roll_cuda(const Tensor& self) {\n  return plain(self);\n}\n"
    assert code.line_of(code.text.index("plain")) == 7
    assert [(finding.rule, finding.line) for finding in found.exclusions] == [("jit", 2)]


@pytest.mark.parametrize(("called", "lines"), [("helper", [1]), ("plain", [])])
def test_a_condition_without_a_value_blocks_only_the_ops_that_need_it(tmp_path, called, lines):
    kernel = f"""#if NEW_FEATURE()
int helper(int x) {{ return x; }}
#endif
Tensor roll_cuda(const Tensor& self) {{ return {called}(self); }}
"""
    tree = tree_with(tmp_path, kernel)

    blockers = trace(tree, tree.operators.find("roll")).blockers

    assert [(b.rule, b.file, b.line) for b in blockers] == [
        ("condition", f"{NATIVE}/cuda/Roll.cu", line) for line in lines
    ]


def test_an_edit_keeps_the_origin_of_every_line():
    code = Code("A.cu", "a\nb\nc\nd\n").edited([Edit(0, 0, "x\ny\n"), Edit(2, 6, "")])

    assert code.text == "x\ny\na\nd\n"
    assert [code.line_of(code.text.index(letter)) for letter in "ad"] == [1, 4]


def test_double_and_complex_leave_the_dispatch_with_a_record():
    text = """void f(TensorIteratorBase& iter) {
      if (at::isComplexType(iter.dtype())) { gpu_kernel(iter, Conjugate()); }
      else AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(
          kHalf, at::ScalarType::ComplexHalf, iter.dtype(), "f", [&] { g<scalar_t>(); });
    }"""

    code, record = without_excluded(Code("A.cu", text), RULES)

    assert 'SIMT_DISPATCH(iter.dtype(), "f", (kFloat, kHalf), [&] { g<scalar_t>(); })' in code.text
    assert "Conjugate" not in code.text and 'simt::exclude("complex")' in code.text
    assert [(f.rule, f.line) for f in record] == [("complex", 2), ("double", 3), ("complex", 3)]


def test_names_change_in_code_alone_and_math_on_the_device_alone():
    text = """// __device__ std::exp
__device__ float f(float x) { return std::exp(x) + __shfl_xor_sync(0xffffffff, x, 1) + a.exp(); }
    double g(double x) { puts("__syncthreads"); dim3 a, b(2); return std::exp(x); }"""

    first, device, host = translated(text).text.split("\n")

    assert first == "// __device__ std::exp"
    assert "__aicore__ float f" in device
    assert "simt::stl::exp(x) + asc_shfl_xor(x, 1) + a.exp()" in device
    assert '"__syncthreads"); dim3 a{1}, b(2); return std::exp(x);' in host


def test_the_place_in_the_grid_reaches_helpers_and_launches_in_macros():
    code = translated(
        """__device__ int row() { return blockIdx.y; }
        template <int N> __global__ void k(int* p) { p[row()] = gridDim.x; }
        #define GO(N) k<N><<<grid, \\
            32>>>(p);
        """
    )

    assert "int row(simt::Slice grid_slice) { return grid_slice.block().y; }" in code.text
    assert "p[row(grid_slice)] = grid_slice.grid().x;" in code.text
    assert "simt::Launch(grid, 32); simt_launch.next();) \\\n" in code.text
    assert lint({"a.asc": code}, RULES) == []


def test_only_a_functor_that_asks_for_its_block_gets_the_slice():
    code = translated(
        """struct Chunk { __device__ void operator()(int* p) { p[blockIdx.x] = 1; } };
        struct Twice { __device__ int operator()(int x) { return 2 * x; } };
        template <class F> __global__ void k(F f, int* p) { f(p); }"""
    )

    assert "operator()(simt::Slice grid_slice, int* p)" in code.text
    assert "operator()(int x)" in code.text
    assert "{ simt::call_in(grid_slice, f, p); }" in code.text
    assert lint({"a.asc": code}, RULES) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("at::cuda::cub::radix_sort_pairs(a)", "simt::algo::radix_sort_pairs(a)"),
        ("if (max < x) { max = max(x, 1); }", "if (max < x) { max = simt::max(x, 1); }"),
        ("std::array<bool, 3> mask", "std::array<bool, 3> mask"),
        ("std::array<char*, 3> data", "simt::stl::array<char*, 3> data"),
    ],
)
def test_a_name_in_host_code_changes_by_its_use(before, after):
    assert translated(f"void f() {{ {before}; }}").text == f"void f() {{ {after}; }}"


def test_a_macro_that_names_a_function_of_std_gets_the_devices():
    text = "#define F(name) struct S { __device__ int operator()(int t) { return std::name(t); } };"

    assert "return simt::stl::name(t);" in translated(text + "\n").text


def test_a_repair_is_made_whole_or_not_at_all(tmp_path):
    tree = tree_with(tmp_path, "Tensor roll_cuda(const Tensor& self) { return one(two(self)); }\n")
    found = trace(tree, tree.operators.find("roll"))

    def repaired(also):
        repair = Repair(file=found.units[0], text="one", insert="the_", also=also, reason="why")
        tree.rules = RULES.model_copy(update={"repairs": (repair,)})
        translation = translate(tree, found)
        return translation.sources["simt/Roll.asc"].text, len(translation.repairs)

    (whole, made), (untouched, skipped) = repaired({"two": "2"}), repaired({"three": "3"})
    assert "return the_one(2(self));" in whole and "return one(two(self));" in untouched
    assert (made, skipped) == (1, 0)


def test_a_launch_that_ignores_the_block_limit_is_found():
    code = Code("a.asc", "__global__ void k() { f(blockIdx.x); }\nvoid g() { k<<<n, 1>>>(); }")

    assert [(f.rule, f.line) for f in lint({"a.asc": code}, RULES)] == [
        ("block-limit", 1),
        ("block-limit", 2),
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "int i = threadIdx.x; int j = i + 1;\nif (j > n) return;\n__syncthreads();",
            [("barrier", 3)],
        ),
        ("if (threadIdx.x) {\nreturn; }\nwait();", [("barrier", 3)]),
        ("for (;;) { __syncthreads();\nif (threadIdx.x) return; }", [("barrier", 3)]),
        ("if (blockIdx.x > n) return;\n__syncthreads();", []),
        ("__syncthreads();\nif (threadIdx.x) return;", []),
        ("for (int i = threadIdx.x; i < n; ++i) { wait();\nif (n) return; }", []),
        ("for (int i = threadIdx.x; i < n; ++i) {\nreturn; }\nwait();", [("barrier", 3)]),
        ("p[0] = threadIdx.x; wait();\nif (p[0]) return;\nwait();", []),
        ("int a[1]; a[0] = threadIdx.x;\nif (a[0]) return;\nwait();", [("barrier", 3)]),
        ("auto f = [&] { p[threadIdx.x] = 1; return n; };\nif (f()) return;\nwait();", []),
        (
            "auto f = [&] { if (threadIdx.x) return 1; return 0; };\nif (f()) return;\nwait();",
            [("barrier", 3)],
        ),
    ],
)
def test_a_barrier_after_an_early_return_is_found(body, expected):
    text = "__device__ void wait() { __syncthreads(); } __global__ void k(int n, int* p) "
    text += f"{{\n{body}\n}}"

    assert faults(text) == expected


@pytest.mark.parametrize(
    ("call", "partial"),
    [
        ("__shfl_sync(0xFFFFFFFF, x, 0)", False),
        ("SHFL(x)", False),
        ("__ballot_sync(0xffff, x)", True),
        ("SHFL(x, __ballot_sync(0xffffffff, x))", True),
    ],
)
def test_a_mask_that_may_be_partial_is_found(call, partial):
    text = f"""__device__ int SHFL(int v, unsigned mask = 0xffffffff) {{ return __shfl_sync(mask, v, 0); }}
    __device__ int f(int x) {{ return {call}; }}"""  # noqa: E501

    found = list(partial_masks({"a": Code("A.cu", text)}, RULES))

    assert [(f.rule, f.line) for f in found] == [("warp-mask", 2)] * partial


@pytest.mark.parametrize(
    ("use", "rule"),
    [
        ("cub::BlockHistogram<int, 4> s", "cub"),
        ("curand_uniform(&state)", "random"),
        ('asm("exit;")', "ptx"),
        ("__syncwarp()", "intrinsic"),
        ("__vabs2(x)", "intrinsic"),
    ],
)
def test_what_has_no_counterpart_is_blocked_at_its_line(use, rule):
    assert faults(f"__device__ void f() {{\n{use};\n}}") == [(rule, 2)]


def test_rules_follow_the_cann_release():
    reasons = [
        rules_for(cann).blocker_for("cooperative_groups").reason for cann in ("9.0.0", "9.2.RC1")
    ]

    assert ["no rule yet" in reason for reason in reasons] == [False, True]
    with pytest.raises(MachineError, match=r"CANN 8\.5 has no SIMT"):
        rules_for("8.5")


@pytest.mark.parametrize(("value", "lines"), [("0xffffffff", []), ("0x0000ffff", [3])])
def test_a_mask_is_followed_through_macros(value, lines):
    text = (
        f"#define LANES {value}\n"
        "#define DOWN(mask, x) __shfl_down_sync(mask, x, 1)\n"
        "__device__ float next(float x) { return DOWN(LANES, x); }\n"
    )

    assert [found.line for found in partial_masks({"a": Code("a", text)}, RULES)] == lines
