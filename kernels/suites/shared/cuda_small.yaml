# Part of the cuda suite: cuda_fp8.h, cuda_fp6.h and cuda_fp4.h.
let: {Bfloat: __nv_bfloat16, Raw: __nv_bfloat16, raws: bfloat16raw2, cvt: __nv_cvt, mode: rn}
optional: true
lacks: this version's header lacks it
prelude: |
  #include <cuda_fp8.h>
  #if __has_include(<cuda_fp4.h>)
  #include <cuda_fp4.h>
  #define HAS_FP4 1
  #endif
subjects:
  - include: shared/small.cuh
    subjects:
      - let: [{small: e4m3, KIND: __NV_E4M3}, {small: e5m2, KIND: __NV_E5M2}]
        source: cuda_fp8.h (CUDA 13.0)
        subjects:
          - let: {kind: fp8, bits: "8", has: "1", Small: __nv_fp8_$small, Pair: __nv_fp8x2_$small, Quad: __nv_fp8x4_$small}
            import: [shared/small_types, shared/small_widening]
            subjects:
              - {let: {how: "__NV_NOSAT, $KIND"}, import: shared/small_functions}
              - {let: {how: "__NV_SATFINITE, $KIND"}, saturate: true, import: shared/small_functions}

      # NaN becomes the largest positive number.
      - let: [{small: e2m3, KIND: __NV_E2M3, kind: fp6, bits: "8"}, {small: e3m2, KIND: __NV_E3M2, kind: fp6, bits: "8"},
              {small: e2m1, KIND: __NV_E2M1, kind: fp4, bits: "4"}]
        source: cuda_$kind.h (CUDA 13.0)
        needs: defined(HAS_FP4)
        fixed_nan: true
        subjects:
          - let: {has: defined(HAS_FP4), Small: __nv_$kind_$small, Pair: __nv_$kindx2_$small, Quad: __nv_$kindx4_$small}
            import: [shared/small_types, shared/small_widening]
            subjects:
              - {let: {how: "$KIND, cudaRoundNearest"}, import: shared/small_functions}
              - {let: {how: "$KIND, cudaRoundZero"}, round: rz, import: shared/small_functions}

      - let: {small: e8m0, kind: e8m0, bits: "8", has: defined(HAS_FP4), mode: ru, raws: bfloat162raw,
              Small: __nv_fp8_e8m0, Pair: __nv_fp8x2_e8m0, Quad: __nv_fp8x4_e8m0}
        source: cuda_fp8.h (CUDA 13.0)
        needs: defined(HAS_FP4)
        import: shared/small_types
        subjects:
          - let: [{way: rz, WAY: cudaRoundZero}, {way: ru, WAY: cudaRoundPosInf}]
            round: $way
            subjects:
              - {let: {how: "__NV_NOSAT, $WAY"}, import: shared/small_functions}
              - {let: {how: "__NV_SATFINITE, $WAY"}, saturate: true, import: shared/small_functions}
          - op: convert
            from: e8m0
            format: bf16
            types: {bf16: __nv_bfloat16_raw, bf16x2: __nv_bfloat162_raw}
            subjects: [{name: __nv_cvt_e8m0_to_bf16raw}, {name: __nv_cvt_e8m0x2_to_bf162raw, lanes: 2}]
