# A suite as release 0.1.0 took it. That release wrote the records beside this file.
suite: released
flags: -O2
x86_flags: ""
prelude: |
  static inline float widen(uint32_t a) { a <<= 16; float x; memcpy(&x, &a, 4); return x; }
  static inline uint32_t narrow(uint32_t a) { return (a & 0x7fffffff) > 0x7f800000 ? 0x7fc0 : (a + 0x7fff + (a >> 16 & 1)) >> 16; }
format: bf16
subjects:
  - {name: my_$op, op: [neg], code: a ^ 0x8000}
  - {name: narrow, op: convert, from: f32, code: narrow(a), source: the comment above narrow}
  - {name: chop, op: convert, from: f32, code: a >> 16}
  - {name: off by one, op: convert, from: bf16, format: f32, code: (a << 16) + (a == 0x3f80)}
  - {name: loose, op: abs, ulp: 1, code: (a & 0x7fff) + (a == 0x3f80)}
  - {name: packed, op: abs, lanes: 2, code: a & 0x7fff7fff}
  - {name: absent, op: sqrt, code: a, needs: "0", lacks: no such instruction}
  - name: first only
    op: sum
    from: bf16
    format: f32
    longest: 64
    code: "*out = widen(x[0])"
