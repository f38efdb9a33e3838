// The counterpart of TensorIterator's `gpu_kernel` loops. It chooses among the same paths:
//
//                 no cast                         cast
//   contiguous    vectors of 4 or 2, or scalars   scalars, converted on load and store
//   strided       offsets from sizes and strides  the same, converted
//
// TensorIterator has already broadcast the operands, and made `out` and in-place alike.
#pragma once

namespace simt {

constexpr int loop_threads = 128;
constexpr int loop_work = 4;
constexpr int loop_dims = 25;

// The tensors of a loop, outputs first.
template <int N>
struct Operands {
  char* data[N];
  c10::ScalarType types[N];

  Operands() = default;
  explicit Operands(const at::TensorIteratorBase& iter) {
    TORCH_INTERNAL_ASSERT(iter.ntensors() == N);
    for (int i = 0; i < N; ++i) {
      data[i] = static_cast<char*>(iter.data_ptr(i));
      types[i] = iter.dtype(i);
    }
  }

  template <typename T, bool Cast>
  __aicore__ T read(int i, uint32_t offset) const {
    if constexpr (Cast) {
      return simt::fetch_and_cast<T>(types[i], data[i] + offset);
    } else {
      return simt::load<T>(data[i] + offset);
    }
  }

  template <bool Cast, typename T>
  __aicore__ void write(int i, uint32_t offset, T value) const {
    if constexpr (Cast) {
      simt::cast_and_store(types[i], data[i] + offset, value);
    } else {
      *reinterpret_cast<T*>(data[i] + offset) = value;
    }
  }
};

// Each operand's offset in bytes for an element.
template <int N>
struct ContiguousOffsets {
  uint32_t element_sizes[N];

  ContiguousOffsets() = default;
  explicit ContiguousOffsets(const at::TensorIteratorBase& iter) {
    for (int i = 0; i < N; ++i) element_sizes[i] = iter.element_size(i);
  }

  __aicore__ void find(uint32_t element, uint32_t* offsets) const {
    for (int i = 0; i < N; ++i) offsets[i] = element * element_sizes[i];
  }
};

template <int N>
struct StridedOffsets {
  int dims;
  uint32_t sizes[loop_dims];
  uint32_t strides[loop_dims][N];

  StridedOffsets() = default;
  explicit StridedOffsets(const at::TensorIteratorBase& iter) : dims(iter.ndim()) {
    TORCH_CHECK(dims <= loop_dims, "tensor has too many (>", loop_dims, ") dims");
    for (int dim = 0; dim < dims; ++dim) {
      sizes[dim] = iter.shape()[dim];
      for (int i = 0; i < N; ++i) strides[dim][i] = iter.strides(i)[dim];
    }
  }

