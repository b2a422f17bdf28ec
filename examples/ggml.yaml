# ggml's reference quantisers and its dequantisers. If ggml is not where the compiler looks, add
# --cflags '-IPREFIX/include -LPREFIX/lib -Wl,-rpath,PREFIX/lib'.
include: ggml_blocks.h
libraries: ggml-base
flags: -O2
source: ggml-quants.c, which has no case for NaN, and in FP4 takes the first of two nearest elements and has no -0
nan_blocks: any
subjects:
  - op: quantize
    from: f32
    name: quantize_row_$format_ref
    subjects:
      - {format: q8_0, code: "quantize(GGML_TYPE_Q8_0, x, n, out, scales)"}
      - {format: q4_0, packing: halves, code: "quantize(GGML_TYPE_Q4_0, x, n, out, scales)"}
      - {format: mxfp4, packing: halves, tie_rule: zero, any_zero: true, code: "quantize(GGML_TYPE_MXFP4, x, n, out, scales)"}
      - {format: nvfp4, packing: halves, tie_rule: zero, any_zero: true, tensor_scale: 1,
         code: "quantize(GGML_TYPE_NVFP4, x, n, out, scales)"}
  - op: dequantize
    format: f32
    name: dequantize_row_$from
    subjects:
      - {from: q8_0, code: "dequantize(GGML_TYPE_Q8_0, x, scales, n, out)"}
      - {from: q4_0, packing: halves, code: "dequantize(GGML_TYPE_Q4_0, x, scales, n, out)"}
      - {from: mxfp4, packing: halves, any_zero: true, code: "dequantize(GGML_TYPE_MXFP4, x, scales, n, out)"}
      - {from: nvfp4, packing: halves, any_zero: true, tensor_scale: 1, code: "dequantize(GGML_TYPE_NVFP4, x, scales, n, out)"}
