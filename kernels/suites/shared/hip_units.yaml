# Part of the hip suite: matrix cores as dot products. AMD states no order or precision for their inner sums.
include: shared/matrix_units.cuh
source: the suite's own choice, which is binary32's precision with truncation; gfx90a flushes subnormals
op: dot
format: f32
adds: true
longest: 4097
identify: true
kept_bits: 23
lacks: this device does not have it
name: $instruction
subjects:
  - threads: 64
    code: if (m) AMD_UNIT($instruction, $Operand, 32, 4, 0, 0, 0)
    subjects:
      - let: [{instruction: mfma_f32_16x16x16f16, type: f16, Operand: f16x4}, {instruction: mfma_f32_16x16x16bf16_1k, type: bf16, Operand: bf16x4}]
        from: $type
        subjects:
          - {needs: defined(__gfx942__) || defined(__gfx950__)}
          - {name: $instruction on gfx90a, needs: defined(__gfx90a__), flush_inputs: true, flush_results: true}
      - let: [{instruction: mfma_f32_16x16x32_fp8_fp8, type: e4m3fnuz, Operand: long}, {instruction: mfma_f32_16x16x32_bf8_bf8, type: e5m2fnuz, Operand: long}]
        from: $type
        kept_bits: 13
        needs: defined(__gfx942__)
  - let: [{instruction: wmma_f32_16x16x16_f16_w32, type: f16, Operand: f16x16, family: __GFX11__},
          {instruction: wmma_f32_16x16x16_bf16_w32, type: bf16, Operand: bf16x16, family: __GFX11__},
          {instruction: wmma_f32_16x16x16_f16_w32_gfx12, type: f16, Operand: f16x8, family: __GFX12__},
          {instruction: wmma_f32_16x16x16_bf16_w32_gfx12, type: bf16, Operand: bf16x8, family: __GFX12__}]
    threads: 32
    from: $type
    needs: defined($family)
    code: if (m) AMD_UNIT($instruction, $Operand, 32, 8)
