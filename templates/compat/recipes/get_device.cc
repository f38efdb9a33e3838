// A CPU tensor gives -1.
// CPU tensor 返回 -1

// == *
return self.is_cpu() ? -1 : self.device().index();
