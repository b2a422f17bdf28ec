# The FP16 header, from Debian's libfp16-dev. It passes halves as bits.
include: fp16.h
types: {f32: float}
op: convert
source: fp16.h, which follows IEEE 754
subjects:
  - {name: fp16_ieee_from_fp32_value, from: f32, format: f16}
  - {name: fp16_ieee_to_fp32_value, from: f16, format: f32}
