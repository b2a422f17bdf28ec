# Reductions that are wrong only at the extremes or in many rows, beside right ones, named as in faults.yaml.
include: reductions.h
flags: -O1
longest: 70
subjects:
  - format: f32
    subjects:
      - let: [{does: sum, term: "from_$from(x[i])"}, {does: dot, term: "from_$from(x[i]) * from_$from(y[i])"}]
        op: $does
        subjects:
          - from: [bf16, f16, f32]
            subjects:
              - {name: right in lanes $op $from, code: "IN_LANES($term) *out = total"}
              - {name: right pairwise $op $from, depth: log2(n) + 1, code: "PAIRWISE($term) *out = total"}
              - {name: right Kahan $op $from, code: "KAHAN($term, 1) *out = total"}
              - {name: right wider $op $from, adds: true, code: "SEQUENTIAL(double, (double)$term) *out = (float)(*out + total)"}
          - from: [tf32, e4m3, e5m2, e4m3fnuz, e5m2fnuz, e3m2, e2m3, e2m1]
            longest: 20
            subjects:
              - {name: right $op $from, code: "SEQUENTIAL(float, $term) *out = total"}
              - {name: wrong short $op $from, code: "SEQUENTIAL(float, i < 19 ? $term : 0) *out = total"}
          - from: f16
            subjects:
              - {name: wrong unguarded Kahan $op, code: "KAHAN($term, 0) *out = total"}
              - {name: wrong partial sums overflow $op, code: "*out = 0; EACH(i, n) *out = overflowed(*out + $term)"}
              - {name: wrong saturates $op, from: bf16, code: "SEQUENTIAL(float, $term) *out = isinf(total) && x[0] == 0x7f7f ? clamped(total, 0x1.fffffep127f) : total"}
      - op: dot
        let: {a: "from_$from(x[i])", b: "from_$from(y[i])"}
        subjects:
          - {name: wrong products overflow $from, from: [e4m3, e5m2, f16, bf16], code: "SEQUENTIAL(float, overflowed($a * $b)) *out = total"}
          - {name: wrong products underflow $from, from: [e5m2, f16, bf16], code: "SEQUENTIAL(float, underflowed($a * $b)) *out = total"}
          - from: bf16
            subjects:
              - {name: wrong y overflows, code: "SEQUENTIAL(float, $a * overflowed($b)) *out = total"}
              - {name: wrong y is flushed, code: "SEQUENTIAL(float, $a * bf(flush_bf(y[i]))) *out = total"}
              - {name: wrong skips zeros of x, code: "SEQUENTIAL(float, $a == 0 ? 0 : $a * $b) *out = total"}
              - {name: wrong skips zeros of y, code: "SEQUENTIAL(float, $b == 0 ? 0 : $a * $b) *out = total"}
              - {name: wrong zero times infinity, code: "SEQUENTIAL(float, $a == 0 && isinf($b) ? 0 : $a * $b) *out = total"}
              - {name: wrong NaN of y in one lane, code: "SEQUENTIAL(float, i % 32 == 21 && isnan($b) ? 0 : $a * $b) *out = total"}
              - {name: wrong sign of y's infinity, code: "SEQUENTIAL(float, $a * (isinf($b) ? INFINITY : $b)) *out = total"}
              - {name: wrong signalling NaN, code: "SEQUENTIAL(float, $a * bf(y[i] == 0x7f81 ? 0x7f80 : y[i])) *out = total"}
              - {name: right fused, code: "*out = -0.0f; EACH(i, n) *out = fmaf($a, $b, *out)"}
              - {name: right scaled early, scales: true, code: "SEQUENTIAL(float, scale * $a * $b) *out = total"}
          - from: f16
            format: f16
            accumulator: f32
            subjects:
              - {name: right narrow result, code: "SEQUENTIAL(float, $a * $b) *out = to_hf(total)"}
              - {name: wrong overflow that cancels, code: "SEQUENTIAL(float, overflowed($a * $b)) *out = to_hf(total)"}
              - {name: wrong underflow that adds up, code: "SEQUENTIAL(float, underflowed($a * $b)) *out = to_hf(total)"}
              - {name: wrong saturated result, code: "SEQUENTIAL(float, $a * $b) *out = to_hf(isinf(total) ? total : clamped(total, 65504))"}
      - op: dot
        from: bf16
        subjects:
          - {name: right rows, adds: true, code: "EACH(r, m) out[r] += row_dot(x, y, n, r)"}
          - {name: right few rows, most_rows: 8, code: "EACH(r, m) out[r] = row_dot(x, y, n, r % 8)"}
          - {name: right aligned rows, aligned: 16, most_rows: 50, code: "EACH(r, m) out[r] = row_dot(x, y, n, r) + ((size_t)(x + r * n) | (size_t)out) % 16"}
          - {name: wrong aligned rows, aligned: 16, most_rows: 50, code: "EACH(r, m) out[r] = row_dot(x, y, n, r % 8)"}
          - {name: wrong 16-bit row of a dot, code: "EACH(r, m) out[r] = row_dot(x, y, n, (uint16_t)r)"}
          - {name: wrong 8-bit row of long rows, longest: 256, most_rows: 300, code: "EACH(r, m) out[r] = row_dot(x, y, n, n > 200 ? (uint8_t)r : r)"}
          - {name: wrong last tile of 23 rows, most_rows: 50, code: "EACH(r, m) out[r] = row_dot(x, y, n, r - (m == 23 && r > 15))"}
          - {name: wrong old value of a row, most_rows: 5000, adds: true, code: "float old = *out; EACH(r, m) out[r] = (r > 4000 ? old : out[r]) + row_dot(x, y, n, r)"}
  - op: dot
    from: i16
    format: i64
    subjects:
      - {name: right in 64 bits, code: "SEQUENTIAL(int64_t, x[i] * y[i]) *out = total"}
      - {name: wrong in 32 bits, code: "SEQUENTIAL(uint32_t, x[i] * y[i]) *out = (int32_t)total"}

  - format: f16
    subjects:
      - op: argmax
        subjects:
          - {name: right scan, code: "*indices = scan(x, n, -INFINITY, INFINITY, n)"}
          - {name: wrong finite start, code: "*indices = scan(x, n, -65504, INFINITY, n)"}
          - {name: wrong infinity is clamped, code: "*indices = scan(x, n, -INFINITY, 65504, n)"}
          - {name: wrong NaN in the last of many, code: "*indices = scan(x, n, -INFINITY, INFINITY, n - (n > 60))"}
          - {name: right rows of argmax, code: "EACH(r, m) indices[r] = row_argmax(x, n, r)"}
          - {name: wrong 16-bit row of argmax, code: "EACH(r, m) indices[r] = row_argmax(x, n, (uint16_t)r)"}
      - prelude: |
          static inline int lowest_is_masked(uint16_t a, uint16_t b) { return greater_hf(a + (a == 0xfbff), b + (b == 0xfbff)); }
          static inline int highest_is_padding(uint16_t a, uint16_t b) { return less_hf(a + (a == 0x7bff), b + (b == 0x7bff)); }
        subjects:
          - {name: wrong top-k masks the lowest, op: topk, code: "insert_all(x, n, k, out, indices, lowest_is_masked)"}
          - {name: wrong argsort pads with the highest, op: argsort, code: "insert_all(x, n, n, 0, indices, highest_is_padding)"}
          - {name: wrong argmin starts at the highest, op: argmin, code: "*indices = first_of(x, n, highest_is_padding)"}
          - {name: right rows of top-k, op: topk, code: "EACH(r, m) insert_all(x + r * n, n, k, out + r * k, indices + r * k, greater_hf)"}
          - {name: wrong 8-bit row of top-k, most_rows: 300, op: topk, code: "EACH(r, m) insert_all(x + r % 256 * n, n, k, out + r * k, indices + r * k, greater_hf)"}
