// @swap `// The kernel lacks these two.` for `// The kernel lacks these three.`
// @swap `type == at::kUInt32 ? at::kInt` for `type == at::kUInt32 ? at::kInt : type == at::kUInt64 ? at::kLong`
