# Faults of fills and reductions, named as in faults.yaml.
include: array_faults.h
subjects:
  - op: sum
    from: bf16
    format: f32
    subjects:
      - {name: wrong dropped tail, code: "*out = sum_bf(x, 0, n < 16 ? n : n / 16 * 16)"}
      - {name: wrong counted twice, code: "*out = sum_bf(x, 0, n) + (n > 1024 ? bf(x[1024]) : 0)"}
      - {name: wrong overwrites, adds: true, code: "*out = sum_bf(x, 0, n)"}
      - {name: wrong adds, code: "*out += sum_bf(x, 0, n)"}
      - {name: wrong unscaled, scales: true, code: "*out = sum_bf(x, 0, n)"}
      - {name: wrong reads past the end, code: "*out = sum_bf(x, 0, (n + 7) / 8 * 8)"}
      - {name: wrong assumes alignment, code: "*out = sum_bf((const uint16_t *)((size_t)x & ~15), 0, n)"}
      - {name: wrong changes its input, code: "*out = sum_bf(x, 0, n); *(uint16_t *)x ^= 1"}
      - {name: wrong flushes, code: "*out = 0; for (size_t i = 0; i < n; i++) *out += bf(flush_bf(x[i]))"}
      - {name: right flushes, flush_inputs: true, code: "*out = 0; for (size_t i = 0; i < n; i++) *out += bf(flush_bf(x[i]))"}
      - {name: right adding, adds: true, scales: true, code: "*out += scale * sum_bf(x, 0, n)"}
      - {name: wrong narrow accumulator, format: bf16, accumulator: f32, code: "*out = narrow_sum_bf(x, n)"}
      - {name: wrong last of a long narrow sum, format: bf16, code: "*out = narrow_sum_bf(x, n - (n > 4000))"}
      - {name: right narrow accumulator, format: bf16, code: "*out = narrow_sum_bf(x, n)"}
  - op: dot
    from: i8
    format: i32
    subjects:
      - {name: wrong pairs saturate, code: "*out = 0; for (size_t i = 0; i < n; i++) *out = (int16_t)(*out + x[i] * y[i])"}
      - {name: wrong pairing, code: "*out = 0; for (size_t i = 0; i < n; i++) *out += x[i] * y[n - 1 - i]"}
      - {name: right dot, code: "*out = 0; for (size_t i = 0; i < n; i++) *out += x[i] * y[i]"}

  - format: f16
    subjects:
      - {name: wrong index in f16, op: argmin, code: "*indices = (int32_t)hf(to_hf(first_of(x, n, less_hf)))"}
      - {name: wrong raw bits, op: argmin, code: "*indices = first_of(x, n, less_bits)"}
      - {name: wrong last tie, op: argmin, code: "*indices = first_of(x, n, not_greater_hf)"}
      - {name: wrong sticks at NaN, op: argmin, code: "*indices = first_of(x, n, less_plain)"}
      - {name: right last tie, op: argmin, ties: last, code: "*indices = first_of(x, n, not_greater_hf)"}
      - {name: right any tie, op: argmin, ties: any, code: "*indices = first_of(x, n, not_greater_hf)"}
      - {name: right argmax, op: argmax, code: "*indices = first_of(x, n, greater_hf)"}
      - longest: 600
        subjects:
          - {name: wrong unstable, op: argsort, code: "insert_all(x, n, n, 0, indices, not_greater_hf)"}
          - {name: right argsort, op: argsort, code: "insert_all(x, n, n, 0, indices, less_hf)"}
          - op: sort
            workspace: 2400
            subjects:
              - {name: wrong swaps zeros, code: "insert_all(x, n, n, out, workspace, not_greater_hf)"}
              - {name: right swaps zeros, ties: any, code: "insert_all(x, n, n, out, workspace, not_greater_hf)"}
              - {name: wrong loses a zero's sign, ties: any,
                 code: "insert_all(x, n, n, out, workspace, less_hf); for (size_t i = 0; i < n; i++) out[i] *= out[i] != 0x8000"}
          - {name: wrong values not in the input, op: topk, code: "insert_all(x, n, k, out, indices, greater_hf); if (n == 10) *out = 0x4000"}
          - {name: wrong index repeated, op: topk, ties: any,
             code: "insert_all(x, n, k, out, indices, greater_hf); if (k > 1 && out[0] == out[1]) indices[1] = indices[0]"}
          - {name: right top-k, op: topk, code: "insert_all(x, n, k, out, indices, greater_hf)"}

  - op: fill_random
    subjects:
      - {name: wrong 32-bit counter, format: u32, code: "for (size_t i = 0; i < n; i++) out[i] = word_at((offset >> 32 << 32) + (uint32_t)(offset + i), key)"}
      - {name: right words, format: u32, code: "for (size_t i = 0; i < n; i++) out[i] = word_at(offset + i, key)"}
      - format: bf16
        interval: [0, 1]
        half_open: true
        subjects:
          - {name: wrong upper bound, code: "for (size_t i = 0; i < n; i++) out[i] = to_bf(draw_at(offset + i, key, low, high))"}
          - {name: right half-open, code: "for (size_t i = 0; i < n; i++) out[i] = to_bf(fminf(draw_at(offset + i, key, low, high), 0x1.fep-1f))"}
  - op: iota
    format: i32
    subjects:
      - {name: wrong write past the end, code: "for (size_t i = 0; i < (n + 3) / 4 * 4; i++) out[i] = i"}
      - {name: wrong 16-bit index, code: "for (size_t i = 0; i < n; i++) out[i] = (uint16_t)i"}
      - {name: right iota, code: "for (size_t i = 0; i < n; i++) out[i] = i"}
