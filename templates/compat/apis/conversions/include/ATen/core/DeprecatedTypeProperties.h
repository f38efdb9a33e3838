#pragma once

#include <c10/core/TensorOptions.h>

#include <ostream>
#include <string>

namespace at {

// What `Tensor::type()` gives: a kind of device, a layout and a dtype.
class DeprecatedTypeProperties {
 public:
  DeprecatedTypeProperties(DeviceType device, Layout layout, ScalarType type)
      : device_(device), layout_(layout), type_(type) {}

  DeviceType device_type() const { return device_; }
  Layout layout() const { return layout_; }
  ScalarType scalarType() const { return type_; }
  caffe2::TypeMeta typeMeta() const { return scalarTypeToTypeMeta(type_); }
  bool is_cuda() const { return device_ == kCUDA; }
  bool is_sparse() const { return layout_ == kSparse; }

  TensorOptions options(DeviceIndex device_index = -1) const {
    return TensorOptions(type_).device(device_, device_index).layout(layout_);
  }
  operator TensorOptions() const { return options(); }

  bool operator==(const DeprecatedTypeProperties& other) const {
    return options().type_equal(other.options());
  }
  bool operator!=(const DeprecatedTypeProperties& other) const {
    return !(*this == other);
  }

  std::string toString() const {
    if (type_ == ScalarType::Undefined) return "UndefinedType";
    return (is_sparse() ? "Sparse" : "") + DeviceTypeName(device_) + c10::toString(type_) + "Type";
  }

  friend std::ostream& operator<<(std::ostream& out, const DeprecatedTypeProperties& type) {
    return out << type.toString();
  }

 private:
  DeviceType device_;
  Layout layout_;
  ScalarType type_;
};

}  // namespace at
