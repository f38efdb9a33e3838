#include <iostream>

namespace at {
class TensorBase {
 public:
  // @keep
  // @after toString
  void print() const {
    if (defined()) {
      std::cerr << '[' << toString() << ' ' << sizes() << "]\n";
    } else {
      std::cerr << "[UndefinedTensor]\n";
    }
  }
};
}  // namespace at
