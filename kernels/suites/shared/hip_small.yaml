# Part of the hip suite: hip_fp8.h. A chip with fp8 instructions has the OCP formats or the FNUZ ones, not both.
let: {Bfloat: __hip_bfloat16, Raw: __hip_bfloat16, raws: bfloat16raw2, cvt: __hip_cvt, mode: rn, kind: fp8, bits: "8"}
optional: true
lacks: this version's header lacks it, or has it only for other devices
include: [hip/hip_fp16.h, hip/hip_bf16.h, hip/hip_fp8.h, shared/small.cuh]
subjects:
  - let: [{small: e4m3, suffix: e4m3, KIND: __HIP_E4M3, has: HIP_FP8_TYPE_OCP, whose: "CUDA's definition (cuda_fp8.h)"},
          {small: e5m2, suffix: e5m2, KIND: __HIP_E5M2, has: HIP_FP8_TYPE_OCP, whose: "CUDA's definition (cuda_fp8.h)"},
          {small: e4m3fnuz, suffix: e4m3_fnuz, KIND: __HIP_E4M3_FNUZ, has: HIP_FP8_TYPE_FNUZ, whose: "ONNX's definition (float8.md)"},
          {small: e5m2fnuz, suffix: e5m2_fnuz, KIND: __HIP_E5M2_FNUZ, has: HIP_FP8_TYPE_FNUZ, whose: "ONNX's definition (float8.md)"}]
    source: $whose; AMD promises nothing
    needs: $has
    subjects:
      - let: {Small: __hip_fp8_$suffix, Pair: __hip_fp8x2_$suffix, Quad: __hip_fp8x4_$suffix}
        import: [shared/small_types, shared/small_widening]
        subjects:
          - {let: {how: "__HIP_NOSAT, $KIND"}, import: shared/small_functions}
          - {let: {how: "__HIP_SATFINITE, $KIND"}, saturate: true, import: shared/small_functions}
