"""Valid arguments for ops whose arguments must fit each other.

A schema alone would give `gather` or `view` nothing but errors. A scheme says what it knows, and
the rest is drawn by type. libtorch decides what is valid, so a scheme may well be wrong at times.
"""

import math
from collections.abc import Callable

from runners.compat.verify.draws import MAX_RANK
from runners.compat.verify.site import Site
from runners.compat.verify.values import FLOATING, DType, Tensor, Value

Arguments = dict[str, Value]
Scheme = Callable[[Site], Arguments]
_SCHEMES: dict[str, Scheme] = {}


def scheme_for(op: str) -> Scheme:
    """`narrow_copy` and `unsafe_split` have the schemes of `narrow` and `split`."""
    plain = op.removeprefix("unsafe_").removeprefix("linalg_").removesuffix("_copy")
    return _SCHEMES.get(op) or _SCHEMES.get(plain) or (lambda site: {})


def _scheme(*ops: str) -> Callable[[Scheme], Scheme]:
    def register(scheme: Scheme) -> Scheme:
        _SCHEMES.update(dict.fromkeys(ops, scheme))
        return scheme

    return register


@_scheme("view", "reshape", "view_as", "reshape_as")
def _reshape(site: Site) -> Arguments:
    sizes = site.regrouped(site.sizes)
    inferred = site.inferred(sizes)
    return {"size": inferred, "shape": inferred, "other": site.like(sizes)}


@_scheme("expand", "broadcast_to", "expand_as")
def _expand(site: Site) -> Arguments:
    front = site.draws.shape(site.number(0, min(2, MAX_RANK - len(site.sizes))))
    rest = tuple(site.number(0, 3) if size == 1 else size for size in site.sizes)
    return {"size": front + site.inferred(rest), "other": site.like(front + rest)}


@_scheme("flatten")
def _flatten(site: Site) -> Arguments:
    rank = max(len(site.sizes), 1)
    return {"start_dim": site.dim, "end_dim": site.number(site.dim % rank, rank - 1)}


@_scheme("unflatten")
def _unflatten(site: Site) -> Arguments:
    return {"sizes": site.inferred(site.regrouped((site.length,)))}


@_scheme("as_strided")
def _as_strided(site: Site) -> Arguments:
    sizes = tuple(site.number(min(size, 1), size) for size in reversed(site.sizes))
    strides = tuple(site.number(0, stride) for stride in reversed(site.lead.strides))
    return {"size": sizes, "stride": strides, "storage_offset": site.draws.pick([None, 0, 1])}


@_scheme("empty_strided", "new_empty_strided")
def _strided(site: Site) -> Arguments:
    return {"stride": site.lead.strides}


@_scheme("resize", "resize_as")
def _resize(site: Site) -> Arguments:
    sizes = site.draws.pick([site.regrouped(site.sizes), site.along(site.number(0, 6))])
    return {"size": sizes, "the_template": site.like(sizes)}


@_scheme("narrow")
def _narrow(site: Site) -> Arguments:
    start = site.number(0, site.length)
    given = start - site.draws.pick([0, site.length] if start < site.length else [0])
    first = Tensor.of(given, DType.int64) if site.types["start"] == "Tensor" else given
    return {"start": first, "length": site.number(0, site.length - start)}


@_scheme("select", "select_scatter")
def _select(site: Site) -> Arguments:
    axis = site.dim % max(len(site.sizes), 1)
    rest = site.sizes[:axis] + site.sizes[axis + 1 :]
    return {"index": site.number(-site.length, site.length - 1), "src": site.like(rest)}


@_scheme("slice", "slice_scatter")
def _slice(site: Site) -> Arguments:
    reach = site.length + 1
    start = site.draws.pick([None, 0, site.number(-reach, reach)])
    end = site.draws.pick([None, 2**63 - 1, site.number(-reach, reach)])
    step = site.number(1, 3)
    source = site.like(site.along(len(range(site.length)[start:end:step])))
    return {"start": start, "end": end, "step": step, "src": source}


@_scheme("diagonal", "diagonal_scatter")
def _diagonal(site: Site) -> Arguments:
    if len(site.sizes) < 2:
        return {}
    one, two = site.draws.random.sample(range(len(site.sizes)), 2)
    offset = site.number(-2, 2)
    length = max(0, min(site.sizes[one] + min(offset, 0), site.sizes[two] - max(offset, 0)))
    rest = (size for dim, size in enumerate(site.sizes) if dim not in (one, two))
    return {"offset": offset, "dim1": one, "dim2": two, "src": site.like((*rest, length))}


@_scheme("diag", "diag_embed", "diagflat")
def _embed(site: Site) -> Arguments:
    one, two = site.draws.random.sample(range(max(len(site.sizes), 1) + 1), 2)
    # The result has the square of a length for each row.
    vector: Arguments = {"self": site.like((103,))} if site.lead.numel > 200 else {}
    return vector or {"dim1": one, "dim2": two}


