// `hardtanh` from 0 to 6.
// 以 [0, 6] 调用 `hardtanh`

// == *
return at::hardtanh(self, 0, 6);
