#include <vector>

CASE(SharesTheMemory) {
  std::vector<int> memory = {1, 2, 3, 4};
  const auto x = at::from_blob(memory.data(), {2, 2}, at::kInt);
  memory[3] = 9;
  SHOW(x);
  SHOW(x.data_ptr() == memory.data());
  SHOW(at::from_blob(memory.data(), {}, at::kInt));
}

CASE(Empty) {
  SHOW(at::from_blob(nullptr, {0}));
  SHOW(at::from_blob(nullptr, {2, 0, 3}, at::kLong));
}

CASE(StridesAndOffset) {
  float memory[] = {0, 1, 2, 3, 4, 5, 6, 7};
  SHOW(at::from_blob(memory, {3, 2}, {1, 3}));
  SHOW(at::from_blob(memory, {2, 2}, {0, 2}));
  SHOW(at::from_blob(memory, {2}, {3}, /*storage_offset=*/2, [](void*) {}));
}

CASE(CanBeTheFirstTensor) {
  float memory[] = {0, 1, 2, 3};
  SHOW(at::from_blob(memory, {2}, {2}).contiguous());
}

CASE(BadSizes) {
  float memory[4] = {};
  TRY(at::from_blob(memory, {-1}));
}

CASE(DeleterRunsOnceAtTheEnd) {
  float memory[4] = {};
  std::vector<int> calls;
  at::Tensor handle;
  {
    const auto first = at::from_blob(memory, {4}, [&](void* given) { calls.push_back(given == memory); });
    const auto second = at::from_blob(memory, {2}, {2}, [&](void*) { calls.push_back(2); });
    handle = first;
  }
  SHOW(calls);
  handle = at::Tensor();
  SHOW(calls);
}

CASE(ShrinksButCannotGrow) {
  float memory[] = {1, 2, 3};
  const auto x = at::from_blob(memory, {3});
  TRY(x.resize_({2}));
  SHOW(x);
  TRY(x.resize_({3}));
  TRY(x.resize_({4}));
}

CASE(ForBlobTakesOneArgumentAtATime) {
  int64_t memory[] = {1, 2, 3, 4, 5};
  const int64_t strides[] = {1, 2};
  int calls = 0;
  SHOW(at::for_blob(memory, {2}).options(at::kLong).deleter([&](void*) { ++calls; }).make_tensor());
  SHOW(at::for_blob(memory, {2, 2}).strides(at::IntArrayRef(strides, 2)).storage_offset(1).options(at::kLong).target_device(at::Device(at::kCPU)).make_tensor());
  SHOW(at::for_blob(memory, {1}).options(at::kLong).context(&calls, [](void* count) { *static_cast<int*>(count) += 10; }).make_tensor());
  SHOW(calls);
}
