// The dtype follows the value, and a value that it cannot hold throws.
// 未指定 dtype 时由填充值推断；填充值溢出时抛出异常

// == *
const auto type =
    options.dtype_opt().value_or(compat::_PD_Operand(fill_value).type);
return compat::_PD_FillChecked(compat::_PD_Empty(size, options.dtype(type)),
                               fill_value);
