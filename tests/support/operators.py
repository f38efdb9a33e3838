"""A small AscendC project, with the untidiness of real ones."""

REGISTER = r"""
#include "ops.h"
TORCH_LIBRARY_FRAGMENT(npu, m) {
    // m.def("commented_out(Tensor x) -> Tensor");
    m.def("acosh(Tensor self) -> Tensor");
    m.def("top_indices(Tensor! scores, int k=3, "  /* why not */
          "Tensor? bias=None, *, float eps=1e-6, \
           str mode='max') -> (Tensor values, Tensor)");
#ifdef BUILD_EXTRA
    m.def("extra(Tensor(a!) x, int[3] pad=0) -> ()");
#endif
}
TORCH_LIBRARY_IMPL(npu, PrivateUse1, m) {
    m.impl("acosh", TORCH_FN(ascend_kernel::acosh));
    m.impl("top_indices", [](at::Tensor s, int64_t k, c10::optional<at::Tensor> b, double e, std::string) {
        return ascend_kernel::select_top(s, k, b);
    });
}
TORCH_LIBRARY_IMPL(npu, Meta, m) { m.impl("acosh", &meta::acosh); }
PYBIND11_MODULE(ext, m) { m.def("version", &version); }
"""  # noqa: E501

ACOSH = """
namespace ascend_kernel {
at::Tensor other(const at::Tensor &y) { TORCH_CHECK(y.dim() == 7); return y; }
at::Tensor acosh(const at::Tensor &x) {
    auto type = x.scalar_type();
    TORCH_CHECK(type == at::kHalf ||  // the common one
                type == at::kFloat, "acosh: only float16 and float32, got ", type);
    at::Tensor y = at::empty_like(x);
    return y;
}
}
"""

TOP = """
constexpr int MAX_K = 64;
static void CheckTensor(const at::Tensor &t) { TORCH_CHECK(t.is_contiguous()); }
namespace ascend_kernel {
std::tuple<at::Tensor, at::Tensor> select_top(at::Tensor &input, int64_t k, c10::optional<at::Tensor> bias) {
    CheckTensor(input);
    OP_CHECK_IF(k <= 0 || k > MAX_K, OP_LOGE("k"), return {});
    if (input.dim() != 2) throw std::runtime_error("2-D");
    if (bias.has_value()) { TORCH_CHECK(bias->dtype() == at::ScalarType::Int); }
    TORCH_CHECK(tiles(k) < limit(), "too many tiles");
    return {};
}
}
"""  # noqa: E501

DESIGN = r"""# acosh 设计文档

## 1. 算子接口

### 1.2 参数说明
| 参数名 | 类型 | 输入/输出 | 支持的数据类型 | 描述 | 约束条件 |
|---|---|---|---|---|---|
| input | at::Tensor | 输入 | bfloat16/float16/float32 | 输入张量 | 元素值必须 $\geq 1$ |
| output | at::Tensor | 输出 | float16/float32 | 反双曲余弦值 | - |

## 2. 计算逻辑

### 2.1 算法描述
逐元素计算输入张量的反双曲余弦值。

$$
y = \ln(x + \sqrt{x^2 - 1})
$$

## 3. Tiling策略
每个核处理 4096 个元素。

## 注意事项
- 小于 1 的元素得到 `NaN`
"""

TEST = """
import pytest, torch, ascend_kernel
raise SystemExit("the project's code was run")

def make(n, dtype):
    return torch.rand(n, dtype=dtype).npu() + 1

def check(x):
    got = torch.ops.npu.acosh(x)
    assert torch.allclose(got.cpu(), torch.acosh(x.cpu()))

def test_rejects():
    with pytest.raises(RuntimeError):
        torch.ops.npu.acosh(torch.ones(1).int())

@pytest.mark.parametrize("dtype", [torch.float16, torch.float32])
def test_sizes(dtype):
    for n in (4, 4096):
        unused = n * 2
        check(make(n, dtype))
"""

PROJECT = {
    "csrc/register.cpp": REGISTER,
    "csrc/ops.h": "namespace ascend_kernel {\nat::Tensor acosh(const at::Tensor &x);\n}\n",
    "csrc/meta.cpp": "namespace meta { at::Tensor acosh(const at::Tensor &x) { TORCH_CHECK(x.dim() == 9); } }\n",  # noqa: E501
    "csrc/ops/acosh/op_host/acosh.cpp": ACOSH,
    "csrc/ops/acosh/op_kernel/acosh.cpp": "// device code\n",
    "csrc/ops/acosh/design.md": DESIGN,
    "csrc/ops/top/op_host/top.cpp": TOP,
    "tests/test_acosh.py": TEST,
}
