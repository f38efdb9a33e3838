// Indexes the elements in row-major order.
// 按行优先顺序对展平后的元素取值

// == *
compat::_PD_CheckIndexType(index, /*takes_int=*/false);
return compat::_PD_Selection(compat::_PD_Reshaped(self, {self.numel()}),
                             {index})
    .read();
