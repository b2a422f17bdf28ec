# Row kernels in plain C, which take all their rows in one call.
include: [../examples/mine.h, math.h]
format: bf16
name: $op
prelude: |
  #define X my_widen(x[row * n + i])
  #define ROWS(m) for (size_t row = 0; row < (m); row++)
  #define EACH for (size_t i = 0; i < n; i++)
  #define MAX float max = -INFINITY; EACH max = X > max || X != X ? X : max;
  #define SUM(name, term) float name = 0; EACH name += term;
  #define OUT(value) EACH out[row * n + i] = my_narrow(value);
subjects:
  - {op: softmax, code: "ROWS(m) { MAX SUM(sum, expf(X - max)) OUT(expf(X - max) / sum) }"}
  - {op: log_softmax, code: "ROWS(m) { MAX SUM(sum, expf(X - max)) sum = logf(sum); OUT(X - max - sum) }"}
  - {op: logsumexp, code: "ROWS(m) { MAX SUM(sum, X == max ? 1 : expf(X - max)) out[row] = my_narrow(max + logf(sum)); }"}
  - {op: cumsum, code: "ROWS(m) { float sum = 0; OUT(sum += X) }"}
  - {op: mean, code: "ROWS(m) { SUM(sum, X) out[row] = my_narrow(sum / n); }"}
  - {op: var, code: "ROWS(m) { SUM(sum, X) SUM(squares, (X - sum / n) * (X - sum / n)) out[row] = my_narrow(squares / n); }"}
  - {op: amax, code: "ROWS(m) { MAX out[row] = my_narrow(max); }"}
  - {op: rms_norm, code: "ROWS(m) { SUM(squares, X * X) OUT(X / sqrtf(squares / n + eps) * my_widen(weight[i])) }"}
  - op: layer_norm
    code: >
      ROWS(m) { SUM(sum, X) SUM(squares, (X - sum / n) * (X - sum / n))
                OUT((X - sum / n) / sqrtf(squares / n + eps) * my_widen(weight[i]) + my_widen(bias[i])) }
