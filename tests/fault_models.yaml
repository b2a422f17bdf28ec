# Each subject is named for the model that its diagnosis must give, before any colon.
language: c
portable: true
include: subjects.h
prelude: |
  static inline int is_chopped_up(float f) { return f < 0 && to_bits(f) << 16; }
subjects:
  - {op: convert, from: f32, format: bf16, subjects: [
      {name: rz, code: chop_bf(from_bits(a))},
      {name: "rz: but for NaN", code: a >> 16},
      {name: "rn: where rz is promised", round: rz, code: to_bf(from_bits(a))},
      {name: rd, code: "chop_bf(from_bits(a)) + (a >> 31 && a << 16 && from_bits(a) == from_bits(a))"},
      {name: ru, code: "chop_bf(from_bits(a)) + (!(a >> 31) && a << 16 && from_bits(a) == from_bits(a))"},
      {name: ra, code: "from_bits(a) != from_bits(a) ? 0x7fc0 : (a + 0x8000) >> 16"},
      {name: ro, code: "a >> 16 | (a << 16 != 0)"},
      {name: flush_inputs, code: "to_bf(from_bits(a & 0x7f800000 ? a : a & 0x80000000))"},
      {name: "flush_results: which few inputs tell from flush_inputs", code: flush_bf(to_bf(from_bits(a)))},
      {name: saturate, code: "to_bf(from_bits(a)) - ((to_bf(from_bits(a)) & 0x7fff) == 0x7f80)"},
      {name: ": at random", code: "to_bf(from_bits(a)) ^ (a * 2654435761u >> 26 == 5)"},
      {name: ": one input", code: "to_bf(from_bits(a)) ^ (a == 0x3f808000)"}]}
  - {op: mul, format: bf16, subjects: [
      {name: flush_results, code: flush_bf(to_bf(bf(a) * bf(b)))},
      {name: flush_inputs flush_results, code: flush_bf(to_bf(bf(flush_bf(a)) * bf(flush_bf(b))))},
      {name: swapped_lanes, lanes: 2, code: "to_bf(bf(a & 0xffff) * bf(b & 0xffff)) << 16 | to_bf(bf(a >> 16) * bf(b >> 16))"}]}
  - {name: "rz via_f32: add", op: add, format: bf16, code: chop_bf(bf(a) + bf(b))}
  - {name: "via_f32: where rz is promised", op: convert, from: i32, format: bf16, round: rz, code: chop_bf((int32_t)a)}
  - {name: "rz: a cast", op: convert, from: bf16, format: i32, any_out_of_range: true,
     code: "fabsf(bf(a)) < 0x1p31f ? (int32_t)bf(a) : INT32_MIN"}
  - {name: ": a canonical NaN", op: abs, format: bf16, code: "bf(a) != bf(a) ? 0x7fff : a & 0x7fff"}
  - {op: fma, format: bf16, subjects: [
      {name: "rd via_f32", code: "chop_bf(fmaf(bf(a), bf(b), bf(c))) + is_chopped_up(fmaf(bf(a), bf(b), bf(c)))"},
      {name: via_f32, code: "to_bf(fmaf(bf(a), bf(b), bf(c)))"},
      {name: via_f64, code: double_to_bf((double)bf(a) * bf(b) + bf(c))},
      {name: unfused, code: to_bf(bf(to_bf(bf(a) * bf(b))) + bf(c))}]}
  - {name: "via_f32: f64", op: convert, from: f64, format: f16, code: to_hf((float)from_bits64(a))}
  - {name: "via_f64: i64", op: convert, from: i64, format: bf16, code: double_to_bf((double)(int64_t)a)}
  - {name: twin, op: ne, format: f16, code: hf(a) != hf(b)}
  - {name: "rz: unscreened", op: sqrt, format: f16, code: chop_hf(sqrt(hf(a)))}
  - {name: "flush_inputs: unscreened", op: convert, from: bf16, format: f32, code: flush_bf(a) << 16}
