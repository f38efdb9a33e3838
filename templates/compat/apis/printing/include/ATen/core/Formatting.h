#pragma once

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>

namespace compat {

// Writes doubles in columns, all in the one notation that suits their range.
class _PD_Columns {
 public:
  _PD_Columns(const double* values, int64_t count) {
    bool whole = true;
    double least = INFINITY, most = 0;
    for (const double* value = values; value != values + count; ++value) {
      if (!std::isfinite(*value)) continue;
      whole = whole && *value == std::ceil(*value);
      least = std::min(least, std::fabs(*value));
      most = std::max(most, std::fabs(*value));
    }
    const int low = Digits(least), high = Digits(most);
    if (whole && high <= 9) {
      width_ = high + 1;
    } else if (whole || high - low > 4) {
      notation_ = std::ios::scientific;
      width_ = 11 + (!whole && std::max(std::abs(low), std::abs(high)) > 99);
    } else {
      notation_ = std::ios::fixed;
      if (high > 5 || high < 0) scale_ = std::pow(10, high - 1);
      width_ = scale_ != 1 || high == 0 ? 7 : high + 6;
    }
  }

  // Rows that are longer than a line come in several blocks of columns.
  void Write(std::ostream* out, const double* values, int64_t rows, int64_t columns, int64_t line, const std::string& indent) const {
    const int64_t room = line - static_cast<int64_t>(indent.size());
    const int64_t fitting = std::max<int64_t>(room / (width_ + 1), 1);
    for (int64_t first = 0; first < columns; first += fitting) {
      const int64_t end = std::min(first + fitting, columns);
      if (fitting < columns) {
        *out << (first ? "\n" : "") << "Columns " << first + 1 << " to " << end << indent;
      }
      if (scale_ != 1) *out << Shortest(scale_) << " *\n" << indent;
      for (int64_t row = 0; row < rows; ++row) {
        for (int64_t column = first; column < end; ++column) {
          *out << Text(values[row * columns + column]) << (column + 1 < end ? ' ' : '\n');
        }
        if (row + 1 < rows) *out << indent << (scale_ != 1 && columns > 1 ? " " : "");
      }
    }
  }

  // With only the digits that it takes to read the same number back.
  static std::string Shortest(double value) {
    for (int digits = 15;; ++digits) {
      std::ostringstream out;
      out << std::setprecision(digits) << value;
      if (digits == 17 || std::strtod(out.str().c_str(), nullptr) == value) return out.str();
    }
  }

 private:
  // How many digits stand before the point.
  static int Digits(double value) {
    if (value == 0 || std::isinf(value)) return 1;
    return static_cast<int>(std::floor(std::log10(value))) + 1;
  }

  std::string Text(double value) const {
    std::ostringstream out;
    out.setf(notation_, std::ios::floatfield);
    if (notation_) out.precision(4);
    out << std::setw(width_) << value / scale_;
    return out.str();
  }

  std::ios::fmtflags notation_{};
  int width_ = 0;
  double scale_ = 1;
};

}  // namespace compat

namespace at {

inline std::ostream& print(std::ostream& stream, const Tensor& tensor, int64_t linesize) {
  if (!tensor.defined()) return stream << "[ Tensor (undefined) ]";
  const Tensor host = tensor.to(kCPU, kDouble).contiguous();
  const int64_t count = host.numel(), rank = host.dim();
  const double* values = count ? host.data_ptr<double>() : nullptr;
  const compat::_PD_Columns columns(values, count);
  std::ostringstream out;
  if (rank == 0) {
    out << compat::_PD_Columns::Shortest(*values) << '\n';
  } else if (rank <= 2 && count > 0) {
    columns.Write(&out, values, host.size(0), count / host.size(0), linesize, "");
  } else if (count > 0) {
    const int64_t area = host.size(-2) * host.size(-1);
    for (int64_t matrix = 0; matrix < count / area; ++matrix) {
      out << (matrix ? "\n(" : "(");
      // As in libtorch, the first dim counts fastest.
      int64_t start = 0;
      for (int64_t dim = 0, left = matrix; dim < rank - 2; left /= host.size(dim++)) {
        start += left % host.size(dim) * host.stride(dim);
        out << left % host.size(dim) + 1 << ',';
      }
      out << ".,.) = \n";
      compat::_PD_Columns(values + start, area).Write(&out, values + start, host.size(-2), host.size(-1), linesize, " ");
    }
  }
  out << "[ " << tensor.toString() << '{';
  for (int64_t dim = 0; dim < rank; ++dim) out << (dim ? "," : "") << host.size(dim);
  return stream << out.str() << "} ]";
}

inline std::ostream& operator<<(std::ostream& out, const Tensor& t) {
  return print(out, t, 80);
}

inline void print(const Tensor& t, int64_t linesize = 80) {
  print(std::cout, t, linesize);
}

}  // namespace at