@_scheme("unfold")
def _unfold(site: Site) -> Arguments:
    size = site.number(0, min(site.length, 5))
    return {"dimension": site.dim, "size": size, "step": site.number(1, 3)}


@_scheme("split", "split_with_sizes", "chunk")
def _split(site: Site) -> Arguments:
    parts, size = site.parts(site.length), site.number(1 + site.length // 8, site.length + 1)
    listed = site.types.get("split_size") == "int[]"
    chunks = site.number(1, 4)
    return {"split_size": parts if listed else size, "split_sizes": parts, "chunks": chunks}


@_scheme("tensor_split", "hsplit", "vsplit", "dsplit")
def _tensor_split(site: Site) -> Arguments:
    cuts = tuple(site.number(-2, site.length + 1) for _ in range(site.number(0, 3)))
    sections = site.number(1, 3)
    either = Tensor.of(cuts if site.number(0, 1) else sections, DType.int64)
    return {"sections": sections, "indices": cuts, "tensor_indices_or_sections": either}


@_scheme("movedim", "moveaxis")
def _movedim(site: Site) -> Arguments:
    if site.types["source"] == "int":
        return {"source": site.dim, "destination": site.number(0, len(site.sizes) - 1)}
    source = site.draws.dims(len(site.sizes))
    places = site.draws.random.sample(range(max(len(site.sizes), 1)), len(source))
    return {"source": source, "destination": tuple(places)}


@_scheme("repeat", "tile")
def _repeat(site: Site) -> Arguments:
    count = min(len(site.sizes) + site.number(0, 1), MAX_RANK)
    times = tuple(site.draws.pick([1, 1, 1, 2, 2, 0 if count < 3 else 1]) for _ in range(count))
    return {"repeats": times, "dims": times[site.number(0, 1) :]}


@_scheme("roll")
def _roll(site: Site) -> Arguments:
    dims = site.draws.pick([(), site.draws.dims(len(site.sizes))])
    return {"dims": dims, "shifts": tuple(site.number(-7, 7) for _ in dims or "1")}


@_scheme("rot90")
def _rot90(site: Site) -> Arguments:
    dims = site.draws.random.sample(range(max(len(site.sizes), 2)), 2)
    return {"k": site.number(-5, 5), "dims": tuple(dims)}


@_scheme("constant_pad_nd")
def _pad(site: Site) -> Arguments:
    count = 2 * site.number(0, min(len(site.sizes), 3))
    return {"pad": tuple(site.number(-1, 2) for _ in range(count))}


@_scheme("cat", "concat", "concatenate")
def _cat(site: Site) -> Arguments:
    others = (site.like(site.along(site.number(0, 3))) for _ in range(site.number(0, 2)))
    return {"tensors": (site.lead, *others)}


@_scheme("broadcast_tensors")
def _broadcast(site: Site) -> Arguments:
    return {"tensors": (site.like(site.thinned(site.sizes)), site.lead)}


@_scheme("meshgrid")
def _meshgrid(site: Site) -> Arguments:
    vectors = tuple(site.like((size,)) for size in site.sizes[1:])
    return {"tensors": (site.like(site.sizes[:1]), *vectors)}


@_scheme("copy")
def _copy(site: Site) -> Arguments:
    return {"src": site.like(site.thinned(site.sizes))}


@_scheme("fill")
def _fill(site: Site) -> Arguments:
    return {"value": site.like(())} if site.types["value"] == "Tensor" else {}


@_scheme("index_select", "index_add", "index_copy", "index_fill")
def _index_along(site: Site) -> Arguments:
    count = site.number(0, 4) if site.length and site.sizes else min(site.length, 1)
    index = site.draws.indices((count,), site.length, negative="value" in site.types)
    value = site.like(()) if site.types.get("value") == "Tensor" else 2
    return {"index": index, "source": site.like(site.along(count)), "value": value}


@_scheme("gather", "scatter", "scatter_add")
def _gather(site: Site) -> Arguments:
    sizes = site.along(site.number(1, 4) if site.length else 0)
    sizes = tuple(site.draws.pick([size, size, site.number(min(size, 1), size)]) for size in sizes)
    source = site.like(tuple(size + (site.number(0, 3) == 0) for size in sizes))
    return {"index": site.draws.indices(sizes, site.length), "src": source}


@_scheme("take_along_dim")
def _take_along_dim(site: Site) -> Arguments:
    sizes = site.along(site.number(1, 4) if site.length else 0)
    thin = tuple(site.draws.pick([1, size, size]) for size in sizes)
    dim = site.draws.pick([None, site.dim, site.dim])
    return {"indices": site.draws.indices(thin, site.length), "dim": dim}


@_scheme("take")
def _take(site: Site) -> Arguments:
    sizes = site.draws.shape(site.number(0, 3))
    return {"index": site.draws.indices(sizes, site.lead.numel, negative=True)}


@_scheme("embedding")
def _embedding(site: Site) -> Arguments:
    rows = site.sizes[0] if site.sizes else 1
    return {"indices": site.draws.indices(site.draws.shape(site.number(0, 3)), rows)}


@_scheme("index", "index_put")
def _index(site: Site) -> Arguments:
    draws, shape = site.draws, site.draws.shape(site.number(0, 2 if len(site.sizes) < 8 else 1))
    taken = site.sizes[: site.number(1, min(len(site.sizes), 4))]
    indices: list[Value] = [
        draws.indices(site.thinned(shape), size, negative=True)
        if dim == len(taken) - 1 or site.number(0, 2)
        else None
        for dim, size in enumerate(taken)
    ]
    if site.number(0, 3) == 0:
        skipped = site.number(0, len(taken) - 1)
        indices = [*[None] * skipped, draws.plain(DType.bool, taken[skipped:])]
    values = site.like(site.thinned(site.sizes[len(taken) :]))
    return {"indices": tuple(indices), "values": values}


@_scheme("masked_fill", "masked_select", "masked_scatter", "where")
def _masked(site: Site) -> Arguments:
    if list(site.types) == ["condition"]:
        return {}
    mask = site.draws.plain(DType.bool, site.thinned(site.sizes))
    value: Arguments = {"value": site.like(())} if site.types.get("value") == "Tensor" else {}
    return {"mask": mask, "condition": mask, **value}


@_scheme("one_hot")
def _one_hot(site: Site) -> Arguments:
    labels = Tensor.of(site.draws.indices(site.sizes, 4).array, site.lead.dtype)
    return {"self": labels, "num_classes": site.draws.pick([-1, 4, 6])}


@_scheme("prod", "cumprod")
def _product(site: Site) -> Arguments:
    short = site.lead.numel <= 3
    return {} if short else {"self": site.draws.factors(site.lead.dtype, site.sizes)}


@_scheme("norm")
def _norm(site: Site) -> Arguments:
    return {"p": site.draws.pick([2, 2, 1, 0, 3, -1, 0.5, math.inf, -math.inf])}


@_scheme("glu")
def _glu(site: Site) -> Arguments:
    return {"self": site.like(site.along(site.length + 1))} if site.length % 2 else {}


@_scheme("cross")
def _cross(site: Site) -> Arguments:
    sizes = site.along(3)
    return {"self": site.like(sizes), "other": site.like(sizes)}


@_scheme("mm", "bmm", "mv", "matmul")
def _matmul(site: Site) -> Arguments:
    inner, columns = site.sizes[-1:], (site.number(0, 4),)
    batch = site.sizes[:-2] if "mat2" in site.types else site.thinned(site.sizes[:-2])
    matrix, vector = site.like(batch + inner + columns), site.like(inner)
    return {"mat2": matrix, "vec": vector, "other": site.draws.pick([matrix, matrix, vector])}


@_scheme("addmm")
def _addmm(site: Site) -> Arguments:
    inner = (site.number(0, 4),)
    return {
        "self": site.draws.pick([site.lead, site.like(site.thinned(site.sizes))]),
        "mat1": site.like(site.sizes[:1] + inner),
        "mat2": site.like(inner + site.sizes[1:]),
    }


@_scheme("outer", "ger")
def _outer(site: Site) -> Arguments:
    return {"vec2": site.like((site.number(0, 4),))}


@_scheme("arange")
def _arange(site: Site) -> Arguments:
    unit = site.draws.pick([1, 1, 0.25, 0.1])
    start = unit * site.number(-5, 5) if "start" in site.types else 0
    step = unit * site.draws.pick([1, 2, 3, -1, -2]) if "step" in site.types else 1
    return {"start": start, "step": step, "end": start + step * site.lead.numel}


@_scheme("eye")
def _eye(site: Site) -> Arguments:
    return dict(zip("nm", (*site.sizes, 1, 1), strict=False))


@_scheme("randint", "randperm", "uniform")
def _bounds(site: Site) -> Arguments:
    low = site.number(0 if site.lead.dtype is DType.uint8 else -9, 9) if "low" in site.types else 0
    high = low + site.number(1, 9)
    return {"low": low, "high": high, "n": site.lead.numel, "from": -0.5, "to": float(high)}


@_scheme("bernoulli", "multinomial")
def _chances(site: Site) -> Arguments:
    dtype, tensor = site.lead.dtype, site.types.get("p") == "Tensor"
    chances = site.draws.fractions(dtype if dtype in FLOATING else DType.float32, site.sizes)
    if "p" in site.types:
        return {"p": chances if tensor else site.draws.pick([0.0, 0.1, 0.5, 1.0])}
    count = site.number(1, (site.sizes or (1,))[-1] // 2 + 1)
    return {"self": chances, "num_samples": count} if dtype in FLOATING else {}
