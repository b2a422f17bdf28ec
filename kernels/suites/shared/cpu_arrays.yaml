# Part of the cpu suite: fills and reductions. The importer gives widen_FORMAT and narrow_FORMAT.
include: shared/cpu_arrays.h
prelude: |
  #define widen_f32(x) (x)
  #define narrow_f32(x) (x)
  #define keep_f32(x) (x)
  #define keep_f16(x) widen_f16(narrow_f16(x))
  #define keep_bf16(x) widen_bf16(narrow_bf16(x))
source: the suite's own choice
subjects:
  - name: squares32 fill
    op: fill_random
    subjects:
      - {format: u32, code: "EACH_DRAW out[i] = squares(y, key)"}
      - format: [bf16, f16, f32]
        code: EACH_DRAW out[i] = narrow_$format(drawn(squares(y, key), low, high))
  - name: iota
    op: iota
    subjects:
      - {format: [i32, u32, i64, f32], code: "for (size_t i = 0; i < n; i++) out[i] = i"}
      # Past 2^24 a float would round first, so what lies below its last place goes in as a sticky bit.
      - format: [bf16, f16]
        code: "for (uint32_t i = 0; i < n; i++) out[i] = narrow_$format((int32_t)(i >> 24 ? (i | (i & 255) + 255) & ~255u : i))"

  - let: [{does: sum, float: "widen_$from(x[i])", integer: "x[i]"},
          {does: dot, float: "widen_$from(x[i]) * widen_$from(y[i])", integer: "x[i] * y[i]"}]
    op: $does
    depth: n/32 + 5
    subjects:
      - let: [{in: i8, to: i32, Sum: int32_t}, {in: u8, to: u32, Sum: uint32_t}]
        name: vector $op, adding
        from: $in
        format: $to
        adds: true
        code: SUM($Sum, total, $integer, keep_f32) *out += total[0]
      - from: [bf16, f16, f32]
        format: f32
        name: vector $op in f32, scaled and adding
        scales: true
        adds: true
        code: SUM(float, total, $float, keep_f32) *out += scale * total[0]
      - let: [{in: bf16}, {in: f16}, {in: f32}]
        from: $in
        format: $in
        name: vector $op in f32
        accumulator: f32
        code: SUM(float, total, $float, keep_f32) *out = narrow_$in(total[0])
      - let: [{in: bf16}, {in: f16}]
        from: $in
        format: $in
        name: vector $op in $in
        code: SUM(float, total, keep_$in($float), keep_$in) *out = narrow_$in(total[0])

  - let: {order: (struct order)ORDER_$format}
    subjects:
      - format: [bf16, f16, f32]
        name: vector $op
        subjects:
          - {op: argmax, code: "first_of_rows($order, x, m, n, indices, 1)"}
          - {op: argmin, code: "first_of_rows($order, x, m, n, indices, 0)"}
      - format: [bf16, f16, f32, f64, i8, i16, i32, i64, u8, u16, u32, u64, c64, c128]
        subjects:
          - {name: heap top-k largest, op: topk, code: "heap_topk($order, x, n, k, out, indices, 1)"}
          - {name: heap top-k smallest, op: topk, order: ascending, code: "heap_topk($order, x, n, k, out, indices, 0)"}
          - {name: radix argsort ascending, op: argsort, code: "radix_argsort($order, x, n, indices, 0)"}
          # The same kernel, so these leave the longest rows to --full.
          - slow: true
            subjects:
              - {name: radix argsort descending, op: argsort, order: descending, code: "radix_argsort($order, x, n, indices, 1)"}
              - {name: radix sort ascending, op: sort, code: "radix_sort($order, x, n, out, 0)"}
              - {name: radix sort descending, op: sort, order: descending, code: "radix_sort($order, x, n, out, 1)"}
