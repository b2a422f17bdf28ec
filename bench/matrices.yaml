# Matrix kernels as anyone would first write them, in f32.
format: f32
source: the suite's own choice
subjects:
  - name: plain matmul
    op: matmul
    code: |
      for (size_t i = 0; i < m * n; i++) {
          float sum = 0;
          for (size_t l = 0; l < k; l++)
              sum += x[i / n * k + l] * y[l * n + i % n];
          out[i] = sum;
      }
  - name: plain attention
    op: attention
    include: stdlib.h
    code: |
      float *weights = malloc(n * sizeof *weights);
      for (size_t row = 0; row < batch * heads * m; row++) {
          const float *keys = key + row / m * n * k, *values = value + row / m * n * k;
          float max = -INFINITY, total = 0;
          for (size_t j = 0; j < n; j++) {
              float score = 0;
              for (size_t l = 0; l < k; l++)
                  score += query[row * k + l] * keys[j * k + l];
              max = fmaxf(max, weights[j] = scale * score);
          }
          for (size_t j = 0; j < n; j++)
              total += weights[j] = expf(weights[j] - max);
          for (size_t c = 0; c < k; c++) {
              float sum = 0;
              for (size_t j = 0; j < n; j++)
                  sum += weights[j] * values[j * k + c];
              out[row * k + c] = sum / total;
          }
      }
      free(weights);
  - name: plain conv2d
    op: conv2d
    code: |
      size_t each = k / groups, pixels = out_height * out_width;
      for (size_t i = 0; i < batch * filters * pixels; i++) {
          size_t filter = i / pixels % filters, first = i / pixels / (filters / groups) * each;
          size_t top = i % pixels / out_width * stride_h - padding_h, left = i % out_width * stride_w - padding_w;
          const float *w = weight + filter * each * kernel_h * kernel_w;
          float sum = 0;
          for (size_t c = first; c < first + each; c++)
              for (size_t r = 0, row = top; r < kernel_h; r++, row += dilation_h)
                  for (size_t s = 0, column = left; s < kernel_w; s++, column += dilation_w, w++)
                      sum += row < m && column < n ? *w * x[(c * m + row) * n + column] : 0;
          out[i] = sum;
      }
