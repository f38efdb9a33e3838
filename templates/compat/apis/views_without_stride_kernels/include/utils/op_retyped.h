// @swap `return view._PD_GetInner();` for `return view.TensorBase::_PD_GetInner();`
