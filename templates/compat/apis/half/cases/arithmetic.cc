#include <cmath>
#include <limits>

// A number, after the size of its type.
template <typename T>
std::string Typed(T value) {
  return std::to_string(sizeof(T)) + ':' + std::to_string(static_cast<double>(value));
}

template <typename T>
std::vector<std::string> Mixed() {
  const T a = 1.7, b = 3;
  return {Typed(a + b), Typed(a - b), Typed(a * b), Typed(a / b), Typed(-a), Typed(a + 0.1f), Typed(0.1f - a), Typed(a * 0.1), Typed(1.0 / a), Typed(a + 2049), Typed(2 * a), Typed(a / int64_t{3})};
}

template <typename T>
std::vector<std::string> InPlace() {
  T a = 0;
  float sum = 0.1f;
  a += 1.1;
  a *= 3;
  a -= T(0.5f);
  a /= 2.f;
  sum += a;
  const int whole = a;
  return {Typed(a), Typed(sum), Typed(whole)};
}

template <typename T>
std::vector<int> Compared() {
  const T a = 1.5f, b = 2, nan = std::nanf("");
  return {a < b, a == b, a != 1.5, a >= 1, 0 < a, 2.f <= b, nan == nan, std::isnan(nan), std::isinf(a), !a, std::abs(a - b) < 0.75};
}

template <typename T>
std::vector<int> Limits() {
  using L = std::numeric_limits<T>;
  constexpr T most = L::max();
  return {most.x, L::min().x, L::lowest().x, L::epsilon().x, L::round_error().x, L::infinity().x, L::denorm_min().x, std::isnan(L::quiet_NaN()), L::digits, L::is_signed, L::has_infinity};
}

CASE(MixesWithNumbers) {
  SHOW(Mixed<at::Half>());
  SHOW(Mixed<at::BFloat16>());
}

CASE(ChangesInPlace) {
  SHOW(InPlace<at::Half>());
  SHOW(InPlace<at::BFloat16>());
}

CASE(Compares) {
  SHOW(Compared<at::Half>());
  SHOW(Compared<at::BFloat16>());
}

CASE(HasLimits) {
  SHOW(Limits<at::Half>());
  SHOW(Limits<at::BFloat16>());
}

CASE(Rounds) {
  for (const float value : {2e-24f, -1e-9f, 3e-8f, 6.1e-5f, 0.1f, 2049.f, 2051.f, 65519.f, 65520.f, 1e30f}) {
    SHOW(at::Half(value).x);
    SHOW(at::BFloat16(value).x);
  }
  SHOW(static_cast<float>(at::Half(0x3C00, at::Half::from_bits())));
}

CASE(GoesIntoFunctionsOfFloats) {
  const at::Half x = 4;
  SHOW(std::sqrt(x) == 2);
  SHOW(std::floor(std::exp(x)) == 54);
  SHOW(Typed(std::max<at::Half>(x, 5)));
  SHOW(Typed(static_cast<at::BFloat16>(x)));
  SHOW(std::isfinite(x));
}

CASE(LivesInTensors) {
  const auto x = Seq({3}, at::kHalf);
  x.data_ptr<at::Half>()[1] += 0.5;
  SHOW(x);
  SHOW(at::full({1}, at::BFloat16(2.5), at::kFloat));
}
