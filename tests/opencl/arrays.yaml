# Array kernels in OpenCL C, right and wrong. A work-group takes a row.
language: opencl
format: f32
types: {f16: half}
threads: [64, 256]
prelude: |
  static inline float group_sum(float own, __local float *parts) {
      size_t self = get_local_id(0);
      parts[self] = own;
      for (size_t step = get_local_size(0) / 2; step; step /= 2) {
          barrier(CLK_LOCAL_MEM_FENCE);
          if (self < step)
              parts[self] += parts[self + step];
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      return parts[0];
  }
  #define EACH(i, n) for (size_t i = get_local_id(0); i < (n); i += get_local_size(0))
subjects:
  - op: sum
    from: f16
    let: [{kind: right, end: n}, {kind: wrong, end: n - (n == 257)}]
    name: $kind sum
    code: "__local float parts[256]; float own = -0.0f; EACH(i, $end) own += vload_half(i, x);
           own = group_sum(own, parts); if (!get_local_id(0)) *out = own"
  - op: mean
    name: right rows
    code: "__local float parts[256]; size_t row = get_group_id(0); float own = -0.0f;
           if (row < m) EACH(i, n) own += x[row * n + i];
           own = group_sum(own, parts); if (row < m && !get_local_id(0)) out[row] = own / n"
  - op: iota
    format: i32
    subjects:
      - {name: right fill, code: "for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) out[i] = i"}
      - {name: wrong fill, code: "for (size_t i = get_global_id(0); i <= n; i += get_global_size(0)) out[i] = i"}
  - op: rms_norm
    name: right scalars
    code: "__local float parts[256]; size_t row = get_group_id(0); float own = 0;
           if (row < m) EACH(i, n) own += x[row * n + i] * x[row * n + i];
           own = 1 / sqrt(group_sum(own, parts) / n + eps);
           if (row < m) EACH(i, n) out[row * n + i] = x[row * n + i] * own * weight[i]"
