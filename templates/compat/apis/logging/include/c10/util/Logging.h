#pragma once

#include <c10/util/Exception.h>

#include <iostream>
#include <map>
#include <set>
#include <utility>
#include <vector>

#define CAFFE_ENFORCE(...) AT_ASSERT(__VA_ARGS__)
#define CAFFE_THROW(...) AT_ERROR(__VA_ARGS__)

// Paddle's own build has glog, and its wheel does not.
#if __has_include("paddle/fluid/eager/utils.h")
#include "glog/logging.h"
#elif !defined(LOG)
namespace c10::detail {

// Ends the line at the end of the statement.
struct _PD_LogLine {
  ~_PD_LogLine() { std::cerr << std::endl; }
  std::ostream& stream() const { return std::cerr; }
};

}  // namespace c10::detail

// As in PyTorch, only warnings and errors are printed.
#define _PD_LOG_INFO while (false) std::cerr
#define _PD_LOG_WARNING ::c10::detail::_PD_LogLine().stream() << "[W] "
#define _PD_LOG_ERROR ::c10::detail::_PD_LogLine().stream() << "[E] "
#define _PD_LOG_FATAL ::c10::detail::_PD_Failure(_PD_HERE).stream()

#define LOG(severity) _PD_LOG_##severity
#define LOG_IF(severity, condition) \
  for (bool _pd_logs = (condition); _pd_logs; _pd_logs = false) _PD_LOG_##severity
#define DLOG(severity) _PD_IF_DEBUG _PD_LOG_##severity
#define VLOG(level) _PD_LOG_INFO
#undef CHECK
#define CHECK(condition) \
  while (!(condition)) _PD_LOG_FATAL << "CHECK failed : " #condition " "
#define DCHECK(condition) _PD_IF_DEBUG CHECK(condition)
#endif

// PyTorch puts these in `std` too, since they are not found anywhere else.
namespace std {

template <typename First, typename Second>
inline ostream& operator<<(ostream& out, const pair<First, Second>& both);

#define _PD_PRINT_CONTAINER(container)                                        \
  template <typename... Types>                                                \
  inline ostream& operator<<(ostream& out, const container<Types...>& items) { \
    const char* gap = "";                                                     \
    for (const auto& item : items) out << std::exchange(gap, " ") << item;    \
    return out;                                                               \
  }
_PD_PRINT_CONTAINER(vector)
_PD_PRINT_CONTAINER(map)
_PD_PRINT_CONTAINER(set)
#undef _PD_PRINT_CONTAINER

template <typename First, typename Second>
inline ostream& operator<<(ostream& out, const pair<First, Second>& both) {
  return out << '(' << both.first << ", " << both.second << ')';
}

}  // namespace std
