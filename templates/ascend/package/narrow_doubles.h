// An approved downgrade: math on integers is done in float, where CUDA does it in double.
#pragma once

template <typename Integer>
struct simt::Widened<Integer, void> {
  using type = float;
};
