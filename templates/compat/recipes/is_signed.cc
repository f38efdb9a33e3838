// Asks the dtype.
// 根据 dtype 判断

// == *
const auto type = self.scalar_type();
return type != at::kBool && type != at::kByte && type != at::kUInt16 &&
       type != at::kUInt32 && type != at::kUInt64;
