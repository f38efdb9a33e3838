#include <ostream>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>

namespace c10 {

struct TensorOptions {
  /* implicit */ TensorOptions(Layout layout)  // NOLINT
      : TensorOptions(TensorOptions().layout(layout)) {}

#if !BASE_HAS("c10/core/TensorOptions.h", "is_constructible_v<Device")
  // @remove
  template <typename T, typename = std::enable_if_t<std::is_same_v<std::decay_t<T>, Device>>>
  explicit TensorOptions(T&& device);

  // Whatever makes a Device makes options, such as `kCPU` or "cuda:1".
  template <typename... Args, std::enable_if_t<std::is_constructible_v<Device, Args&&...>, int> = 0>
  /* implicit */ TensorOptions(Args&&... args)  // NOLINT
      : TensorOptions() {
    set_device(Device(std::forward<Args>(args)...));
  }

  // @after device
  template <typename... Args, std::enable_if_t<std::is_constructible_v<Device, Args&&...>, int> = 0>
  [[nodiscard]] TensorOptions device(Args&&... args) const {
    return device(std::make_optional<Device>(std::forward<Args>(args)...));
  }

  template <typename T>
  TensorOptions& dtype() {
    set_dtype(CppTypeToScalarType<T>::value);
    return *this;
  }
#endif

  // These options, with those that `other` sets in their place.
  // @after merge_memory_format
  TensorOptions merge_in(TensorOptions other) const noexcept {
    TensorOptions merged = merge_memory_format(other.memory_format_opt());
    if (other.has_device()) merged = merged.device(other.device_opt());
    if (other.has_dtype()) merged = merged.dtype(other.dtype_opt());
    if (other.has_layout()) merged = merged.layout(other.layout_opt());
    if (other.has_requires_grad()) merged = merged.requires_grad(other.requires_grad_opt());
    if (other.has_pinned_memory()) merged = merged.pinned_memory(other.pinned_memory_opt());
    return merged;
  }

  bool type_equal(const TensorOptions& other) const {
    return device().type() == other.device().type() && layout() == other.layout() && dtype() == other.dtype();
  }
};

// @keep
template <typename T>
inline TensorOptions dtype() {
  return TensorOptions(CppTypeToScalarType<T>::value);
}

inline std::ostream& operator<<(std::ostream& stream, const TensorOptions& options) {
  std::ostringstream out;
  const auto field = [&](const char* name, const auto& value, bool set) {
    out << name << '=' << std::boolalpha << value << (set ? ", " : " (default), ");
  };
  field("dtype", options.dtype(), options.has_dtype());
  field("device", options.device(), options.has_device());
  field("layout", options.layout(), options.has_layout());
  field("requires_grad", options.requires_grad(), options.has_requires_grad());
  field("pinned_memory", options.pinned_memory(), options.has_pinned_memory());
  stream << "TensorOptions(" << out.str() << "memory_format=";
  if (!options.has_memory_format()) return stream << "(nullopt))";
  return stream << *options.memory_format_opt() << ')';
}

}  // namespace c10
