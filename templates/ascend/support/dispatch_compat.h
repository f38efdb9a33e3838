// AT_DISPATCH for the dtypes that the device has, and the error for those that it lacks.
#pragma once

namespace simt {

inline bool is_excluded(c10::ScalarType type) {
  return type == at::kDouble || c10::isComplexType(type);
}

[[noreturn]] inline void exclude(const char* what) {
  TORCH_CHECK_NOT_IMPLEMENTED(
      false, what, ": double and complex are not ported, because Ascend C SIMT has neither. ",
      "Cast to float32, or run this on the CPU.");
}

[[noreturn]] inline void refuse(const char* name, c10::ScalarType type) {
  if (is_excluded(type)) exclude(name);
  TORCH_CHECK_NOT_IMPLEMENTED(false, '"', name, "\" not implemented for '", type, "'");
}

// A tensor on the CPU is a scalar, which the host converts.
inline void admit(const at::Tensor& tensor) {
  if (tensor.defined() && !tensor.is_cpu() && is_excluded(tensor.scalar_type())) {
    exclude(c10::toString(tensor.scalar_type()));
  }
}

template <typename T>
void admit(const T& value) {
  if constexpr (std::is_same_v<T, std::optional<at::Tensor>>) {
    if (value) admit(*value);
  } else if constexpr (std::is_same_v<T, at::ITensorListRef> || std::is_same_v<T, at::TensorList>) {
    for (const at::Tensor& tensor : value) admit(tensor);
  }
}

// What the dispatcher calls. The check also covers paths that dispatch on no dtype.
template <auto Function>
struct Entry;

template <typename Result, typename... Arguments, Result (*Function)(Arguments...)>
struct Entry<Function> {
  static Result call(Arguments... arguments) {
    (admit(arguments), ...);
    return Function(std::forward<Arguments>(arguments)...);
  }
};

// For a source that writes its outputs as if they were dense: it gets an empty one to resize.
template <typename Argument>
struct Dense {
  explicit Dense(const Argument&) {}
  void write_back() {}
};

template <>
struct Dense<at::Tensor&> {
  at::Tensor& handle;
  const at::Tensor given;

  explicit Dense(at::Tensor& out) : handle(out), given(out) {
    if (!out.is_contiguous()) handle = at::empty({0}, out.options());
  }
  ~Dense() { handle = given; }
  void write_back() {
    if (!handle.is_same(given)) given.resize_(handle.sizes()).copy_(handle);
  }
};

template <auto Function>
struct DenseEntry;

template <typename Result, typename... Arguments, Result (*Function)(Arguments...)>
struct DenseEntry<Function> {
  static Result call(Arguments... arguments) {
    return [&](Dense<Arguments>&&... dense) -> Result {
      Result result = Entry<Function>::call(arguments...);
      (dense.write_back(), ...);
      return result;
    }(Dense<Arguments>(arguments)...);
  }
};

}  // namespace simt

// SIMT_DISPATCH(dtype, "name", (kFloat, kHalf), [&] { ... scalar_t ... })
#define SIMT_DISPATCH(type, name, types, ...) \
  SIMT_SWITCH(type, name, SIMT_CASES(types, __VA_ARGS__))

#define SIMT_SWITCH(type, name, ...)               \
  [&] {                                            \
    const c10::ScalarType simt_type = type;        \
    constexpr const char* at_dispatch_name = name; \
    switch (simt_type) {                           \
      __VA_ARGS__                                  \
      default:                                     \
        simt::refuse(at_dispatch_name, simt_type); \
    }                                              \
  }()

#define SIMT_CASE(body, type)                                    \
  case c10::type: {                                              \
    using scalar_t [[maybe_unused]] = simt::device_t<c10::type>; \
    return body();                                               \
  }

#define SIMT_CASES(types, ...) SIMT_EACH((__VA_ARGS__), SIMT_BARE types)
#define SIMT_BARE(...) __VA_ARGS__
#define SIMT_EACH(body, ...) SIMT_COUNTED(SIMT_COUNT(__VA_ARGS__))(body, __VA_ARGS__)
#define SIMT_COUNTED(count) SIMT_PASTED(count)
#define SIMT_PASTED(count) SIMT_CASES_##count
#define SIMT_COUNT(...)                                                                          \
  SIMT_LAST(__VA_ARGS__, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, \
            5, 4, 3, 2, 1)
#define SIMT_LAST(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, ...) y
#define SIMT_CASES_1(body, type) SIMT_CASE(body, type)
#define SIMT_CASES_2(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_1(body, __VA_ARGS__)
#define SIMT_CASES_3(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_2(body, __VA_ARGS__)
#define SIMT_CASES_4(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_3(body, __VA_ARGS__)
#define SIMT_CASES_5(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_4(body, __VA_ARGS__)
#define SIMT_CASES_6(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_5(body, __VA_ARGS__)
#define SIMT_CASES_7(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_6(body, __VA_ARGS__)
#define SIMT_CASES_8(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_7(body, __VA_ARGS__)
#define SIMT_CASES_9(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_8(body, __VA_ARGS__)
#define SIMT_CASES_10(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_9(body, __VA_ARGS__)
#define SIMT_CASES_11(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_10(body, __VA_ARGS__)
#define SIMT_CASES_12(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_11(body, __VA_ARGS__)
#define SIMT_CASES_13(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_12(body, __VA_ARGS__)
#define SIMT_CASES_14(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_13(body, __VA_ARGS__)
#define SIMT_CASES_15(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_14(body, __VA_ARGS__)
#define SIMT_CASES_16(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_15(body, __VA_ARGS__)
#define SIMT_CASES_17(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_16(body, __VA_ARGS__)
#define SIMT_CASES_18(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_17(body, __VA_ARGS__)
#define SIMT_CASES_19(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_18(body, __VA_ARGS__)
#define SIMT_CASES_20(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_19(body, __VA_ARGS__)
#define SIMT_CASES_21(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_20(body, __VA_ARGS__)
#define SIMT_CASES_22(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_21(body, __VA_ARGS__)
#define SIMT_CASES_23(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_22(body, __VA_ARGS__)
#define SIMT_CASES_24(body, type, ...) SIMT_CASE(body, type) SIMT_CASES_23(body, __VA_ARGS__)
