# Part of the cpu suite: row operations. The importer gives widen_FORMAT and narrow_FORMAT.
include: shared/cpu_rows.h
prelude: |
  #define widen_f32(x) (x)
  #define narrow_f32(x) (x)
source: the suite's own choice
format: [bf16, f16, f32]
name: vector $op
slow: true
subjects:
  - {op: amax, code: "WITH_ROW(widen_$format, *out = narrow_$format(row_max(row, n)))"}
  - {op: cumsum, code: "float sum = 0; EACH_OF_ROW out[i] = narrow_$format(sum += widen_$format(x[i]))"}
  - depth: n/16 + 4
    subjects:
      - shift_invariant: true
        subjects:
          - op: softmax
            code: >
              WITH_ROW(widen_$format, float scale = 1 / row_exponentials(row, n, row_max(row, n), terms);
                       EACH_OF_ROW out[i] = narrow_$format(terms[i] * scale))
          - op: log_softmax
            code: >
              WITH_ROW(widen_$format, float max = row_max(row, n), log_sum = logf(row_exponentials(row, n, max, terms));
                       EACH_OF_ROW out[i] = narrow_$format(row[i] - max - log_sum))
          - op: logsumexp
            code: >
              WITH_ROW(widen_$format, float shift = row_shift(row, n);
                       *out = narrow_$format(shift + logf(row_exponentials(row, n, shift, terms))))
      - {op: mean, code: "WITH_ROW(widen_$format, *out = narrow_$format(row_total(row, n) / n))"}
      - {op: var, code: "WITH_ROW(widen_$format, *out = narrow_$format(row_mean_square(row, n, row_total(row, n) / n, terms)))"}
      - op: rms_norm
        code: >
          WITH_ROW(widen_$format, float scale = 1 / sqrtf(row_mean_square(row, n, 0, terms) + eps);
                   EACH_OF_ROW out[i] = narrow_$format(row[i] * scale * widen_$format(weight[i])))
      - op: layer_norm
        code: >
          WITH_ROW(widen_$format, float mean = row_total(row, n) / n, scale = 1 / sqrtf(row_mean_square(row, n, mean, terms) + eps);
                   EACH_OF_ROW out[i] = narrow_$format((row[i] - mean) * scale * widen_$format(weight[i]) + widen_$format(bias[i])))
