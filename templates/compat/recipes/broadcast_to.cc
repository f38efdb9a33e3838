// `expand`, as a function.
// `expand` 的函数形式

// == *
return self.expand(size);
