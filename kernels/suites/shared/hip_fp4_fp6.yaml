# Part of the hip suite: hip_fp4.h and hip_fp6.h, which came with ROCm 7. No unit can include both.
let: {Bfloat: __hip_bfloat16, Raw: __hip_bfloat16, raws: bfloat16raw2, cvt: __hip_cvt, mode: rn}
optional: true
lacks: this version has no such header or function; ROCm 7 brought fp4 and fp6
needs: defined(HAS_HEADER)
include: shared/hip_fp4_fp6.cuh
op: convert
types: {f16x2: __half2, bf16x2: $Bfloat2, f32x2: float2}
subjects:
  - let: {kind: fp4, bits: "4", small: e2m1, KIND: __HIP_E2M1}
    prelude: |
      #if __has_include(<hip/hip_fp4.h>)
      #include <hip/hip_fp4.h>
      #define HAS_HEADER 1
      #else
      #include <hip/hip_fp16.h>
      #endif
    import: shared/hip_tiny_format
  - let: [{kind: fp6, bits: "8", small: e2m3, KIND: __HIP_E2M3}, {kind: fp6, bits: "8", small: e3m2, KIND: __HIP_E3M2}]
    prelude: |
      #if __has_include(<hip/hip_fp6.h>)
      #include <hip/hip_fp6.h>
      #define HAS_HEADER 1
      #else
      #include <hip/hip_fp16.h>
      #endif
    import: shared/hip_tiny_format
