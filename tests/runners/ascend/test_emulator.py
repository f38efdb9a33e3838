"""Small kernels that keep or break the device's rules, all in one build."""

import subprocess
import sys

import pytest

from runners.ascend.checks import emulation
from runners.ascend.emit import package
from runners.cpp.code import Code
from tests.standin.gpu import stories

KERNELS = r"""#include "ascend/simt.h"
__global__ void sum(simt::Slice slice, const float* x, float* total) {
  extern __ubuf__ float partial[];
  float value = x[slice.block().x * blockDim.x + threadIdx.x];
  for (int step = 16; step; step /= 2) value += asc_shfl_down(value, step);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
  asc_syncthreads();
  if (threadIdx.x == 0) asc_atomic_add(total, partial[0] + partial[1]);
}
__global__ void tally(simt::Slice slice, simt::Half* halves, long* total) {
  asc_atomic_add(total, slice.block().x + slice.block().y * slice.grid().x);
  if (slice.block().y == 0) simt::atomic_add(halves + 2, simt::Half(1));
}
__global__ void leaves() { if (threadIdx.x) return; asc_syncthreads(); }
__global__ __launch_bounds__(64) void bounded() {}
__global__ void wide() { __ubuf__ long total; asc_atomic_add(&total, 1); }
__global__ void counts(int* n) { *n += 1; }
__global__ void agrees(int* n) { *n = 7; n[1 + threadIdx.x] = *n; }
__global__ void passes(int* n, int to, bool shuffles) {
  __ubuf__ int box[64];
  box[threadIdx.x] = threadIdx.x;
  if (shuffles) asc_ballot(1);
  n[threadIdx.x] = box[threadIdx.x ^ to];
}
__global__ void reads(const int* n, int at) { volatile int unused = n[at]; }
__global__ void reads_shared(int at) { __ubuf__ int box[4]; volatile int unused = box[at]; }
__global__ void reads_dynamic(int at) { extern __ubuf__ int box[]; volatile int unused = box[at]; }
#include <cassert>
struct Two { int* a; int* b; };
__aicore__ Two two(int* n) { return {n, n}; }
__global__ void points(int* n) { __ubuf__ union { int a[2]; float b, c; } box; int* second = &box.a[1]; *second = *two(n).b; }
__global__ void asserts(int n) { SIMT_ASSERT(n > 0); }
template <typename T> int unlike() {
  int wrong = 0;
  for (uint32_t bits = 0; bits < 0x10000; ++bits) {
    const float x = simt::bit_cast<float>(bits << 16 | bits % 3 * 0x4000), ours = simt::Narrow<T>(x), theirs = T(x);
    wrong += !(simt::bit_cast<int>(ours) == simt::bit_cast<int>(theirs) || (ours != ours && theirs != theirs));
  }
  return wrong;
}
template <typename Ours, typename Exact> void compare(const char* name, Ours ours, Exact exact) {
  for (uint32_t bits = 0; bits < 0x10000; ++bits) {
    const float x = simt::bit_cast<float>(bits << 16 | bits % 3 * 0x4321), got = ours(x), wanted = exact(x);
    const bool close = got == wanted || (std::isfinite(wanted) && std::fabs(got - wanted) <= 6e-7f * std::fabs(wanted) + 1e-44f);
    if (!(wanted != wanted ? got != got : close && std::signbit(got) == std::signbit(wanted))) return (void)printf(" %s(%g)", name, x);
  }
}
#define ONE(f) compare(#f, [](float x) { return simt::f(x); }, [](double x) { return ::f(x); });
#define TWO(f, y) compare(#f, [](float x) { return simt::f(x, y); }, [](double x) { return ::f(x, double(y)); }); \
  compare(#f, [](float x) { return simt::f(y, x); }, [](double x) { return ::f(double(y), x); });
#define CAST(Name) { at::Tensor t = at::zeros({1}, c10::ScalarType::Name); simt::cast_and_store(t.scalar_type(), t.data_ptr(), 3.0f); \
  const float wanted = t.scalar_type() == at::kBool ? 1 : 3; \
  if (t.to(at::kFloat).item<float>() != wanted || simt::fetch_and_cast<float>(t.scalar_type(), t.data_ptr()) != wanted) printf(" " #Name); }
template <typename T> T* on_device(size_t count, T value = T(0)) {
  static std::vector<c10::DataPtr> kept;
  T* data = static_cast<T*>(kept.emplace_back(simt::allocator()->allocate(count * sizeof(T))).get());
  return std::fill_n(data, count, value), data;
}
extern "C" void emu_schedule(int, unsigned, unsigned);
#define TRY(name, ...) try { printf(name ": "); __VA_ARGS__; puts("ran"); } catch (c10::Error& e) { puts(e.what_without_backtrace()); }
extern "C" __attribute__((visibility("default"))) void stories() {
  printf("sums:");
  for (int order = 2; order >= 0; --order) {
    float *x = on_device(640, 0.5f), *total = on_device<float>(1);
    emu_schedule(order, 1, 65535);
    for (simt::Launch l(10, 64, 8); l.next();) sum<<<l.grid, l.block, l.bytes>>>(l.slice, x, total);
    printf(" %g", *total);
  }
  long* total = on_device<long>(1);
  simt::Half* halves = on_device<simt::Half>(3, 5);
  for (simt::Launch l(dim3(300, 300), 1); l.next();) tally<<<l.grid, l.block>>>(l.slice, halves, total);
  printf("\ngrid: %ld %g %g\n", *total, float(halves[1]), float(halves[2]));
  int* n = on_device<int>(65);
  std::vector<int> on_host(1);
  TRY("deadlock", leaves<<<1, 2>>>())
  TRY("bound", bounded<<<1, 65>>>())
  TRY("blocks", bounded<<<dim3(256, 256), 1>>>())
  TRY("wide atomic", wide<<<1, 1>>>())
  TRY("increments", counts<<<1, 2>>>(n))
  TRY("equal writes", agrees<<<1, 64>>>(n))
  TRY("no barrier", passes<<<1, 64>>>(n, 1, false))
  TRY("one warp", passes<<<1, 64>>>(n, 1, true))
  TRY("two warps", passes<<<1, 64>>>(n, 32, true))
  TRY("last element", reads<<<1, 1>>>(n, 64))
  TRY("past the end", reads<<<1, 1>>>(n, 65))
  TRY("before the start", reads<<<1, 1>>>(n, -1))
  TRY("host memory", reads<<<1, 1>>>(on_host.data(), 0))
  TRY("past shared", reads_shared<<<1, 1>>>(4))
  TRY("past dynamic", reads_dynamic<<<1, 1, 16>>>(4))
  TRY("pointers", points<<<1, 1>>>(n))
  TRY("assert", asserts<<<1, 1>>>(0))
  printf("float8: %d\n", unlike<c10::Float8_e5m2>() + unlike<c10::Float8_e4m3fn>() + unlike<c10::Float8_e5m2fnuz>() + unlike<c10::Float8_e4m3fnuz>());
  printf("math: exact");
  ONE(acos) ONE(acosh) ONE(asin) ONE(asinh) ONE(atan) ONE(atanh) ONE(cosh) ONE(expm1) ONE(fabs) ONE(log1p) ONE(sinh) ONE(tanh)
  TWO(atan2, -0.0f) TWO(atan2, 1.5f) TWO(atan2, -INFINITY) TWO(copysign, -0.0f)
  printf("\ncasts: exact");
  SIMT_CASTABLE(CAST)
  printf("\nsignbit: %d %d\n", simt::signbit(-0.0f), simt::signbit(NAN));
}
"""  # noqa: E501
NO_BARRIER = "with no barrier between them"
OUTSIDE = "emulator: in reads, a read out of bounds at a.asc:25, outside every tensor"


