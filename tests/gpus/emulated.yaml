# For test_emulated.c. A name's first word says what must become of the subject, and for a skip the rest is in the reason.
language: hip
source: IEEE 754, and AMD's ISA manuals for conversions to integers and for min and max
prelude: |
  typedef _Float16 f16x2 __attribute__((ext_vector_type(2)));
  extern "C" __device__ float expf_of_the_host(float);
  static const unsigned short sign_of_each[2] = {0, 0x8000};
  __attribute__((noinline)) static _Float16 far_root(_Float16 x) { return __builtin_sqrtf16(x); }
  __attribute__((noinline)) static unsigned far_sign(unsigned bits) { return sign_of_each[bits >> 15 & 1]; }
  #ifndef __gfx942__
  #error this is not device code
  #endif
types: {f16: _Float16, f16x2: f16x2, bf16: __bf16, f32: float, f64: double, i16: short, i32: int, u32: unsigned, i64: long}
format: f16
subjects:
  - {name: pass fma, op: fma, code: "__builtin_fmaf16(a, b, c)"}
  - {name: pass packed fma, op: fma, lanes: 2, code: "__builtin_elementwise_fma(a, b, c)"}
  - {name: pass min, op: min, strict_order: true, code: "__builtin_fminf16(a, b)"}
  - {name: pass packed max, op: max, lanes: 2, strict_order: true, code: "__builtin_elementwise_max(a, b)"}
  - {name: pass neg, op: neg, code: -a}
  - {name: pass packed abs, op: abs, lanes: 2, code: __builtin_elementwise_abs(a)}
  - {name: pass copysign, op: copysign, code: "__builtin_copysignf16(a, b)"}
  - {name: pass to an integer, op: convert, from: f16, format: [i16, u32], round: rz, code: a}
  - {name: pass from unsigned, op: convert, from: u32, code: (_Float16)a}
  - {name: pass bf16 division, op: div, format: bf16, code: a / b}
  - {name: pass a call and a table, op: abs, types: {f16: bits}, code: a ^ far_sign(a)}
  # Between them these read every argument of each kind of entry point.
  - {name: pass packed compare, op: lt, lanes: 2, code: a.x < b.x && a.y < b.y}
  - {name: pass widened, op: convert, from: f32, widened: true, code: (float)(_Float16)a}
  - {name: pass array, op: iota, format: i32, code: "for (size_t i = 0; i < n; i++) out[i] = i"}
  - {name: pass whole array, op: neg, whole_array: true, code: "for (size_t i = 0; i < n; i++) out[i] = -a[i]"}
  - {name: fail at one input, op: neg, code: "a == (_Float16)1.5 ? a : -a"}
  - {name: skip hardware approximation (fdiv half), op: div, code: a / b}
  - {name: skip hardware approximation (llvm.sqrt.f16), op: sqrt, code: far_root(a)}
  - {name: skip hardware approximation (llvm.amdgcn.rcp.f32), op: rcp, code: (_Float16)__builtin_amdgcn_rcpf(a)}
  - {name: skip fused with a sum, op: fma, code: a * b + c}
  - {name: skip (fptosi half to i64), op: convert, from: f16, format: i64, round: rz, code: a}
  - {name: skip (sitofp i32 to bfloat), op: convert, from: i32, format: bf16, code: (__bf16)a}
  - {name: skip GPU's threads, op: neg, code: "threadIdx.x ? a : -a"}
  - {name: skip model llvm.amdgcn.cvt.pk.fp8.f32, op: convert, from: f32, format: e4m3fnuz,
     code: "__builtin_amdgcn_cvt_pk_fp8_f32(a, a, 0, false) & 0xff"}
  - {name: skip model asm, op: neg, code: "({ asm(\"v_xor_b32 %0, 0x8000, %0\" : \"+v\"(a)); a; })"}
  - {name: "skip uses expf_of_the_host, which", op: exp, code: (_Float16)expf_of_the_host(a)}
