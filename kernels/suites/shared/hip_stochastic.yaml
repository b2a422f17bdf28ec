# Part of the hip suite: stochastic rounding to fp8, by the instructions and by the header's own code.
op: convert
from: f32
round: sr
slow: true
word_bits: 32
types: {f32: float}
include: [hip/hip_fp16.h, hip/hip_bf16.h, hip/hip_fp8.h]
source: the suite's own choice; amd_hip_fp8.h (HIP 6.4) promises nothing
subjects:
  - let: [{small: e4m3, kind: fp8, has: HIP_FP8_TYPE_OCP, fnuz: "false", widths: "3, 4", dropped: "20", below: "12"},
          {small: e5m2, kind: bf8, has: HIP_FP8_TYPE_OCP, fnuz: "false", widths: "2, 5", dropped: "21", below: "11"},
          {small: e4m3fnuz, kind: fp8, has: HIP_FP8_TYPE_FNUZ, fnuz: "true", widths: "3, 4", dropped: "20", below: "12"},
          {small: e5m2fnuz, kind: bf8, has: HIP_FP8_TYPE_FNUZ, fnuz: "true", widths: "2, 5", dropped: "21", below: "11"}]
    format: $small
    random_bits: $dropped
    subjects:
      # The instruction adds the top bits of the word.
      - name: v_cvt_sr_$kind_f32
        code: __builtin_amdgcn_cvt_sr_$kind_f32(a, b, 0, 0) & 0xff
        word_shift: $below
        needs: HIP_FP8_CVT_FAST_PATH && $has
        lacks: needs an AMD GPU with instructions for this format, such as gfx942 for FNUZ or gfx1201 for OCP
      # The header adds the low bits.
      - name: cast_to_f8 with stoch
        code: internal::cast_to_f8<float, $fnuz>(a, $widths, true, true, b)
        saturate: true
        needs: $has
        lacks: this version's header has that format only for other devices
