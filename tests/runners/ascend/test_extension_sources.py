"""How the ops of an extension are found, followed to their kernels and translated."""

import pytest

from runners.ascend.checks.lint import lint
from runners.ascend.extension.build_script import Build
from runners.ascend.extension.cases import twin
from runners.ascend.extension.project import Project, extension_rules
from runners.ascend.extension.trace import ops_of
from runners.ascend.extension.translation import translated
from runners.ascend.rules import rules_for

KERNEL = """__global__ void fill(float* x) { x[threadIdx.x] = 1; }
void run(at::Tensor x) { fill<<<1, 32>>>(x.data_ptr<float>()); }
"""
BOUND = 'PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("run", &run); }\n'


@pytest.fixture
def read(tmp_path):
    def ops(files, wanted=()):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, newline="")
        project = Project(tmp_path, extension_rules(rules_for()), "demo")
        return project, {op.name: op for op in ops_of(project, wanted)}

    return ops


def ported(project, op):
    translation = translated(project, op)
    assert [*op.blockers, *translation.blockers, *lint(translation.sources, project.rules)] == []
    return " ".join(" ".join(code.text for code in translation.sources.values()).split())


@pytest.mark.parametrize(
    ("written", "call", "kept"),
    [
        (
            'TORCH_LIBRARY(lib, m) { m.def("run(Tensor x) -> ()"); m.def("other() -> ()"); }\n'
            'TORCH_LIBRARY_IMPL(lib, CPU, m) { m.impl("run", &other); }\n'
            'TORCH_LIBRARY_IMPL(lib, CUDA, m) { m.impl("run", &run); }',
            "torch.ops.lib.run",
            'TORCH_LIBRARY_IMPL(lib, PrivateUse1, m) { m.impl("run", &run); }',
        ),
        (
            "TORCH_LIBRARY_EXPAND(CONCAT(TORCH_EXTENSION_NAME, _more), ops) {\n"
            '  ops.def("run("\n "Tensor x) -> ()");\n  ops.impl("run", torch::kCUDA, &run);\n'
            '  ops.impl("run", torch::kMeta, &other);\n}',
            "torch.ops._C_more.run",
            'TORCH_LIBRARY_IMPL(_C_more, PrivateUse1, m) { m.impl("run", &run); }',
        ),
        (
            'auto all = torch::RegisterOperators().op("a::other", &other).op("a::run", &run);',
            "torch.ops.a.run",
            'torch::RegisterOperators().op("a::run", &run);',
        ),
        (
            'PYBIND11_MODULE(own, m) { m.def("other", &other).def("run", &run, py::arg("x")); }',
            "_C.run",
            'PYBIND11_MODULE(_C, m) { m.def("run", &run, py::arg("x")); }',
        ),
        (
            'void bind(py::module& m) { py::class_<A>(m, "A").def("other", &other);\n'
            'auto inner = m.def_submodule("inner"); inner.def("run", &run); }',
            "_C.run",
            'PYBIND11_MODULE(_C, m) { m.def("run", &run); }',
        ),
    ],
)
def test_a_port_keeps_the_registration_of_its_op_alone(read, written, call, kept):
    project, ops = read({"a.cu": f"{KERNEL}void other() {{}}\n{written}\n"})

    text = ported(project, ops["run"])

    assert [name for name, op in ops.items() if op.has_device_code] == ["run"]
    assert (ops["run"].call, kept in text, "other" in text) == (call, True, False)


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("x.device().type() == torch::headeronly::DeviceType::CUDA", "type() == at::kPrivateUse1"),
        ("x.device().type() == torch::stable::DeviceType::CUDA", "type() == at::kPrivateUse1"),
        ("x.device().type() == torch::headeronly::kCUDA", "type() == at::kPrivateUse1"),
        ("!x.device().is_cuda()", "!simt::on_npu(x.device())"),
    ],
)
def test_the_stable_abi_asks_for_the_npu(read, written, kept):
    source = KERNEL.replace("at::Tensor x) {", f"torch::stable::Tensor x) {{ bool on = {written};")
    project, ops = read({"a.cu": source + BOUND})

    assert kept in ported(project, ops["run"])


def test_files_saved_on_windows_give_the_same_port(read):
    project, ops = read({"a.cu": KERNEL + BOUND})
    clean = ported(project, ops["run"])

    project, ops = read({"a.cu": "\ufeff" + (KERNEL + BOUND).replace("\n", "\r\n")})

    assert ported(project, ops["run"]) == clean


