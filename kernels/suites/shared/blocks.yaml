# Part of the cpu, cuda and hip suites: a quantiser and a dequantiser for each block format.
include: shared/blocks.h
source: the suite's own choice
subjects:
  - let: [{block: mxfp4, element: e2m1}, {block: mxfp6_e2m3, element: e2m3}, {block: mxfp6_e3m2, element: e3m2},
          {block: mxfp8_e4m3, element: e4m3}, {block: mxfp8_e5m2, element: e5m2}]
    subjects:
      - {name: quantize_mx, op: quantize, from: bf16, format: $block, scale_rule: floor,
         code: "quantize_mx(x, n, out, scales, ELEMENT_$element)"}
      - {name: dequantize_mx, op: dequantize, from: $block, format: bf16,
         code: "dequantize_mx(x, scales, n, out, ELEMENT_$element)"}
  - {name: quantize_mxint8, op: quantize, from: bf16, format: mxint8, scale_rule: floor}
  - {name: quantize_nvfp4, op: quantize, from: bf16, format: nvfp4, scale_rule: nearest}
  - {name: dequantize_$from, op: dequantize, from: [mxint8, nvfp4], format: bf16}
  # Their scales are so many that a whole walk takes seconds.
  - slow: true
    subjects:
      - {name: quantize_$format, op: quantize, from: bf16, format: [q8_0, q4_0, fp8_block128], scale_rule: nearest}
      - {name: dequantize_$from, op: dequantize, from: [q8_0, q4_0, fp8_block128], format: bf16}
