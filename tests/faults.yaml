# Kinds of fault that have shipped in real libraries, compilers and GPU headers, each beside a right subject.
# Those named "wrong ..." must fail and those named "right ..." must pass.
language: c
portable: true
include: subjects.h
subjects:
  - {op: convert, from: f32, format: f16, subjects: [
      {name: wrong rounding mode ignored, round: rz, code: to_hf(from_bits(a))},
      {name: right toward zero, round: rz, code: chop_hf(from_bits(a))},
      {name: wrong chops, code: chop_hf(from_bits(a))},
      {name: wrong NaN becomes infinity, code: "(a & 0x7fffe000) == 0x7f800000 ? a >> 16 & 0xfc00 : to_hf(from_bits(a))"},
      {name: wrong carry stops at the exponent,
       code: "(to_hf(from_bits(a)) & 0x83ff) | (chop_hf(from_bits(a)) & 0x7c00)"},
      {name: right f32 to f16, code: to_hf(from_bits(a))}]}
  - {op: convert, from: f32, format: bf16, subjects: [
      {name: wrong ties away, code: "from_bits(a) != from_bits(a) ? 0x7fc0 : (a + 0x8000) >> 16"},
      {name: wrong flushing instruction, code: "to_bf(from_bits(a & 0x7f800000 ? a : a & 0x80000000))"},
      {name: wrong narrowing optimised away, widened: true, code: a},
      {name: right narrow then widen, widened: true, code: to_bits(bf(to_bf(from_bits(a))))}]}
  - {op: convert, from: f64, format: f16, subjects: [
      {name: wrong f64 through f32, code: to_hf((float)from_bits64(a))},
      {name: right f64 to f16, code: to_hf(from_bits64(a))}]}
  - {op: convert, from: f64, format: bf16, subjects: [
      {name: wrong f64 to bf16 through f32, code: to_bf((float)from_bits64(a))},
      {name: wrong one low bit ignored, code: double_to_bf(from_bits64(a & ~(uint64_t)0x20000))},
      {name: right f64 to bf16, code: double_to_bf(from_bits64(a))}]}
  - {op: convert, from: i32, format: bf16, subjects: [
      {name: wrong integer through f32, code: to_bf((float)(int32_t)a)},
      {name: right i32 to bf16, code: double_to_bf((int32_t)a)}]}
  - {op: fma, format: bf16, subjects: [
      {name: wrong fma through f32, code: "to_bf(fmaf(bf(a), bf(b), bf(c)))"},
      {name: wrong fma through f64, code: double_to_bf((double)bf(a) * bf(b) + bf(c))},
      {name: right bf16 fma, code: "fused_bf(a, b, c)"}]}
  - {op: fma, format: f16, subjects: [
      {name: wrong f16 fma through f32, code: "to_hf(fmaf(hf(a), hf(b), hf(c)))"},
      {name: right f16 fma, code: to_hf((double)hf(a) * hf(b) + hf(c))}]}
  - {op: neg, format: bf16, subjects: [
      {name: wrong negation flushes, code: flush_bf(a) ^ 0x8000},
      {name: right negation, code: a ^ 0x8000}]}
  - {op: ne, format: f16, subjects: [
      {name: wrong ordered acts as unordered, code: hf(a) != hf(b)},
      {name: right ordered, code: (hf(a) < hf(b)) | (hf(a) > hf(b))}]}
  - {op: neu, format: bf16, subjects: [
      {name: wrong operator is ordered, code: (bf(a) < bf(b)) | (bf(a) > bf(b))},
      {name: right operator, code: bf(a) != bf(b)}]}
  - {op: min, format: f16, subjects: [
      {name: wrong min of raw bits, code: "a < b ? a : b"},
      {name: right min, code: "least_hf(a, b)"}]}
  - {op: erf, format: bf16, ulp: 1, subjects: [
      {name: wrong clamp swallows NaN, code: "to_bf(erff(fmaxf(fminf(bf(a), 4), -4)))"},
      {name: right erf, code: to_bf(erff(bf(a)))}]}