def test_the_cpu_path_raises_an_error_and_the_cuda_path_is_followed(read):
    project, ops = read(
        {
            "include/both.h": "namespace cpu { void go(at::Tensor x); }\n"
            'namespace gpu { extern "C" {\nvoid go(at::Tensor x);\n} }\n',
            "src/a.cpp": "#include <both.h>\nvoid run(at::Tensor x) {\n#ifdef MY_WITH_CUDA\n"
            f"if (x.type().is_cuda()) return gpu::go(x);\n#endif\ncpu::go(x); }}\n{BOUND}",
            "src/host.cpp": "namespace cpu { void go(at::Tensor x) { slow(x); } }\n",
            "src/device.cu": f"namespace gpu {{\n{KERNEL.replace('run', 'go')}}}\n",
        }
    )

    text = ported(project, ops["run"])

    assert ops["run"].units == ["src/a.cpp", "src/device.cu"]
    assert text.count('simt::refuse_cpu("go")') == 1
    assert "if (x.is_privateuseone()) return gpu::go(x);" in text
    assert [(each.rule, each.file) for each in ops["run"].exclusions] == [("cpu", "src/host.cpp")]


def test_a_table_of_devices_leads_to_the_nearest_kernel(read):
    table = "void entry(at::Tensor x);\nOFFER(entry, CUDA, run);\n"
    project, ops = read(
        {
            "one/a.cpp": "void entry(at::Tensor x) { DISPATCH(entry, x); }\n"
            + BOUND.replace("&run", "&entry"),
            "one/cuda/b.cu": KERNEL + table,
            "another/b.cu": KERNEL + table,
        }
    )

    assert "OFFER(entry, PrivateUse1, run);" in ported(project, ops["run"])
    assert ops["run"].units == ["one/a.cpp", "one/cuda/b.cu"]


def test_two_modules_with_one_function_get_two_ports(read):
    files = {"a.cu": KERNEL + BOUND, "more.cu": KERNEL + BOUND, "c.cpp": "void run() {}\n" + BOUND}

    _, ops = read(files, ["more_run"])

    assert {name: op.file for name, op in ops.items()} == {"run": "a.cu", "more_run": "more.cu"}
    assert twin(ops["more_run"], ["a_cpu.run", "more_cpu.run_cpu"]) == "more_cpu.run_cpu"


def test_a_condition_sees_the_macros_of_the_projects_headers(read):
    choice = "#if WIDE\n#define VALUE 2\n#else\n#define VALUE 3\n#endif\n"
    source = f'#include "a.h"\n{choice}{KERNEL.replace("= 1", "= VALUE")}{BOUND}'
    project, ops = read({"a.h": "#define BITS 64\n#define WIDE (BITS > 32)\n", "a.cu": source})

    assert "#define VALUE 2" in ported(project, ops["run"])


@pytest.mark.parametrize(
    "source",
    [
        f'#define FAST\n#include "a.h"\n{BOUND}',
        '#include "a.h"\nPYBIND11_MODULE(a, m) {\n#if NEW > 1\nm.def("run", &run);\n#endif\n}\n',
    ],
)
def test_a_condition_that_cannot_be_decided_blocks_the_op(read, source):
    _, ops = read({"a.h": f"#ifndef FAST\n{KERNEL}#endif\n", "a.cu": source})

    assert {finding.rule for finding in ops["run"].blockers} == {"condition"}


def test_only_a_double_that_changes_no_result_becomes_a_float(read):
    body = "float a = x[0], b = 1. - a, c = 0.1 * a, d = 1. - a - b;"
    project, ops = read({"a.cu": KERNEL.replace("x[threadIdx.x] = 1;", body) + BOUND})

    expected = "b = simt::literal<decltype(b), decltype(a)>(1.f) - a, c = 0.1 * a, d = 1. - a - b;"
    assert expected in ported(project, ops["run"])


def test_the_macros_are_those_of_a_build_with_cuda():
    build = Build()

    build.read_setup(
        "define_macros = [('ALWAYS', 3)]\n"
        "if is_rocm:\n    define_macros += [('ROCM', None)]\n"
        "elif torch.cuda.is_available():\n    flags = ['-DTILE=8', '-O3']\n"
        "else:\n    define_macros.append(('CPU_ONLY', None))\n"
        "setup(ext_modules=[CUDAExtension(f'{name}._ext', [])], author=('a', 'b'))\n"
    )

    assert (build.macros, build.module) == ({"ALWAYS": "3", "TILE": "8"}, "_ext")
