#include <c10/core/DispatchKey.h>

CASE(KeysDiffer) {
  SHOW(c10::DispatchKey::CPU == c10::DispatchKey::CUDA);
  SHOW(at::DispatchKey::Autograd == c10::DispatchKey::CompositeImplicitAutograd);
  SHOW(c10::DispatchKey::Meta != c10::DispatchKey::Undefined);
}
