#include <complex>

using Z = c10::complex<float>;

template <typename T>
std::vector<T> Parts(c10::complex<T> z) {
  return {z.real(), z.imag()};
}

CASE(HasParts) {
  Z z;
  SHOW(Parts(z));
  z.real(1);
  z.imag(2);
  SHOW(Parts(z));
  SHOW(Parts(Z(3)));
  SHOW(Parts(c10::complex<double>(z)));
  SHOW(c10::is_complex<Z>::value);
}

CASE(Arithmetic) {
  const Z a(1, 2), b(4, -4);
  SHOW(Parts(a + b));
  SHOW(Parts(a - b));
  SHOW(Parts(a * b));
  SHOW(Parts(a / b));
  SHOW(Parts(-a));
  SHOW(Parts(a * 2.f));
  SHOW(Parts(1.f - a));
  Z sum = 0;
  sum += a;
  sum *= b;
  sum /= 2.f;
  SHOW(Parts(sum));
  SHOW(a == b);
  SHOW(a != 1.f);
}

CASE(Functions) {
  const Z z(3, 4);
  SHOW(std::abs(z));
  SHOW(std::norm(z));
  SHOW(std::real(z));
  SHOW(Parts(std::conj(z)));
  SHOW(Parts(std::sqrt(z)));
  SHOW(Parts(std::exp(Z())));
  SHOW(static_cast<std::complex<float>>(z).imag());
  SHOW(Parts(Z(std::complex<float>(5, 6))));
}

CASE(Prints) {
  std::ostringstream out;
  out << Z(1, -2.5);
  SHOW(out.str());
}

CASE(LivesInTensors) {
  const auto x = Seq({2}, at::kComplexFloat);
  x.data_ptr<Z>()[1] *= Z(0, 2);
  SHOW(x);
  SHOW(Parts(at::Scalar(Z(1, 2)).toComplexDouble()));
}
