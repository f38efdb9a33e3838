#if !BASE_HAS("c10/core/Storage.h")
#pragma once

#include <c10/core/Device.h>

#include <memory>
#include <utility>

#include "paddle/phi/core/allocator.h"

namespace c10 {

// A handle on the memory that a tensor and its views share.
struct Storage {
  // Unlike libtorch's DataPtr, it owns nothing.
  struct Pointer {
    void* get() const { return address; }
    void* mutable_get() const { return address; }
    void* address;
  };

  Storage() = default;
  explicit Storage(std::shared_ptr<phi::Allocation> memory) : memory_(std::move(memory)) {}

  explicit operator bool() const { return memory_ != nullptr; }
  size_t nbytes() const { return memory_ ? memory_->size() : 0; }
  const void* data() const { return mutable_data(); }
  void* mutable_data() const { return memory_ ? memory_->ptr() : nullptr; }
  Pointer data_ptr() const { return {mutable_data()}; }

  Device device() const {
    TORCH_CHECK(memory_ != nullptr, "this storage has no memory");
    return memory_->place();
  }
  DeviceType device_type() const { return device().type(); }

  // Only memory from one of Paddle's allocators can grow.
  bool resizable() const {
    return std::get_deleter<phi::Allocator::DeleterType>(memory_) != nullptr;
  }

  bool is_alias_of(const Storage& other) const {
    return memory_ && memory_ == other.memory_;
  }

  std::shared_ptr<phi::Allocation> allocation() const { return memory_; }
  void set_data_ptr_noswap(std::shared_ptr<phi::Allocation> memory) {
    memory_ = std::move(memory);
  }

 private:
  std::shared_ptr<phi::Allocation> memory_;
};

}  // namespace c10

namespace at {
using c10::Storage;
}  // namespace at
#endif
