#pragma once

#include <cstdint>
#include <optional>
#include <ostream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace c10 {

struct SourceLocation {
  const char* function;
  const char* file;
  uint32_t line;
};

namespace detail {

template <typename T>
inline void _PD_Print(std::ostream* stream, const T& value) {
  *stream << value;
}

template <typename T>
inline void _PD_Print(std::ostream* stream, const std::optional<T>& value) {
  if (value) return _PD_Print(stream, *value);
  *stream << "std::nullopt";
}

template <typename T>
inline void _PD_Print(std::ostream* stream, const std::vector<T>& values) {
  for (size_t i = 0; i < values.size(); ++i) {
    *stream << (i > 0 ? " " : "");
    _PD_Print<T>(stream, values[i]);
  }
}

}  // namespace detail

template <typename... Args>
inline std::string str(const Args&... args) {
  std::ostringstream stream;
  (detail::_PD_Print(&stream, args), ...);
  return stream.str();
}

template <typename Container>
inline std::string Join(const std::string& delimiter, const Container& items) {
  std::string text;
  bool first = true;
  for (const auto& item : items) {
    text += first ? c10::str(item) : c10::str(delimiter, item);
    first = false;
  }
  return text;
}

}  // namespace c10
