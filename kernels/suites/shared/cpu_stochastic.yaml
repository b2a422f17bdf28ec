# Part of the cpu suite: stochastic rounding as optimisers do it, by adding the word to the bits that are dropped.
round: sr
source: an unbiased rounder of the suite's own
prelude: |
  static inline uint32_t dither_bf16(float f, uint32_t word) {
      return pick((int32_t)(to_bits(f) & 0x7fffffff) > 0x7f800000, 0x7fc0, (to_bits(f) + word) >> 16);
  }
format: bf16
random_bits: 16
slow: true
subjects:
  - {name: add and truncate, op: convert, from: f32, code: "dither_bf16(a, b)"}
  - {name: float add and truncate, op: add, code: "dither_bf16(widen_bf16(a) + widen_bf16(b), c)"}
