#pragma once

#include <c10/macros/Macros.h>
#include <c10/util/StringUtil.h>

#include <iostream>
#include <sstream>
#include <string>

#include "paddle/common/exception.h"

namespace c10 {

// Code that catches what PD_CHECK throws also catches this.
class Error : public ::common::PD_Exception {
 public:
  Error(SourceLocation where, const std::string& message)
      : PD_Exception(message, where.file, where.line, ""), message_(message) {}
  explicit Error(const std::string& message, std::nullptr_t = nullptr)
      : Error({"", __FILE__, __LINE__}, message) {}

  const std::string& msg() const { return message_; }
  const char* what_without_backtrace() const noexcept { return msg().c_str(); }

  // The name of the built-in exception that Python gets for it.
  virtual const char* _PD_PythonName() const { return "RuntimeError"; }

 private:
  std::string message_;
};

#define _PD_DEFINE_ERROR(name, python_name)                             \
  class name : public Error {                                           \
   public:                                                              \
    using Error::Error;                                                 \
    const char* _PD_PythonName() const override { return python_name; } \
  }
_PD_DEFINE_ERROR(IndexError, "IndexError");
_PD_DEFINE_ERROR(ValueError, "ValueError");
_PD_DEFINE_ERROR(TypeError, "TypeError");
_PD_DEFINE_ERROR(NotImplementedError, "NotImplementedError");
_PD_DEFINE_ERROR(LinAlgError, "RuntimeError");
_PD_DEFINE_ERROR(OutOfMemoryError, "RuntimeError");
#undef _PD_DEFINE_ERROR

namespace detail {

// Out of line, so that a check adds little code to the function that it is in.
template <typename Kind, typename... Args>
[[noreturn]] C10_NOINLINE void _PD_Fail(SourceLocation where,
                                        const char* otherwise,
                                        const Args&... args) {
  throw Kind(where, sizeof...(Args) > 0 ? c10::str(args...) : otherwise);
}

inline void _PD_Warn(SourceLocation where, const std::string& message) {
  std::cerr << c10::str(
      "[W ", where.file, ":", where.line, "] Warning: ", message, "\n");
}

// Throws what was written to it, at the end of the statement.
class _PD_Failure {
 public:
  explicit _PD_Failure(SourceLocation where) : where_(where) {}
  [[noreturn]] ~_PD_Failure() noexcept(false) {
    throw Error(where_, stream_.str());
  }
  std::ostream& stream() { return stream_; }

 private:
  SourceLocation where_;
  std::ostringstream stream_;
};

}  // namespace detail
}  // namespace c10

#define _PD_HERE \
  (::c10::SourceLocation{__func__, __FILE__, static_cast<uint32_t>(__LINE__)})
