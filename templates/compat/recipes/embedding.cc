// `index_select` of the rows. The other arguments concern gradients.
// 对行调用 `index_select`；其余参数只与梯度有关

// == *
TORCH_CHECK(weight.dim() == 2, "'weight' must be 2-D");
auto sizes = indices.sizes().vec();
sizes.push_back(weight.size(1));
return compat::_PD_Reshaped(
    at::index_select(
        weight, 0, compat::_PD_Reshaped(indices, {indices.numel()})),
    sizes);
