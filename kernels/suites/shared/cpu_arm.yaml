# Part of the cpu suite: Arm's f16 and bf16 instructions, through their intrinsics. docs/arm.md explains the contracts.
include: shared/cpu_arm.h
types: {f16: float16_t, f32: float, i32: int32_t, u32: uint32_t, i16: int16_t, u16: uint16_t}
subjects:
  - source: Arm Architecture Reference Manual, FCVTL and FCVTN
    needs: defined(__aarch64__)
    lacks: the CPU is no 64-bit Arm
    op: convert
    whole_array: true
    subjects:
      - {name: vcvt_f32_f16, from: f16, format: f32, code: "EACH_VECTOR(0, vcvt_f32_f16(LOAD(float16x4_t, a)))"}
      - {name: vcvt_f16_f32, from: f32, format: f16, round: [rn, rz, rd, ru], slow: true,
         code: "EACH_VECTOR(MODE_$round, vcvt_f16_f32(LOAD(float32x4_t, a)))"}

  - source: Arm Architecture Reference Manual, FEAT_FP16
    needs: defined(__ARM_FEATURE_FP16_SCALAR_ARITHMETIC) && defined(__ARM_FEATURE_FP16_VECTOR_ARITHMETIC)
    lacks: the CPU or the flags give no Arm FP16 arithmetic
    format: f16
    subjects:
      # A name that ends in h is a scalar instruction, and one that ends in q takes eight lanes.
      - op: $does
        let: [{v: vabs, does: abs}, {v: vneg, does: neg}, {v: vsqrt, does: sqrt}, {v: vrnd, does: trunc}, {v: vrnda, does: round},
              {v: vrndm, does: floor}, {v: vrndn, does: rint}, {v: vrndp, does: ceil}]
        subjects:
          - {name: $vh_f16}
          - {name: $vq_f16, whole_array: true, code: "EACH_VECTOR(0, $vq_f16(HALVES(a)))"}
      - op: [add, sub, mul, div]
        subjects:
          - {name: v$oph_f16}
          - {name: v$opq_f16, whole_array: true, slow: true, round: [rn, rz, rd, ru],
             code: "EACH_VECTOR(MODE_$round, v$opq_f16(HALVES(a), HALVES(b)))"}
      - op: fma
        subjects:
          - {name: vfmah_f16, code: "vfmah_f16(c, a, b)"}
          - {name: vfmaq_f16, whole_array: true, slow: true, round: [rn, rz, rd, ru],
             code: "EACH_VECTOR(MODE_$round, vfmaq_f16(HALVES(c), HALVES(a), HALVES(b)))"}
      # All four rank -0 below +0. FMAXNM and FMINNM give NaN for a signalling NaN, which strict_order would forbid.
      - op: $does
        let: [{v: vmax, does: max_nan, strict: "true"}, {v: vmin, does: min_nan, strict: "true"},
              {v: vmaxnm, does: max, strict: "false"}, {v: vminnm, does: min, strict: "false"}]
        strict_order: $strict
        subjects:
          - {name: $vh_f16}
          - {name: $vq_f16, whole_array: true, slow: true, code: "EACH_VECTOR(0, $vq_f16(HALVES(a), HALVES(b)))"}
      - {name: v$opnmh_f16 of numbers, op: [max, min], strict_order: true, slow: true, domain: {a: [-inf, inf], b: [-inf, inf]},
         code: "v$opnmh_f16(a, b)"}
      - {name: vc$oph_f16, op: [eq, ge, gt, le, lt], answer: mask}
      - op: convert
        subjects:
          - from: f16
            round: $mode
            let: [{v: vcvt, mode: rz}, {v: vcvtn, mode: rn}, {v: vcvta, mode: ra}, {v: vcvtm, mode: rd}, {v: vcvtp, mode: ru}]
            subjects:
              - {name: $vh_s32_f16, format: i32}
              - {name: $vq_u16_f16, format: u16, whole_array: true, code: "EACH_VECTOR(0, $vq_u16_f16(HALVES(a)))"}
          - {name: vcvth_f16_s32, from: i32}
          - {name: vcvtq_f16_u16, from: u16, whole_array: true, code: "EACH_VECTOR(0, vcvtq_f16_u16(LOAD(uint16x8_t, a)))"}

  - needs: defined(__aarch64__) && defined(__ARM_FEATURE_BF16_VECTOR_ARITHMETIC)
    lacks: the CPU or the flags give no Arm BF16
    subjects:
      - source: Arm Architecture Reference Manual, BFCVT, BFCVTN and BFCVTN2
        op: convert
        from: f32
        format: bf16
        types: {bf16: bfloat16_t}
        subjects:
          - {name: vcvth_bf16_f32}
          - {name: vcvtq_low_bf16_f32 and high, whole_array: true, slow: true, round: [rn, rz, rd, ru],
             code: "EACH_VECTOR(MODE_$round, narrow_both_halves(LOAD(float32x4x2_t, a)))"}
      - op: dot
        from: bf16
        format: f32
        adds: true
        longest: 4097
        identify: true
        slow: true
        let: [{v: vbfdotq_f32, instruction: BFDOT, width: "2"}, {v: vbfmmlaq_f32, instruction: BFMMLA, width: "4"}]
        subjects:
          - name: $v
            source: Arm Architecture Reference Manual, $instruction, which rounds each step to odd and flushes
            round: ro
            flush_inputs: true
            flush_results: true
            model: block=2 flush_inputs=true flush_results=true odd=true adds_last=true unfused=true
            code: EACH_ROW(0, m, step_$v, $width)
          - name: $v with FPCR.EBF
            source: Arm Architecture Reference Manual, $instruction with FEAT_EBF16, which fuses each pair of products
            runs_if: has_ebf16()
            lacks: the CPU or the flags give no Arm EBF16
            model: block=2 nearest=true adds_last=true
            code: EACH_ROW(MODE_EBF, m, step_$v, $width)
