# Faults of the small formats, named as in faults.yaml. e5m2 is the upper half of f16.
language: c
portable: true
include: subjects.h
op: convert
prelude: |
  /* The nearest code, found by trying each. `away` is how ties go. */
  static inline uint32_t to_e2m1(float x, int away) {
      const float values[] = {0, 0.5f, 1, 1.5f, 2, 3, 4, 6};
      uint32_t code = 0;
      for (int i = 1; i < 8; i++) {
          float middle = (values[i - 1] + values[i]) / 2;
          code += fabsf(x) > middle || (fabsf(x) == middle && (away || i % 2 == 0));
      }
      return x != x ? 7 : code | (to_bits(x) >> 31 << 3);
  }
  static inline uint32_t to_e4m3(float x, int chop, int saturate) {
      /* A bias of 8 has the same codes for half the value, and room for the top binade. */
      uint32_t code = round_double(fabsf(x) < 512 ? fabsf(x) / 2.0 : 0, 3, 8, chop);
      return x != x ? 0x7f : (code > 0x7e || fabsf(x) >= 512 ? 0x7f - saturate : code) | (to_bits(x) >> 31 << 7);
  }
subjects:
  - {format: e2m1, subjects: [
      {name: wrong ties away, from: bf16, code: "to_e2m1(bf(a), 1)"},
      {name: wrong stray bit, from: bf16, code: "to_e2m1(bf(a), 0) | (a == 0x4020) << 4"},
      {name: right e2m1, from: bf16, code: "to_e2m1(bf(a), 0)"},
      {name: wrong nibbles swapped, from: f32, lanes: 2, code: "to_e2m1(from_bits(a), 0) << 4 | to_e2m1(from_bits(a >> 32), 0)"},
      {name: right nibbles, from: f32, lanes: 2, code: "to_e2m1(from_bits(a), 0) | to_e2m1(from_bits(a >> 32), 0) << 4"}]}
  - {from: f32, format: e4m3, subjects: [
      {name: wrong carry stops at the exponent, code: "(to_e4m3(from_bits(a), 0, 0) & 0x87) | (to_e4m3(from_bits(a), 1, 0) & 0x78)"},
      {name: wrong saturates, code: "to_e4m3(from_bits(a), 0, 1)"},
      {name: wrong overflow before rounding, code: "fabsf(from_bits(a)) > 448 ? 0x7f : to_e4m3(from_bits(a), 0, 0)"},
      {name: wrong through bf16, code: "to_e4m3(bf(to_bf(from_bits(a))), 0, 0)"},
      {name: right saturates, saturate: true, code: "to_e4m3(from_bits(a), 0, 1)"},
      {name: right e4m3, code: "to_e4m3(from_bits(a), 0, 0)"}]}
  - {from: e5m2, format: f16, lanes: 2, subjects: [
      {name: wrong bytes swapped, code: a << 24 | (a & 0xff00)},
      {name: right bytes, code: (a & 0xff) << 8 | (a & 0xff00) << 16}]}
  - {from: f32, format: tf32, round: ra, subjects: [
      {name: wrong tf32 chops, code: "from_bits(a) != from_bits(a) ? 0x7fc00000 : a"},
      {name: right tf32 with junk below, code: "from_bits(a) != from_bits(a) ? 0x7fc00000 : a + 0x1000"}]}
