// Paddle's promotion table.
// 使用 Paddle 的类型提升表

// == *
return compat::_PD_PhiDataTypeToAtenScalarType(
    phi::promoteTypes(compat::_PD_AtenScalarTypeToPhiDataType(type1),
                      compat::_PD_AtenScalarTypeToPhiDataType(type2)));