def built(clang, csrc, text):
    sources = {"a.asc": Code("a.asc", text)}
    package.write(csrc, {name: c.text for name, c in (package.support({}) | sources).items()})
    return emulation.build(clang, csrc, sources)


@pytest.fixture(scope="module")
def printed(clang, tmp_path_factory):
    folder = tmp_path_factory.mktemp("emulator")
    assert built(clang, folder / "csrc", KERNELS) == []
    load = f"import ctypes; ctypes.CDLL('{folder}/_C.so').stories()"
    lines = subprocess.check_output([sys.executable, "-c", load], text=True).splitlines()
    return dict(line.split(": ", 1) for line in lines)


@pytest.fixture(scope="module")
def tellable(clang, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stories")
    first = """#include "ascend/simt.h"
void* allocated(size_t bytes) { return (new auto(simt::allocator()->allocate(bytes)))->get(); }
"""
    assert built(clang, folder / "csrc", first + stories.PROGRAM) == []
    return folder / "_C.so"


STORIES = {
    "sums": "320 320 320",
    "grid": f"{sum(range(90_000))} 5 305",
    "deadlock": "emulator: in leaves, deadlock: 1 of 2 threads wait at a barrier"
    " that the others returned before",
    "bound": "emulator: in bounded, a block of 65 threads, past its launch bound of 64",
    "blocks": "emulator: a launch of 65536 blocks",
    "wide atomic": "emulator: in wide, a 64-bit atomic on shared memory, which the device lacks",
    "increments": "emulator: in counts, a data race at a.asc:17: thread 1 reads"
    f" what thread 0 wrote, {NO_BARRIER}",
    "equal writes": "ran",
    "no barrier": "emulator: in passes, a data race at a.asc:21: thread 1 writes"
    f" what thread 0 read, {NO_BARRIER}",
    "one warp": "ran",
    "two warps": "emulator: in passes, a data race at a.asc:23: thread 0 reads"
    f" what thread 32 wrote, {NO_BARRIER}",
    "last element": "ran",
    "past the end": OUTSIDE,
    "before the start": OUTSIDE,
    "host memory": OUTSIDE,
    "past shared": "emulator: in reads_shared, a read out of bounds at a.asc:26,"
    " beside shared memory",
    "past dynamic": "emulator: in reads_dynamic, a read out of bounds at a.asc:27,"
    " beside shared memory",
    "pointers": "ran",
    "assert": "emulator: in asserts, assertion failed: n > 0",
    "float8": "0",
    "math": "exact",
    "casts": "exact",
    "signbit": "1 0",
}


def test_the_emulator_keeps_the_devices_rules(printed):
    assert printed == STORIES


@pytest.mark.parametrize("order", [0, 1, 2], ids=["forward", "reverse", "shuffled"])
def test_the_emulator_answers_as_a_real_gpu_did(tellable, order):
    tell = f"""import ctypes
library = ctypes.CDLL("{tellable}")
library.emu_schedule({order}, 1, 65535)
for name in {stories.NAMES}: library.tell(name.encode())"""

    told = subprocess.check_output([sys.executable, "-c", tell], text=True).split()

    assert dict(zip(stories.NAMES, told, strict=True)) == stories.ON_CUDA


def test_a_kernel_argument_that_is_not_plain_old_data_is_refused(clang, tmp_path):
    text = "struct Scale { float by = 2; };\n__global__ void k(Scale scale) {}\n"

    (finding,) = built(clang, tmp_path, text)

    assert (finding.rule, finding.line) == ("pod", 2)
    assert finding.reason.startswith("`scale` is not plain old data")
