// @swap `= _PD_Dense(view);` for `= _PD_Dense(view._PD_GetInner());`
