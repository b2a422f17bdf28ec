# Matrix kernels with one fault each. The sizes are limited, so that finding and counting a fault model is quick.
include: matrix_kernels.h
source: a test
flags: -O1 -DBLOCK=16 -DBITS=13 -DNEAREST=0 -DFLUSH=1 # the simulated unit's
longest: 20
prelude: |
  #define KERNEL(format, ...) ((struct matrix_kernel){IN_##format, __VA_ARGS__})
  #define MATMUL(...) kernel_matmul(KERNEL(__VA_ARGS__), x, y, batch, m, n, k, scale, beta, out)
  #define ATTENTION(mask, causal, ...) kernel_attention(KERNEL(__VA_ARGS__), \
      (struct attention_call){query, key, value, mask, batch, heads, kv_heads, m, n, k, scale, causal}, out)
  #define CONV2D(...) kernel_conv2d(KERNEL(__VA_ARGS__), (struct conv_call){x, weight, bias, batch, k, filters, groups, {m, n}, \
      {kernel_h, kernel_w}, {stride_h, stride_w}, {padding_h, padding_w}, {dilation_h, dilation_w}}, out)
subjects:
  - op: matmul
    format: bf16
    subjects:
      - {name: right matmul, beta: true, batched: true, code: "MATMUL(BF16, PAIRWISE)"}
      - {name: wrong tail, code: "MATMUL(BF16, FORWARD, DROPS_TAIL, 8)"}
      - {name: wrong accumulator, code: "MATMUL(BF16, FORWARD, NARROW_SUM, IN_BF16)"}
      - {name: wrong beta, beta: true, code: "MATMUL(BF16, FORWARD, READS_OLD)"}
      - {name: wrong tf32, format: f32, code: "MATMUL(F32, FORWARD, NARROW_OPERANDS, IN_TF32)"}
      - {name: wrong f16, format: f32, code: "MATMUL(F32, FORWARD, NARROW_OPERANDS, IN_F16)"}
  - op: attention
    format: bf16
    subjects:
      - {name: right attention, mask: boolean, grouped: true, code: "ATTENTION(mask, 0, BF16, ONLINE)"}
      - {name: wrong maximum, code: "ATTENTION(0, 0, BF16, FORWARD, NO_MAXIMUM)"}
      - {name: wrong diagonal, causal: true, code: "ATTENTION(0, 1, BF16, FORWARD, SEES_NEXT)"}
      - {name: wrong heads, grouped: true, code: "ATTENTION(0, 0, BF16, FORWARD, WRONG_HEAD)"}
      - {name: wrong weights, code: "ATTENTION(0, 0, BF16, FORWARD, NARROW_WEIGHTS, IN_BF16)"}
      - {name: wrong start, mask: boolean, code: "ATTENTION(mask, 0, BF16, ONLINE, LEADING_NAN)"}
  - op: conv2d
    format: bf16
    bias: true
    longest: 5
    subjects:
      - {name: right conv2d, code: "CONV2D(BF16, BACKWARD)"}
      - {name: wrong way round, code: "CONV2D(BF16, FORWARD, FLIPS, 3)"}
      - {name: wrong padding, code: "CONV2D(BF16, FORWARD, WRAPS_ROWS)"}

  - op: matmul
    from: bf16
    format: f32
    transposed: y
    longest: 40
    most_rows: 7
    include: simulated_unit.h
    code: for (size_t i = 0; i < m * n; i++) out[i] = 0, unit_dot(x + i / n * k, y + i % n * k, k, out + i)
    subjects: [{name: right unit, kept_bits: 13}]

  # The values of e2m1 and e8m0 are written out from the OCP's specification of the MX formats.
  - op: matmul
    from: mxfp4
    format: f32
    transposed: y
    packing: low_first
    longest: 64
    most_rows: 7
    prelude: |
      static float mx(const uint8_t *codes, const uint8_t *scales, size_t i, int first) {
          static const float sizes[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
          int code = codes[i / 2] >> 4 * ((i + first) % 2), scale = scales[i / 32];
          return scale == 255 ? NAN : ldexpf(code & 8 ? -sizes[code & 7] : sizes[code & 7], scale - 127);
      }
      #define MX(first) for (size_t i = 0; i < m * n; i++) { \
          out[i] = 0; \
          for (size_t l = 0; l < k; l++) out[i] += mx(x, x_scales, i / n * k + l, 0) * mx(y, y_scales, i % n * k + l, first); }
    subjects:
      - {name: right mxfp4, code: MX(0)}
      - {name: wrong nibbles, code: MX(1)}
