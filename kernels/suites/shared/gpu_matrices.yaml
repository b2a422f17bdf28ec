# Part of the cuda and hip suites: matrix operations. The importer includes both 16-bit headers, and sets
#   $Bfloat   the C++ type of bf16
include: [shared/gpu_arrays.cuh, shared/gpu_matrices.cuh]
source: the suite's own choice
needs: defined(ARRAY_KERNELS)
lacks: it is a GPU kernel
types: {f16: __half, bf16: $Bfloat}
format: [bf16, f16, f32]
name: grid $op
slow: true
subjects:
  - {op: matmul, code: "grid_matmul(x, y, m, n, k, out)"}
  - op: attention
    causal: true
    grouped: true
    code: grid_causal_attention(query, key, value, batch * heads, heads / kv_heads, m, n, k, scale, out)
  - op: conv2d
    bias: true
    code: >
      grid_conv2d(x, weight, bias, batch, k, filters, groups, {m, out_height, kernel_h, stride_h, padding_h, dilation_h},
                  {n, out_width, kernel_w, stride_w, padding_w, dilation_w}, out)
