// Advanced indexing: indices broadcast and wrap, and masks pick their true elements.
// 高级索引：索引可广播、可为负；mask 选取为真的元素

// == *
return compat::_PD_Selection(self, {indices.begin(), indices.end()}).read();
