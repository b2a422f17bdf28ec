# Known faults of row kernels, named as in faults.yaml. A wrong subject's `source` is what its diagnosis must say.
include: row_kernels.h
prelude: |
  __attribute__((noinline)) static void run(struct row_kernel k, const void *x, const void *weight, const void *bias,
                                            size_t m, size_t n, float eps, void *out) {
      run_row_kernel(&k, x, weight, bias, m, n, eps, out);
  }
  #define ROWS(m, ...) run((struct row_kernel){__VA_ARGS__}, x, 0, 0, m, n, 0, out)
  #define RMS(m, ...) run((struct row_kernel){RMS_NORM, __VA_ARGS__}, x, weight, 0, m, n, eps, out)
  #define LAYER(m, ...) run((struct row_kernel){LAYER_NORM, __VA_ARGS__}, x, weight, bias, m, n, eps, out)
subjects:
  - {op: softmax, format: bf16, subjects: [
      {name: right online, code: "ROWS(m, SOFTMAX, IN_BF16, FORWARD, ONLINE)"},
      {name: wrong no maximum, source: no maximum subtracted, code: "ROWS(m, SOFTMAX, IN_BF16, .fault = NO_MAXIMUM)"},
      {name: wrong maximum from zero, source: starts from 0, code: "ROWS(m, SOFTMAX, IN_BF16, .fault = MAXIMUM_FROM_ZERO)"},
      {name: wrong partial maximum, source: misses part of the row,
       code: "ROWS(m, SOFTMAX, IN_BF16, .fault = MAXIMUM_MISSES_A_PLACE, .place = 5)"},
      {name: wrong leading mask, source: running maximum is still -inf,
       code: "ROWS(m, SOFTMAX, IN_BF16, FORWARD, ONLINE, UNGUARDED_MASK)"},
      {name: wrong softmax tail, source: a dropped tail, code: "ROWS(m, SOFTMAX, IN_BF16, .fault = DROPS_TAIL, .width = 8)"},
      {name: wrong softmax accumulator, source: "'accumulator bf16'", code: "ROWS(m, SOFTMAX, IN_BF16, .accumulator = IN_BF16)"},
      {name: wrong masked row, masked_rows: zeros, source: "'masked_rows usual'", code: "ROWS(m, SOFTMAX, IN_BF16)"}]}
  - {name: wrong operands, op: softmax, format: f32, source: "'operands_via f16'", code: "ROWS(m, SOFTMAX, .operands_via = IN_F16)"}
  - {name: wrong late shift, op: log_softmax, format: f32, shift_invariant: true, source: "'shift_invariant false'",
     code: "ROWS(m, LOG_SOFTMAX, .way = BY_LOGSUMEXP)"}
  - {name: wrong all masked, op: logsumexp, format: f16, source: a row of only -inf, code: "ROWS(m, LOGSUMEXP, IN_F16, .fault = UNGUARDED_MASK)"}
  - {name: wrong fmax, op: amax, format: f32, source: "'nans below'", code: "*out = -INFINITY; for (size_t i = 0; i < n; i++) *out = fmaxf(*out, x[i])"}
  - {name: wrong mean in bf16, op: mean, format: bf16, source: "'accumulator bf16'", code: "ROWS(m, MEAN, IN_BF16, .fault = NARROWS_SUMS)"}
  - {name: wrong mean tail, op: mean, format: bf16, source: a dropped tail, code: "ROWS(m, MEAN, IN_BF16, .fault = DROPS_TAIL, .width = 2)"}
  - {name: wrong cumsum in f16, op: cumsum, format: f16, source: "'accumulator f16'", code: "ROWS(m, CUMSUM, IN_F16, .fault = NARROWS_SUMS)"}
  - {op: var, format: f32, subjects: [
      {name: right Welford, code: "ROWS(m, VAR, IN_F32, LANES, ONLINE)"},
      {name: wrong one pass, source: a one-pass variance, code: "ROWS(m, VAR, .fault = ONE_PASS)"},
      {name: wrong divisor, source: "'correction 1'", code: "ROWS(m, VAR, .fault = SAMPLE_VARIANCE)"}]}
  - {name: wrong tail of the mean alone, op: var, format: f32, longest: 100, source: a dropped tail, code: "
      float mean = 0, sum = 0;
      for (size_t i = 0; i < n / 2 * 2; i++) mean += x[i];
      for (size_t i = 0; i < n; i++) sum += (x[i] - mean / n) * (x[i] - mean / n);
      *out = sum / n"}
  - {name: wrong one-pass norm, op: layer_norm, format: bf16, source: a one-pass variance, code: "LAYER(m, IN_BF16, .fault = ONE_PASS)"}
  - {name: wrong norm tail, op: layer_norm, format: f16, source: a dropped tail, code: "LAYER(m, IN_F16, .fault = DROPS_TAIL, .width = 16)"}
  - {op: rms_norm, format: bf16, subjects: [
      {name: wrong eps outside, source: eps outside the root, code: "RMS(m, IN_BF16, .fault = EPS_OUTSIDE)"},
      {name: wrong own eps, source: "'eps 1e-5'", code: "RMS(m, IN_BF16, .fault = OWN_EPS)"},
      {name: wrong narrowed like Llama, source: "'stages_via bf16'", code: "RMS(m, IN_BF16, .fault = NARROWS_STAGE)"},
      {name: wrong chops, source: "'round rz'", code: "RMS(m, IN_BF16, .fault = CHOPS)"}]}
  - {name: wrong mean square in f16, op: rms_norm, format: f16, source: "'accumulator f16'", code: "RMS(m, IN_F16, .accumulator = IN_F16)"}
  - {name: wrong coarse rsqrt, op: rms_norm, format: f32, source: "'function_ulp 256'", code: "RMS(m, .fault = COARSE_FUNCTION, .place = 7)"}
  - {name: right Gemma, op: rms_norm, operands: [bf16, f32], format: bf16, weight_plus_one: true, code: "
      float sum = 0;
      for (size_t i = 0; i < n; i++) sum += bf(x[i]) * bf(x[i]);
      for (size_t i = 0; i < n; i++) out[i] = to_bf(bf(x[i]) / sqrtf(sum / n + eps) * (1 + weight[i]))"}
