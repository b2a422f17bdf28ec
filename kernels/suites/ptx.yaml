# PTX's instructions for f16, bf16 and the smaller formats, on bits. A subject's name is its instruction.
# Left out, since the oracle has no such operation: .xorsign.abs, .oob, .s2f6x2, and the compares num and nan.
# Left out, since CUDA 13.0 cannot assemble them: ISA 9.1's cvt from bf16x2 to fp8, and from 16-bit pairs to fp6 and fp4.
suite: ptx
language: cuda
source: PTX ISA 9.1
prelude: |
  typedef unsigned short register_h;
  typedef unsigned register_r;
  typedef unsigned long long register_l;
  #define IN(size, x) #size((register_##size)(x))
  #define OUT_h "=h"
  #define OUT_r "=r"
  #define OUT_l "=l"
  #define PTX(out, text, ...) [&] { register_##out d; asm(text : OUT_##out(d) : __VA_ARGS__); return d; }()
  #define PTX_1(out, in, name) PTX(out, name " %0, %1;", IN(in, a))
  #define PTX_2(out, in, name) PTX(out, name " %0, %1, %2;", IN(in, a), IN(in, b))
  #define PTX_3(out, in, name) PTX(out, name " %0, %1, %2, %3;", IN(in, a), IN(in, b), IN(in, c))
  #define PTX_pair(out, in, name) PTX(out, name " %0, %1, %2;", IN(in, a >> 32), IN(in, a))
  #define PTX_1_to_byte(out, in, name) PTX(out, "{ .reg .b8 t; " name " t, %1; cvt.u16.u8 %0, t; }", IN(in, a))
  #define PTX_to_byte(out, in, name) \
      PTX(out, "{ .reg .b8 t; " name " t, %1, %2; cvt.u16.u8 %0, t; }", IN(in, a >> 32), IN(in, a))
  #define PTX_from_byte(out, in, name) PTX(out, "{ .reg .b8 t; cvt.u8.u16 t, %1; " name " %0, t; }", IN(in, a))
  #define PTX_flag(out, in, name) \
      PTX(out, "{ .reg .pred p; " name " p, %1, %2; selp.b16 %0, -1, 0, p; }", IN(in, a), IN(in, b))
  #define PTX_flags(out, in, name) \
      PTX(out, "{ .reg .pred p, q; .reg .b16 x, y; " name " p|q, %1, %2; selp.b16 x, -1, 0, p;" \
               "selp.b16 y, -1, 0, q; mov.b32 %0, {x, y}; }", IN(in, a), IN(in, b))
name: $ptx
code: PTX_$takes($out, $in, "$ptx")
needs: __CUDA_ARCH__ >= $sm0
lacks: needs an NVIDIA GPU of sm_$sm or later
# bf16 came in two steps, at sm_$early and at sm_$late.
subjects:
  - let: {narrow: f16, early: "53", late: "53"}
    format: f16
    subjects:
      - {let: {type: f16, in: h, out: h, mask: u16, predicates: flag}, import: shared/ptx_f16}
      - {let: {type: f16x2, in: r, out: r, mask: u32, predicates: flags}, lanes: 2, import: shared/ptx_f16}
      - import: shared/ptx_cvt
      - let: {takes: "1", in: r, out: h, sm: "53"}
        op: convert
        subjects:
          - let: [{mode: rn, r: rn}, {mode: rz, r: rz}, {mode: rd, r: rm}, {mode: ru, r: rp}]
            from: f32
            round: $mode
            subjects:
              - {let: {ptx: cvt.$r.ftz.f16.f32}, must_flush_inputs: true}
              - {let: {ptx: cvt.$r.sat.f16.f32}, unit_range: true}
          - {let: {ptx: cvt.sat.f32.f16, in: h, out: r}, from: f16, format: f32, unit_range: true}

  - let: {narrow: bf16, early: "80", late: "90"}
    format: bf16
    subjects:
      - {let: {type: bf16, in: h, out: h, mask: u16, predicates: flag}, import: shared/ptx_bf16}
      - {let: {type: bf16x2, in: r, out: r, mask: u32, predicates: flags}, lanes: 2, import: shared/ptx_bf16}
      - import: shared/ptx_cvt
      - {let: {ptx: cvt.ftz.f32.bf16, takes: "1", in: h, out: r, sm: "90"}, op: convert, from: bf16, format: f32,
         must_flush_results: true}

  - let: {takes: "1", in: h, out: h, sm: "90"}
    op: convert
    subjects:
      - let: [{mode: rn, r: rn}, {mode: rz, r: rz}, {mode: rd, r: rm}, {mode: ru, r: rp}]
        round: $mode
        subjects:
          - {let: {ptx: cvt.$r.f16.bf16}, from: bf16, format: f16}
          - {let: {ptx: cvt.$r.bf16.f16}, from: f16, format: bf16}

  - import: [shared/ptx_small, shared/ptx_stochastic]
