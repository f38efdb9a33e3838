// @last
COMPAT_PADDLE_TWIN(c10::complex<float>, phi::dtype::complex<float>)
// @last
COMPAT_PADDLE_TWIN(c10::complex<double>, phi::dtype::complex<double>)
