# Release 0.1.0 wrote the record and the checkpoint beside this file, when pow had only a sample.
suite: powers
language: c
subjects:
  - name: my_pow
    op: pow
    format: bf16
    ulp: 0.51
    slow: true
    prelude: |
      static inline float widen(uint32_t h) { float f; h <<= 16; memcpy(&f, &h, 4); return f; }
      static inline uint32_t narrow(float f) {
          uint32_t x;
          memcpy(&x, &f, 4);
          return f != f ? 0x7fc0 : (x + 0x7fff + (x >> 16 & 1)) >> 16;
      }
    code: narrow(powf(widen(a), widen(b)))
  # With WAIT set, this holds the run up, so that it can be interrupted after my_pow has finished.
  - name: my_neg
    op: neg
    format: bf16
    prelude: "char *getenv(const char *); int pause(void);"
    code: "getenv(\"WAIT\") ? pause() : a ^ 0x8000"
