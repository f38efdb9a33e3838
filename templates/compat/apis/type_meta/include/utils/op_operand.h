// @swap `c10::isComplexType(type) ? at::kComplexFloat : at::kLong;`
// for `c10::isComplexType(type) ? c10::get_default_complex_dtype().toScalarType() : at::kLong;`
