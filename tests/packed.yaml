# Faults of packed calls, named as in faults.yaml.
language: c
portable: true
include: subjects.h
format: bf16
lanes: 2
prelude: |
  static inline uint32_t sum(uint32_t a, uint32_t b) { return to_bf(bf(a) + bf(b)); }
  static inline uint32_t above(uint32_t a, uint32_t b) { return bf(a) > bf(b); }
  static inline uint32_t pair(uint32_t low, uint32_t high) { return low | high << 16; }
  #define LOW(f) f(a & 0xffff, b & 0xffff)
  #define HIGH(f) f(a >> 16, b >> 16)
  #ifndef PLANTED
  #define PLANTED 0
  #endif
subjects:
  - {op: add, subjects: [
      {name: wrong swapped lanes, code: "pair(HIGH(sum), LOW(sum))"},
      {name: wrong high lane copied, code: "pair(LOW(sum), LOW(sum))"},
      {name: wrong low lane copied, code: "pair(HIGH(sum), HIGH(sum))"},
      {name: wrong one operand copied, code: "pair(LOW(sum), sum(a >> 16, b & 0xffff))"},
      {name: right sums, code: "pair(LOW(sum), HIGH(sum)) ^ PLANTED"}]}
  - {op: gt, answer: number, subjects: [
      {name: wrong constant lane, code: "pair(LOW(above) * 0x3f80, 0x3f80)"},
      {name: right lane compares, code: "pair(LOW(above), HIGH(above)) * 0x3f80"}]}
  - {op: gt, subjects: [
      {name: wrong OR, code: LOW(above) | HIGH(above)},
      {name: wrong low lane alone, code: LOW(above)},
      {name: wrong high lane alone, code: HIGH(above)},
      {name: right AND, code: LOW(above) & HIGH(above)}]}
  - {op: convert, from: f32, subjects: [
      {name: wrong packed in reverse, code: "pair(to_bf(from_bits(a >> 32)), to_bf(from_bits(a)))"},
      {name: right packed narrowing, code: "pair(to_bf(from_bits(a)), to_bf(from_bits(a >> 32)))"}]}
  - {op: neg, subjects: [
      {name: wrong negation swaps, code: (a << 16 | a >> 16) ^ 0x80008000},
      {name: right negations, code: a ^ 0x80008000}]}
