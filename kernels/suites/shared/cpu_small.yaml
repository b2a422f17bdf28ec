# Part of the cpu suite: the small formats in plain C, as frameworks have them.
source: ONNX's float8.md and OCP MX, for an implementation of the suite's own
prelude: |
  /* Adding a power of two whose last place is the format's least lets the FPU round the subnormals. */
  static inline uint32_t narrow_small(float f, int fraction, int bias, uint32_t largest, uint32_t overflow, uint32_t nan, uint32_t sign, int one_zero) {
      int32_t size = to_bits(f) & 0x7fffffff, dropped = 23 - fraction, magic = (128 - bias + dropped) << 23;
      uint32_t normal = (uint32_t)(size - ((127 - bias) << 23) + (1 << (dropped - 1)) - 1 + (size >> dropped & 1)) >> dropped;
      uint32_t code = pick(size < (128 - bias) << 23, to_bits(from_bits(size) + from_bits(magic)) - magic, normal);
      code = pick(size > 0x7f800000, nan, pick(code > largest, overflow, code));
      return code | pick((int32_t)to_bits(f) < 0 && (code || !one_zero), sign, 0);
  }
  static inline float widen_small(uint32_t h, int fraction, int bias, uint32_t sign) {
      uint32_t size = h & ~sign, field = size >> fraction;
      float value = ldexpf(field ? (size & ((1u << fraction) - 1)) | 1u << fraction : size, (field ? field : 1) - bias - fraction);
      return h & sign ? -value : value;
  }
  #define narrow_e4m3(f) narrow_small(f, 3, 7, 0x7e, 0x7f, 0x7f, 0x80, 0)
  #define narrow_e5m2(f) narrow_small(f, 2, 15, 0x7b, 0x7c, 0x7f, 0x80, 0)
  #define narrow_e4m3fnuz(f) narrow_small(f, 3, 8, 0x7f, 0x80, 0x80, 0x80, 1)
  #define narrow_e5m2fnuz(f) narrow_small(f, 2, 16, 0x7f, 0x80, 0x80, 0x80, 1)
  #define narrow_e2m3(f) narrow_small(f, 3, 1, 0x1f, 0x1f, 0x1f, 0x20, 0)
  #define narrow_e3m2(f) narrow_small(f, 2, 3, 0x1f, 0x1f, 0x1f, 0x20, 0)
  #define narrow_e2m1(f) narrow_small(f, 1, 1, 7, 7, 7, 8, 0)
  #define widen_e4m3(h) ((h & 0x7f) == 0x7f ? NAN : widen_small(h, 3, 7, 0x80))
  #define widen_e5m2(h) widen_f16(h << 8)
  #define widen_e4m3fnuz(h) (h == 0x80 ? NAN : widen_small(h, 3, 8, 0x80))
  #define widen_e5m2fnuz(h) (h == 0x80 ? NAN : widen_small(h, 2, 16, 0x80))
  #define widen_e2m3(h) widen_small(h, 3, 1, 0x20)
  #define widen_e3m2(h) widen_small(h, 2, 3, 0x20)
  #define widen_e2m1(h) widen_small(h, 1, 1, 8)
  #define widen_e8m0(h) (h == 255 ? NAN : ldexpf(1, (int)h - 127))
subjects:
  - {name: widen, op: convert, from: [e4m3, e5m2, e4m3fnuz, e5m2fnuz, e2m3, e3m2, e2m1, e8m0], format: f32, code: widen_$from(a)}
  - format: [e4m3, e5m2, e4m3fnuz, e5m2fnuz, e2m3, e3m2, e2m1]
    subjects:
      - {name: narrow, op: convert, from: f32, code: narrow_$format(a)}
      - {name: float add, op: add, code: narrow_$format(widen_$format(a) + widen_$format(b))}
      - {name: float mul, op: mul, code: narrow_$format(widen_$format(a) * widen_$format(b))}
  - {name: exponent field, op: convert, from: f32, format: e8m0, round: rz, code: to_bits(a) >> 23 & 255}
  - {name: narrow, op: convert, from: f32, format: tf32, code: "pick(a != a, 0x7fc00000, to_bits(a) + 0xfff + (to_bits(a) >> 13 & 1))"}
