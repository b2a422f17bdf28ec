"""Which subjects stand for a call."""

import math
from typing import Any

from . import arrays, elementwise
from .calls import Call, Uncovered

# With every view, these are the operators that only move values, or make room for them.
MOVERS = """
    _local_scalar_dense _unsafe_view alias cat clone constant_pad_nd detach embedding empty empty_like
    empty_strided flip gather index index_copy index_put index_select lift_fresh masked_fill masked_scatter
    masked_select new_empty new_empty_strided pixel_shuffle reflection_pad1d reflection_pad2d repeat
    replication_pad1d replication_pad2d roll scatter select_scatter slice_scatter split split_with_sizes
    squeeze stack t transpose tril triu unbind unsafe_split unsqueeze where as_strided upsample_nearest1d
    upsample_nearest2d
""".split()
BATCH_NORMS = ("native_batch_norm", "_native_batch_norm_legit_no_training", "cudnn_batch_norm")


def only_moves(call: Call) -> bool:
    if any(not math.prod(each.shape) for each in call.results) and len(call.results) == 1:
        return True
    if call.name in ("_to_copy", "copy"):
        return len({each.dtype for each in [*call.tensors.values(), *call.results]}) == 1
    adds = call.arguments.get("accumulate") or call.arguments.get("reduce")
    return bool(call.operator.is_view) or call.name in MOVERS and not adds


def subjects_of(call: Call) -> list[dict[str, Any]]:
    """Each has a suite's keys, but no name."""
    if call.operator.namespace == "aten":
        if call.name in ("_to_copy", "copy"):
            return [elementwise.conversion_subject(call)]
        if call.name in elementwise.FORMULAS:
            return [elementwise.formula_subject(call)]
        if call.name in BATCH_NORMS:
            return elementwise.batch_norm_subjects(call)
        if call.name in ("topk", "sort"):
            return arrays.ordered_subjects(call)
        if call.name in arrays.SUBJECTS:
            return [arrays.SUBJECTS[call.name](call)]
    raise Uncovered("conform has no operation for it")
