# Stands in for the vendor's suites and the timed ones, in rehearsal.sh.
language: cuda
include: ../subjects.h
subjects:
  - {name: neg, op: neg, format: f16, code: a ^ 0x8000}
  - {name: abs, op: abs, format: f16, code: a}
  - {name: trap, op: neg, format: f16, code: "(__trap(), a)"}
  - {name: cvt.rna.tf32.f32, op: convert, from: bf16, format: f32, code: "a == 0x7f81 ? 0x7f800000 : a << 16"}
  - {name: __hfma, op: fma, format: bf16, code: "fused_bf(a, b, c)"}
