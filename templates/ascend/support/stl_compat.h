// The few parts of std and thrust that PyTorch's kernels use. Neither library runs on the device.
#pragma once

namespace simt::stl {

template <typename T>
SIMT_HOST_DEVICE constexpr T&& forward(std::remove_reference_t<T>& value) {
  return static_cast<T&&>(value);
}

template <typename T>
SIMT_HOST_DEVICE constexpr std::remove_reference_t<T>&& move(T&& value) {
  return static_cast<std::remove_reference_t<T>&&>(value);
}

template <typename T>
SIMT_HOST_DEVICE constexpr const T& min(const T& a, const T& b) {
  return simt::number(b) < simt::number(a) ? b : a;
}

template <typename T>
SIMT_HOST_DEVICE constexpr const T& max(const T& a, const T& b) {
  return simt::number(a) < simt::number(b) ? b : a;
}

template <typename T>
SIMT_HOST_DEVICE constexpr const T& clamp(const T& value, const T& low, const T& high) {
  return stl::min(stl::max(value, low), high);
}

template <typename T>
SIMT_HOST_DEVICE void swap(T& a, T& b) {
  T kept = a;
  a = b;
  b = kept;
}

#define SIMT_FUNCTOR(name, Result, op)                                      \
  template <typename T>                                                     \
  struct name {                                                             \
    SIMT_HOST_DEVICE Result operator()(const T& a, const T& b) const {      \
      return simt::number(a) op simt::number(b);                            \
    }                                                                       \
  };
SIMT_FUNCTOR(plus, T, +)
SIMT_FUNCTOR(minus, T, -)
SIMT_FUNCTOR(multiplies, T, *)
SIMT_FUNCTOR(divides, T, /)
SIMT_FUNCTOR(less, bool, <)
SIMT_FUNCTOR(greater, bool, >)
SIMT_FUNCTOR(less_equal, bool, <=)
SIMT_FUNCTOR(greater_equal, bool, >=)
#undef SIMT_FUNCTOR

template <typename T>
struct negate {
  SIMT_HOST_DEVICE T operator()(const T& a) const { return -simt::number(a); }
};

template <typename T, size_t N>
struct array {
  using value_type = T;
  T items[N ? N : 1];

  SIMT_HOST_DEVICE constexpr T& operator[](size_t i) { return items[i]; }
  SIMT_HOST_DEVICE constexpr const T& operator[](size_t i) const { return items[i]; }
  SIMT_HOST_DEVICE constexpr T* data() { return items; }
  SIMT_HOST_DEVICE constexpr const T* data() const { return items; }
  SIMT_HOST_DEVICE constexpr T* begin() { return items; }
  SIMT_HOST_DEVICE constexpr const T* begin() const { return items; }
  SIMT_HOST_DEVICE constexpr T* end() { return items + N; }
  SIMT_HOST_DEVICE constexpr const T* end() const { return items + N; }
  SIMT_HOST_DEVICE static constexpr size_t size() { return N; }
};

template <typename A, typename B>
struct pair {
  A first;
  B second;

  pair() = default;
  SIMT_HOST_DEVICE constexpr pair(const A& a, const B& b) : first(a), second(b) {}
  template <typename C, typename D>
  SIMT_HOST_DEVICE constexpr pair(const pair<C, D>& other)
      : first(other.first), second(other.second) {}
};

template <typename A, typename B>
SIMT_HOST_DEVICE constexpr pair<A, B> make_pair(A a, B b) {
  return {a, b};
}

template <typename... T>
struct tuple {};

template <typename First, typename... Rest>
struct tuple<First, Rest...> {
  static constexpr int size = 1 + sizeof...(Rest);
  First first;
  tuple<Rest...> rest;

  tuple() = default;
  SIMT_HOST_DEVICE constexpr tuple(const First& head, const Rest&... tail)
      : first(head), rest(tail...) {}
  template <typename... Other, typename = std::enable_if_t<sizeof...(Other) == size>>
  SIMT_HOST_DEVICE constexpr tuple(const tuple<Other...>& other)
      : first(other.first), rest(other.rest) {}
};

template <size_t I, typename Tuple>
SIMT_HOST_DEVICE constexpr auto& get(Tuple&& values) {
  if constexpr (I == 0) {
    return values.first;
  } else {
    return get<I - 1>(values.rest);
  }
}

template <typename... T>
SIMT_HOST_DEVICE constexpr tuple<T...> make_tuple(T... values) {
  return {values...};
}

// `tie(a, b) = pair` assigns both.
template <typename A, typename B>
struct tied {
  A& first;
  B& second;

  template <typename C, typename D>
  SIMT_HOST_DEVICE void operator=(const pair<C, D>& values) const {
    first = values.first;
    second = values.second;
  }
};

template <typename A, typename B>
SIMT_HOST_DEVICE constexpr tied<A, B> tie(A& first, B& second) {
  return {first, second};
}

// The values are taken from std at compile time.
template <typename T>
struct numeric_limits : std::numeric_limits<T> {
#define SIMT_LIMIT(name)                                      \
  static constexpr T name##_ = std::numeric_limits<T>::name(); \
  SIMT_HOST_DEVICE static constexpr T name() { return name##_; }
#define SIMT_LIMITS \
  SIMT_LIMIT(min)   \
  SIMT_LIMIT(max)   \
  SIMT_LIMIT(lowest) SIMT_LIMIT(epsilon) SIMT_LIMIT(infinity) SIMT_LIMIT(quiet_NaN)
  SIMT_LIMITS
#undef SIMT_LIMIT
};

template <typename Torch>
struct numeric_limits<Narrow<Torch>> : std::numeric_limits<Torch> {
#define SIMT_LIMIT(name)                                                \
  static constexpr auto name##_ = std::numeric_limits<Torch>::name().x; \
  SIMT_HOST_DEVICE static constexpr Narrow<Torch> name() { return {name##_, {}}; }
  SIMT_LIMITS
#undef SIMT_LIMIT
#undef SIMT_LIMITS
};

}  // namespace simt::stl

// These make `auto [a, b] = tuple` work.
template <typename... T>
struct std::tuple_size<simt::stl::tuple<T...>> : std::tuple_size<std::tuple<T...>> {};
template <size_t I, typename... T>
struct std::tuple_element<I, simt::stl::tuple<T...>> : std::tuple_element<I, std::tuple<T...>> {};

template <typename Torch>
struct std::numeric_limits<simt::Narrow<Torch>> : simt::stl::numeric_limits<simt::Narrow<Torch>> {};
