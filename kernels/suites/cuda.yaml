# NVIDIA's scalar intrinsics. With --device cpu the same rows run the headers' host code.
suite: cuda
language: cuda
flags: -O2
x86_flags: -mf16c
types: {bf16: __nv_bfloat16, f16: __half, f32: float, f64: double,
        i16: short, u16: unsigned short, i32: int, u32: unsigned}
lacks: the header has it for device code only
subjects:
  - include: cuda_bf16.h
    source: cuda_bf16.h (CUDA 13.0)
    format: bf16
    subjects:
      - {name: __bfloat162float, op: convert, from: bf16, format: f32}
      - {name: round trip, op: convert, from: bf16, code: __float2bfloat16(__bfloat162float(a))}
      - {name: __bfloat16_as_short, op: bitcast, from: bf16, format: i16}
      - {name: __bfloat16_as_ushort, op: bitcast, from: bf16, format: u16}
      - {name: __short_as_bfloat16, op: bitcast, from: i16}
      - {name: __ushort_as_bfloat16, op: bitcast, from: u16}
      - {name: __float2bfloat16, op: convert, from: f32}
      - {name: __float2bfloat16_$round, op: convert, from: f32, round: [rn, rz, rd, ru]}
      - {name: __double2bfloat16, op: convert, from: f64}
      - {name: __int2bfloat16_rn, op: convert, from: i32}
      - {name: __uint2bfloat16_rn, op: convert, from: u32}
      - needs: defined(__CUDA_ARCH__)
        subjects:
          - {name: __int2bfloat16_$round, op: convert, from: i32, round: [rz, rd, ru]}
          - {name: __uint2bfloat16_$round, op: convert, from: u32, round: [rz, rd, ru]}
          - {name: hsqrt, op: sqrt}
      - name: __hfma
        op: fma
        needs: __CUDA_ARCH__ >= 800
        lacks: the header has it for device code only, from sm_80
      - {name: __h$op, op: [neg, abs, add, sub, mul, div]}
      - {name: __h$op, op: [min, max], strict_order: true, fixed_nan: true}
      - {name: __h$op, op: [eq, ne, lt, le, gt, ge, equ, neu, ltu, leu, gtu, geu]}

  - include: cuda_fp16.h
    source: cuda_fp16.h (CUDA 13.0)
    format: f16
    subjects:
      - {name: __half2float, op: convert, from: f16, format: f32}
      - {name: round trip, op: convert, from: f16, code: __float2half(__half2float(a))}
      - {name: __half_as_short, op: bitcast, from: f16, format: i16}
      - {name: __half_as_ushort, op: bitcast, from: f16, format: u16}
      - {name: __short_as_half, op: bitcast, from: i16}
      - {name: __ushort_as_half, op: bitcast, from: u16}
      - {name: __float2half, op: convert, from: f32}
      - {name: __float2half_$round, op: convert, from: f32, round: [rn, rz, rd, ru]}
      - {name: __double2half, op: convert, from: f64}
      - {name: __int2half_$round, op: convert, from: i32, round: [rn, rz, rd, ru]}
      - {name: __uint2half_$round, op: convert, from: u32, round: [rn, rz, rd, ru]}
      - needs: defined(__CUDA_ARCH__)
        subjects:
          - {name: hsqrt, op: sqrt}
          - {name: __hfma, op: fma}
      - {name: __h$op, op: [neg, abs, add, sub, mul, div]}
      - {name: __h$op, op: [min, max], strict_order: true, fixed_nan: true}
      - {name: __h$op, op: [eq, ne, lt, le, gt, ge, equ, neu, ltu, leu, gtu, geu]}