  __aicore__ void find(uint32_t element, uint32_t* offsets) const {
    for (int i = 0; i < N; ++i) offsets[i] = 0;
    for (int dim = 0; dim < dims; ++dim) {
      const uint32_t outer = element / sizes[dim], place = element - outer * sizes[dim];
      for (int i = 0; i < N; ++i) offsets[i] += place * strides[dim][i];
      element = outer;
    }
  }
};

template <typename T, int Width>
struct alignas(sizeof(T) * Width) Vector {
  std::conditional_t<std::is_same_v<T, bool>, uint8_t, T> lanes[Width];
};

template <typename Function, size_t I>
using argument_t = std::decay_t<typename function_traits<Function>::template arg<I>::type>;
template <typename Function>
using result_t = std::decay_t<typename function_traits<Function>::result_type>;

template <typename Result>
inline constexpr int outputs_of = 1;
template <typename... T>
inline constexpr int outputs_of<stl::tuple<T...>> = sizeof...(T);

template <int First, bool Cast, int N, typename Result>
__aicore__ inline void write_results(const Operands<N>& operands, const uint32_t* offsets,
                                     const Result& result) {
  operands.template write<Cast>(First, offsets[First], result);
}

template <int First, bool Cast, int N, typename... T>
__aicore__ inline void write_results(const Operands<N>& operands, const uint32_t* offsets,
                                     const stl::tuple<T...>& results) {
  if constexpr (sizeof...(T) > 0) {
    write_results<First, Cast>(operands, offsets, results.first);
    write_results<First + 1, Cast>(operands, offsets, results.rest);
  }
}

template <bool Cast, typename Function, int N, typename Offsets, size_t... I>
__global__ __launch_bounds__(loop_threads) void unrolled_loop_kernel(
    Slice slice, uint32_t count, Pod<Function> function_pod, Operands<N> operands, Offsets layout) {
  auto& function = function_pod.get();
  constexpr int outputs = N - sizeof...(I);
  uint32_t element = slice.block().x * loop_threads * loop_work + threadIdx.x;
#pragma unroll
  for (int turn = 0; turn < loop_work; ++turn, element += loop_threads) {
    if (element >= count) break;
    uint32_t offsets[N];
    layout.find(element, offsets);
    write_results<0, Cast>(operands, offsets,
                           function(operands.template read<argument_t<Function, I>, Cast>(
                               outputs + I, offsets[outputs + I])...));
  }
}

template <int Width, typename Result, typename Function, typename... Inputs>
__aicore__ inline Vector<Result, Width> across_lanes(Function& function, Inputs... inputs) {
  Vector<Result, Width> results;
#pragma unroll
  for (int lane = 0; lane < Width; ++lane) results.lanes[lane] = function(inputs.lanes[lane]...);
  return results;
}

template <int Width, typename Function, int N, size_t... I>
__global__ __launch_bounds__(loop_threads) void vectorized_loop_kernel(
    Slice slice, uint32_t count, Pod<Function> function_pod, Operands<N> operands) {
  auto& function = function_pod.get();
  using Result = result_t<Function>;
  uint32_t vector = slice.block().x * loop_threads * (loop_work / Width) + threadIdx.x;
#pragma unroll
  for (int turn = 0; turn < loop_work / Width; ++turn, vector += loop_threads) {
    if ((vector + 1) * Width <= count) {
      reinterpret_cast<Vector<Result, Width>*>(operands.data[0])[vector] =
          across_lanes<Width, Result>(
              function, reinterpret_cast<const Vector<argument_t<Function, I>, Width>*>(
                            operands.data[1 + I])[vector]...);
      continue;
    }
    for (uint32_t element = vector * Width; element < count; ++element) {
      reinterpret_cast<Result*>(operands.data[0])[element] = function(
          simt::load(reinterpret_cast<const argument_t<Function, I>*>(operands.data[1 + I]) + element)...);
    }
  }
}

inline Launch loop_launch(const at::TensorIteratorBase& iter) {
  constexpr int64_t per_block = loop_threads * loop_work;
  return Launch((iter.numel() + per_block - 1) / per_block, loop_threads);
}

template <bool Cast, template <int> class Offsets, typename Function, size_t... I>
void launch_unrolled(at::TensorIteratorBase& iter, const Function& function,
                     std::index_sequence<I...>) {
  constexpr int N = outputs_of<result_t<Function>> + sizeof...(I);
  for (Launch launch = loop_launch(iter); launch.next();)
    unrolled_loop_kernel<Cast, Function, N, Offsets<N>, I...>
        <<<launch.grid, launch.block, launch.bytes, launch.stream>>>(
            launch.slice, uint32_t(iter.numel()), pod(function), Operands<N>(iter), Offsets<N>(iter));
}

template <int Width, typename Function, size_t... I>
bool try_vectorized(at::TensorIteratorBase& iter, const Function& function,
                    std::index_sequence<I...>) {
  constexpr int N = 1 + sizeof...(I);
  for (int i = 0; i < N; ++i) {
    if (reinterpret_cast<uintptr_t>(iter.data_ptr(i)) % (Width * iter.element_size(i))) return false;
  }
  for (Launch launch = loop_launch(iter); launch.next();)
    vectorized_loop_kernel<Width, Function, N, I...>
        <<<launch.grid, launch.block, launch.bytes, launch.stream>>>(
            launch.slice, uint32_t(iter.numel()), pod(function), Operands<N>(iter));
  return true;
}

template <typename Function, size_t... I>
bool needs_cast(const at::TensorIteratorBase& iter, std::index_sequence<I...>) {
  return iter.dtype(0) != c10::CppTypeToScalarType<result_t<Function>>::value ||
         ((iter.input_dtype(I) != c10::CppTypeToScalarType<argument_t<Function, I>>::value) || ...);
}

template <bool MayCast, typename Function>
void run_loop(at::TensorIteratorBase& iter, const Function& function) {
  for (int i = 0; i < iter.ntensors(); ++i) {
    TORCH_CHECK(iter.device(i).is_privateuseone(), "argument ", i,
                ": expected an NPU tensor, but found one on ", iter.device(i));
  }
  if (iter.numel() == 0) return;
  if (!iter.can_use_32bit_indexing()) {
    for (auto& part : iter.with_32bit_indexing()) run_loop<MayCast>(part, function);
    return;
  }
  constexpr auto inputs = std::make_index_sequence<function_traits<Function>::arity>();
  const bool contiguous = iter.is_contiguous();
  bool done = false;
  if constexpr (MayCast) {
    if ((done = needs_cast<Function>(iter, inputs))) {
      for (int i = 0; i < iter.ntensors(); ++i) require_castable(iter.dtype(i));
      contiguous ? launch_unrolled<true, ContiguousOffsets>(iter, function, inputs)
                 : launch_unrolled<true, StridedOffsets>(iter, function, inputs);
    }
  }
  if constexpr (outputs_of<result_t<Function>> == 1) {
    done = done || (contiguous && (try_vectorized<4>(iter, function, inputs) ||
                                   try_vectorized<2>(iter, function, inputs)));
  }
  if (!done) {
    contiguous ? launch_unrolled<false, ContiguousOffsets>(iter, function, inputs)
               : launch_unrolled<false, StridedOffsets>(iter, function, inputs);
  }
  SIMT_LAUNCH_CHECK();
}

template <typename Function>
void gpu_kernel(at::TensorIteratorBase& iter, const Function& function) {
  run_loop<true>(iter, function);
}

template <typename Function>
void gpu_kernel_nocast(at::TensorIteratorBase& iter, const Function& function) {
  run_loop<false>(iter, function);
}

template <typename Function>
void gpu_kernel_multiple_outputs(at::TensorIteratorBase& iter, const Function& function) {
  run_loop<false>(iter, function);
}

// A binary function whose operands are loaded as `A` and `B`, or fixed where one is a scalar.
template <typename A, typename B, typename Result, typename Function>
struct WithBoth {
  Function function;
  __aicore__ Result operator()(A a, B b) const { return function(a, b); }
};

template <typename B, typename Result, typename Function>
struct WithFirst {
  Function function;
  argument_t<Function, 0> a;
  __aicore__ Result operator()(B b) const { return function(a, b); }
};

template <typename A, typename Result, typename Function>
struct WithSecond {
  Function function;
  argument_t<Function, 1> b;
  __aicore__ Result operator()(A a) const { return function(a, b); }
};

template <typename T>
T take_scalar(at::TensorIteratorBase& iter, int operand) {
  const T value = iter.scalar_value<T>(operand);
  iter.remove_operand(operand);
  return value;
}

template <typename A, typename B = A, typename Result = A, typename Function>
void opmath_gpu_kernel_with_scalars(at::TensorIteratorBase& iter, const Function& function) {
  const c10::OptionalDeviceGuard guard(iter.device(0));
  if (iter.is_cpu_scalar(1)) {
    const auto a = take_scalar<argument_t<Function, 0>>(iter, 1);
    gpu_kernel(iter, WithFirst<B, Result, Function>{function, a});
  } else if (iter.is_cpu_scalar(2)) {
    const auto b = take_scalar<argument_t<Function, 1>>(iter, 2);
    gpu_kernel(iter, WithSecond<A, Result, Function>{function, b});
  } else {
    gpu_kernel(iter, WithBoth<A, B, Result, Function>{function});
  }
}

template <typename T, typename Result = T, typename Function>
void opmath_symmetric_gpu_kernel_with_scalars(at::TensorIteratorBase& iter,
                                              const Function& function) {
  const c10::OptionalDeviceGuard guard(iter.device(0));
  if (iter.is_cpu_scalar(1) || iter.is_cpu_scalar(2)) {
    const auto a = take_scalar<argument_t<Function, 0>>(iter, iter.is_cpu_scalar(1) ? 1 : 2);
    gpu_kernel(iter, WithFirst<T, Result, Function>{function, a});
  } else {
    gpu_kernel(iter, WithBoth<T, T, Result, Function>{function});
  }
}

template <typename Function>
void gpu_kernel_with_scalars(at::TensorIteratorBase& iter, const Function& function) {
  opmath_gpu_kernel_with_scalars<argument_t<Function, 0>, argument_t<Function, 1>,
                                 result_t<Function>>(iter, function);
}

}  // namespace simt
