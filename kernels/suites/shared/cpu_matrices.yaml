# Part of the cpu suite: matrix operations. The importer gives widen_FORMAT and narrow_FORMAT.
include: shared/cpu_matrices.h
prelude: |
  #define widen_f32(x) (x)
  #define narrow_f32(x) (x)
source: the suite's own choice
format: [bf16, f16, f32]
slow: true
subjects:
  - name: vector matmul
    op: matmul
    code: |
      WIDENED(wide_x, x, m * k, widen_$format) WIDENED(wide_y, y, k * n, widen_$format)
      float *sums = multiplied(wide_x, wide_y, m, n, k);
      NARROW_EACH(sums, m * n, narrow_$format)
      free(wide_x), free(wide_y), free(sums)
  - name: online attention
    op: attention
    causal: true
    grouped: true
    code: |
      WIDENED(queries, query, batch * heads * m * k, widen_$format)
      WIDENED(keys, key, batch * kv_heads * n * k, widen_$format) WIDENED(values, value, batch * kv_heads * n * k, widen_$format)
      float *sums = attended_causally(queries, keys, values, batch * heads, heads / kv_heads, m, n, k, scale);
      NARROW_EACH(sums, batch * heads * m * k, narrow_$format)
      free(queries), free(keys), free(values), free(sums)
  - name: direct conv2d
    op: conv2d
    bias: true
    code: |
      struct axis down = {m, out_height, kernel_h, stride_h, padding_h, dilation_h};
      struct axis across = {n, out_width, kernel_w, stride_w, padding_w, dilation_w};
      WIDENED(image, x, batch * k * m * n, widen_$format) WIDENED(biases, bias, filters, widen_$format)
      WIDENED(taps, weight, filters * (k / groups) * kernel_h * kernel_w, widen_$format)
      float *sums = convolved(image, taps, biases, batch, k, filters, groups, down, across);
      NARROW_EACH(sums, batch * filters * out_height * out_width, narrow_$format)
      free(image), free(biases), free(taps), free(sums)
