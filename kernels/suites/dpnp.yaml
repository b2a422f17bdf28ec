# dpnp, and the tensor module that was once dpctl's. docs/libraries.md explains the contracts.
suite: dpnp
language: python
prelude: |
  import dpnp

  try:
      import dpnp.tensor as tensor
  except ImportError:
      import dpctl.tensor as tensor
format: [f16, f32]
slow: true
subjects:
  - source: the suite's own choice, where the values come in order, NaN is the greatest and any of equal elements will do
    op: topk
    ties: any
    subjects:
      - {name: tensor.top_k largest, code: "tensor.top_k(dpnp.get_usm_ndarray(x), k, mode='largest')"}
      - {name: tensor.top_k smallest, order: ascending, code: "tensor.top_k(dpnp.get_usm_ndarray(x), k, mode='smallest')"}

  - source: dpnp's manual, where elements that compare as equal keep their order; that NaN is the greatest, as in NumPy, is the suite's own choice
    op: [sort, argsort]
    let: [{kind: mergesort}, {kind: radixsort}]
    subjects:
      - {name: dpnp.$op $kind, code: "dpnp.$op(x, kind='$kind')"}
      - {name: dpnp.$op $kind descending, order: descending, code: "dpnp.$op(x, kind='$kind', descending=True)"}

  - source: dpnp's manual, where the first of equal elements wins; that the first NaN does, as in NumPy, is the suite's own choice
    op: [argmax, argmin]
    nans: first
    subjects:
      - {name: dpnp.$op}
      - {name: dpnp.$op over rows, code: "dpnp.$op(dpnp.stack([x, x], axis=1), axis=0)[0]"}

  - source: dpnp's manual, where the result's type is also the accumulator's
    op: sum
    subjects:
      - {name: dpnp.sum}
      - {name: dpnp.sum strided, code: "dpnp.sum(dpnp.repeat(x, 2)[::2])"}
      - {name: dpnp.sum over rows, code: "dpnp.sum(dpnp.stack([x, x], axis=1), axis=0)[0]"}
      - {name: dpnp.sum with a dtype, from: f16, format: f32, code: "dpnp.sum(x, dtype=dpnp.float32)"}
      - {name: dpnp.sum with a dtype, from: [i8, u8], format: i32, code: "dpnp.sum(x, dtype=dpnp.int32)"}
