#include <ostream>

namespace c10 {

// @keep
inline std::ostream& operator<<(std::ostream& out, MemoryFormat format) {
  const char* const names[] = {"Contiguous", "Preserve", "ChannelsLast", "ChannelsLast3d", "NumOptions"};
  return out << names[static_cast<int>(format)];
}

}  // namespace c10
