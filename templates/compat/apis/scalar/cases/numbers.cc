#include <limits>
#include <vector>

CASE(FromEveryInteger) {
  SHOW(at::Scalar().toLong());
  SHOW(at::Scalar(int8_t{-3}).toLong());
  SHOW(at::Scalar(uint8_t{200}).toLong());
  SHOW(at::Scalar(int16_t{-300}).toLong());
  SHOW(at::Scalar('a').toLong());
  SHOW(at::Scalar(5LL << 40).toLong());
  SHOW(at::Scalar(4000000000u).toLong());
  SHOW(at::Scalar(size_t{7}).toLong());
  SHOW(at::Scalar(UINT64_MAX).toUInt64());
}

CASE(Kinds) {
  const at::Scalar all[] = {true, 1, -1, size_t{1}, UINT64_MAX, 1.5f, 1.5, at::Half(2.f), at::BFloat16(2.f), c10::complex<float>(1, 2)};
  for (const at::Scalar& each : all) {
    SHOW(each.type());
    SHOW(each.isBoolean());
    SHOW(each.isIntegral(false));
    SHOW(each.isIntegral(true));
    SHOW(each.isUnsigned());
    SHOW(each.isFloatingPoint());
    SHOW(each.isComplex());
    SHOW(each.isSymbolic());
  }
}

CASE(Prints) {
  for (const auto& each : std::vector<at::Scalar>{true, 7, -7, 1.5f}) SHOW(c10::toString(each));
}

CASE(IntegersThatDoNotFit) {
  const int64_t all[] = {127, 128, -128, -129, 255, 256, -255, -256, 70000, int64_t{1} << 31, -(int64_t{1} << 31), INT64_MIN};
  for (const at::Scalar each : all) {
    SHOW(+each.toChar());
    SHOW(+each.toByte());
    SHOW(each.toShort());
    SHOW(each.toUInt16());
    SHOW(each.to<int>());
    SHOW(each.toUInt32());
    SHOW(each.toLong());
    SHOW(each.toUInt64());
    SHOW(static_cast<float>(each.toHalf()));
  }
  SHOW(at::Scalar(UINT64_MAX).toLong());
  SHOW(at::Scalar(UINT64_MAX).toFloat());
}

CASE(FloatsThatDoNotFit) {
  const double infinity = std::numeric_limits<double>::infinity();
  for (const at::Scalar each : {2.9, -0.5, 255.5, 65505.0, 3e9, 1e19, 1e300, -infinity, std::nan("")}) {
    SHOW(each.toBool());
    SHOW(+each.toByte());
    SHOW(each.toInt());
    SHOW(each.to<int64_t>());
    SHOW(static_cast<float>(each.toHalf()));
    SHOW(static_cast<float>(each.toBFloat16()));
    SHOW(each.to<float>());
    SHOW(each.toDouble());
  }
}

CASE(Complex) {
  const at::Scalar z = c10::complex<double>(0, 2), real = c10::complex<double>(3, 0);
  SHOW(z.toDouble());
  SHOW(z.to<double>());
  SHOW(real.to<double>());
  SHOW(c10::toString(z.log()));
  SHOW(at::Scalar(2).log().toDouble());
  SHOW(z.toLong());
  SHOW(z.toBool());
  SHOW(real.toInt());
  SHOW(z.toComplexFloat() == c10::complex<float>(0, 2));
  SHOW(at::Scalar(4).toComplexDouble() == c10::complex<double>(4, 0));
  TRY(at::Scalar(1e300).toComplexFloat());
  SHOW(c10::toString(z.conj()));
  SHOW(c10::toString(at::Scalar(2).conj()));
}

CASE(Negation) {
  SHOW((-at::Scalar(3u)).toLong());
  SHOW((-at::Scalar(2.5f)).toDouble());
  SHOW(c10::toString(-at::Scalar(c10::complex<float>(1, 2))));
  TRY(-at::Scalar(true));
}

CASE(Equality) {
  SHOW(at::Scalar(2).equal(2));
  SHOW(at::Scalar(2).equal(2.0));
  SHOW(at::Scalar(2.5).equal(2));
  SHOW(at::Scalar(true).equal(1));
  SHOW(at::Scalar(true).equal(true));
  SHOW(at::Scalar(-1).equal(UINT64_MAX));
  SHOW(at::Scalar(INT64_MAX).equal(INT64_MAX - 1));
}

CASE(GoesIntoOps) {
  SHOW(at::full({2}, 5LL, at::kLong));
  SHOW(at::full({2}, size_t{3}, at::kInt));
  SHOW(at::full({2}, at::Half(1.5f), at::kFloat));
}
