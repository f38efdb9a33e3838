// What `tensor[indices]` picks. An absent index is `:`, and a mask stands for
// the places of its true elements.
class _PD_Selection {
 public:
  using Indices = std::vector<std::optional<at::Tensor>>;

  _PD_Selection(const at::Tensor& tensor,
                const Indices& indices,
                bool wraps = true)
      : tensor_(tensor), wraps_(wraps) {
    int dim = 0;
    for (const auto& index : indices) {
      for (const auto& each :
           index && index->defined() ? unmasked(*index, dim) : Indices(1)) {
        TORCH_CHECK(dim < tensor.dim(),
                    "too many indices for tensor of dimension ",
                    tensor.dim());
        if (each) {
          picked_ = _PD_BroadcastSizes(picked_, each->sizes());
          dims_.push_back(dim);
          indices_.push_back(*each);
        }
        ++dim;
      }
    }
    TORCH_CHECK(!dims_.empty(), "at least one index must be provided");
    // Indexed dims that are neighbours stay where they are; others go to the
    // front.
    const int before =
        dims_.back() - dims_.front() + 1 == static_cast<int>(dims_.size())
            ? dims_.front()
            : 0;
    for (dim = 0; dim < tensor.dim(); ++dim) {
      const bool indexed = std::count(dims_.begin(), dims_.end(), dim) > 0;
      (indexed ? span_ : dim < before ? outer_ : inner_) *= tensor.size(dim);
      if (indexed) continue;
      order_.push_back(dim);
      sizes_.push_back(tensor.size(dim));
    }
    order_.insert(order_.begin() + before, dims_.begin(), dims_.end());
    sizes_.insert(sizes_.begin() + before, picked_.begin(), picked_.end());
    count_ = c10::multiply_integers(picked_);
    TORCH_CHECK(span_ > 0 || count_ == 0,
                "index is out of bounds for dimension with size 0");
  }

  // A vector of indices into one dim.
  _PD_Selection(const at::Tensor& tensor,
                int64_t dim,
                const at::Tensor& index,
                bool wraps = false)
      : _PD_Selection(_PD_Indexable(tensor), along(dim, index), wraps) {}

  at::IntArrayRef sizes() const { return sizes_; }

  at::Tensor read() const {
    if (outer_ * count_ * inner_ == 0)
      return _PD_Empty(sizes_, tensor_.options());
    const auto taken = paddle::experimental::gather(
        _PD_Bits(blocks()), positions(), /*axis=*/1);
    return _PD_Reshaped(_PD_Retyped(taken, tensor_.scalar_type()), sizes_);
  }

  // `values` are broadcast. Where an index repeats, the last one wins or all
  // add up.
  void write(const at::Tensor& values, bool accumulate = false) const {
    namespace api = paddle::experimental;
    const auto type = tensor_.scalar_type();
    at::Tensor whole = _PD_Expand(values, sizes_);
    if (whole.numel() == 0) return;
    if (values.scalar_type() != type || values.is_cpu() != tensor_.is_cpu())
      whole = _PD_Copy(_PD_Empty(sizes_, tensor_.options()), values);
    const _PD_Compute compute({"put_along_axis"}, type, {tensor_});
    const auto input = [&](const paddle::Tensor& x) {
      return accumulate ? compute.rounded(x) : _PD_Bits(x);
    };
    const std::vector<int64_t> shape = {outer_, count_, inner_};
    const auto given = input(_PD_Reshaped(whole, shape));
    // This is the tensor's own memory, unless it had to be packed or widened.
    auto all = input(blocks());
    if (!accumulate && outer_ == 1 && _PD_HasKernel("scatter", all)) {
      auto rows = _PD_Reshaped(all, {span_, inner_});
      api::scatter_(rows, positions(), _PD_Reshaped(given, {count_, inner_}));
    } else {
      const auto places =
          _PD_Reshaped(_PD_View(positions(), shape, {0, 1, 0}), shape);
      api::put_along_axis_(
          all, places, given, /*axis=*/1, accumulate ? "add" : "assign");
    }
    if (all.data() == tensor_.data_ptr()) return;
    const at::Tensor target = _PD_Permute(tensor_, order_);
    _PD_Copy(target,
             _PD_Reshaped(accumulate ? all : _PD_Retyped(all, type),
                          target.sizes()));
  }

 private:
  static Indices along(int64_t dim, const at::Tensor& index) {
    TORCH_CHECK(index.dim() <= 1, "Index is supposed to be a vector");
    Indices indices(dim);
    indices.push_back(_PD_Indexable(index));
    return indices;
  }

  Indices unmasked(const at::Tensor& index, int dim) const {
    if (index.scalar_type() != at::kBool && index.scalar_type() != at::kByte) {
      _PD_CheckIndexType(index);
      return {index};
    }
    TORCH_CHECK(dim + index.dim() <= tensor_.dim() &&
                    index.sizes() == tensor_.sizes().slice(dim, index.dim()),
                "The shape of the mask ",
                index.sizes(),
                " does not match the shape of the indexed tensor ",
                tensor_.sizes(),
                " at index ",
                dim);
    const at::Tensor places = _PD_Nonzero(index);
    Indices columns;
    for (int64_t column = 0; column < index.dim(); ++column) {
      columns.push_back(
          _PD_View(places, {places.size(0)}, {places.stride(0)}, column));
    }
    return columns;
  }

  // The tensor as {outer, indexed, inner}.
  paddle::Tensor blocks() const {
    return _PD_Reshaped(_PD_Permute(tensor_, order_), {outer_, span_, inner_});
  }

  // The picked places in the middle dim of blocks().
  paddle::Tensor positions() const {
    namespace api = paddle::experimental;
    paddle::Tensor flat;
    for (size_t i = 0; i < dims_.size(); ++i) {
      const int64_t size = tensor_.size(dims_[i]);
      const at::Tensor index = indices_[i].numel() == count_
                                   ? indices_[i]
                                   : _PD_Expand(indices_[i], picked_);
      const auto own =
          _PD_CheckedIndex(_PD_Reshaped(index, {count_}), size, wraps_);
      flat = i == 0 ? own : api::add(api::scale(flat, size), own);
    }
    return flat;
  }

  at::Tensor tensor_;
  bool wraps_;
  std::vector<at::Tensor> indices_;
  std::vector<int> dims_, order_;
  std::vector<int64_t> picked_, sizes_;
  int64_t outer_ = 1, span_ = 1, inner_ = 1, count_ = 1;
};
