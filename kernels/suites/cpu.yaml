# What a CPU program gets: the route that frameworks take, the compiler's own types, and the instructions of x86 and Arm.
suite: cpu
language: c
flags: -O3 -march=native
x86_flags: -mprefer-vector-width=512
subjects:
  # Widen to float, operate there, narrow to nearest even. Formats with no type here are passed as bits.
  - source: IEEE 754 arithmetic in binary32, then one rounding; the suite's own choice
    types: {f32: float, f64: double, i32: int32_t, u32: uint32_t}
    prelude: |
      static inline float from_bits(uint32_t x) { float f; memcpy(&f, &x, 4); return f; }
      static inline uint32_t to_bits(float f) { uint32_t x; memcpy(&x, &f, 4); return x; }
      static inline uint32_t pick(int which, uint32_t x, uint32_t y) { return (x & -which) | (y & ~-which); }

      static inline float widen_bf16(uint32_t h) { return from_bits(h << 16); }
      static inline uint32_t narrow_bf16(float f) {
          uint32_t x = to_bits(f);
          return pick((int32_t)(x & 0x7fffffff) > 0x7f800000, 0x7fc00000, x + 0x7fff + (x >> 16 & 1)) >> 16;
      }

      /* Next to 0.5 a float's last place is 2^-24, so adding or removing 0.5 converts f16's subnormals. */
      static inline float widen_f16(uint32_t h) {
          int32_t size = h & 0x7fff;
          uint32_t normal = (size << 13) + (size >= 0x7c00 ? 224 << 23 : 112 << 23);
          uint32_t subnormal = to_bits(from_bits(0x3f000000 | size) - 0.5f);
          return from_bits(pick(size < 0x400, subnormal, normal) | (h & 0x8000) << 16);
      }
      static inline uint32_t narrow_f16(float f) {
          int32_t size = to_bits(f) & 0x7fffffff;
          uint32_t normal = (uint32_t)(size - (112 << 23) + 0xfff + (size >> 13 & 1)) >> 13;
          uint32_t subnormal = to_bits(from_bits(size) + 0.5f) & 0x7ff;
          uint32_t code = pick(size < 113 << 23, subnormal, normal < 0x7c00 ? normal : 0x7c00);
          return pick(size > 0x7f800000, 0x7e00, code) | (to_bits(f) >> 16 & 0x8000);
      }

      /* For a float that the format holds. A NaN keeps its sign and payload, as neg, abs and copysign demand. */
      static inline uint32_t unwiden_bf16(float f) { return to_bits(f) >> 16; }
      static inline uint32_t unwiden_f16(float f) {
          uint32_t x = to_bits(f);
          return pick((x & 0x7fffffff) > 0x7f800000, (x >> 16 & 0x8000) | (x >> 13 & 0x7fff), narrow_f16(f));
      }

      /* fminf and fmaxf, in a form that vectorises. */
      static inline float lesser(float x, float y) { return from_bits(pick((x < y) | (y != y), to_bits(x), to_bits(y))); }
      static inline float greater(float x, float y) { return from_bits(pick((x > y) | (y != y), to_bits(x), to_bits(y))); }
    subjects:
      - {name: widen, op: convert, from: [bf16, f16], format: f32, code: widen_$from(a)}
      - {name: round trip, op: convert, from: bf16, format: bf16, code: narrow_bf16(widen_bf16(a))}
      - {name: round trip, op: convert, from: f16, format: f16, code: narrow_f16(widen_f16(a))}
      - format: [bf16, f16]
        name: float $op
        subjects:
          - {name: narrow, op: convert, from: f32, code: narrow_$format(a)}
          - {name: narrow via float, op: convert, from: [i32, u32, f64], via_f32: true, code: narrow_$format((float)a)}
          - {op: neg, code: unwiden_$format(-widen_$format(a))}
          - {op: abs, code: unwiden_$format(fabsf(widen_$format(a)))}
          - {op: sqrt, code: narrow_$format(sqrtf(widen_$format(a)))}
          - {op: add, code: narrow_$format(widen_$format(a) + widen_$format(b))}
          - {op: sub, code: narrow_$format(widen_$format(a) - widen_$format(b))}
          - {op: mul, code: narrow_$format(widen_$format(a) * widen_$format(b))}
          - {op: div, code: narrow_$format(widen_$format(a) / widen_$format(b))}
          - op: fma
            via_f32: true
            code: narrow_$format(fmaf(widen_$format(a), widen_$format(b), widen_$format(c)))
          - {op: min, code: "narrow_$format(lesser(widen_$format(a), widen_$format(b)))"}
          - {op: max, code: "narrow_$format(greater(widen_$format(a), widen_$format(b)))"}
          - {op: eq, code: widen_$format(a) == widen_$format(b)}
          - {op: ne, code: (widen_$format(a) < widen_$format(b)) | (widen_$format(a) > widen_$format(b))}
          - {op: lt, code: widen_$format(a) < widen_$format(b)}
          - {op: le, code: widen_$format(a) <= widen_$format(b)}
          - {op: gt, code: widen_$format(a) > widen_$format(b)}
          - {op: ge, code: widen_$format(a) >= widen_$format(b)}
          - {op: equ, code: "!(widen_$format(a) < widen_$format(b)) & !(widen_$format(a) > widen_$format(b))"}
          - {op: neu, code: widen_$format(a) != widen_$format(b)}
          - {op: ltu, code: "!(widen_$format(a) >= widen_$format(b))"}
          - {op: leu, code: "!(widen_$format(a) > widen_$format(b))"}
          - {op: gtu, code: "!(widen_$format(a) <= widen_$format(b))"}
          - {op: geu, code: "!(widen_$format(a) < widen_$format(b))"}

      # The C library's float functions, narrowed. C promises no accuracy. Narrowing a float that is 16 of its own
      # ulps off gives 0.5 + 16 * 2^-13 ulp in f16, and 0.5 + 16 * 2^-16 in bf16.
      - name: $opf
        format: [bf16, f16]
        subjects:
          - source: C with IEEE 754 arithmetic, where these are exact
            subjects:
              - {op: [trunc, ceil, floor, rint, round], code: narrow_$format($opf(widen_$format(a)))}
              - {op: copysign, code: "unwiden_$format(copysignf(widen_$format(a), widen_$format(b)))"}
              - {op: fmod, slow: true, code: "narrow_$format(fmodf(widen_$format(a), widen_$format(b)))"}
          - {format: bf16, slow: true, ulp: 0.500245, import: shared/libm}
          - {format: f16, slow: true, ulp: 0.501954, import: shared/libm}
      - import: [shared/cpu_small, shared/cpu_stochastic, shared/cpu_arrays, shared/cpu_rows, shared/cpu_matrices, shared/libm_f32]

  - import: shared/blocks

  - source: C with IEEE 754 arithmetic; for __bf16, the suite's own choice
    types: {f16: _Float16, bf16: __bf16, f32: float, f64: double, i32: int32_t, u32: uint32_t}
    prelude: |
      #ifdef __FLT16_MAX__
      #define HAS_f16 1
      #endif
      #if defined(__BFLT16_MAX__) || (__clang_major__ >= 17 && (defined(__x86_64__) || defined(__aarch64__)))
      #define HAS_bf16 1
      #endif
    subjects:
      - format: f16
        needs: defined(HAS_f16)
        lacks: this compiler has no _Float16
        subjects:
          - {name: (float)_Float16, op: convert, from: f16, format: f32, code: (float)a}
          - {name: (double)_Float16, op: convert, from: f16, format: f64, code: (double)a}
          - {name: _Float16 round trip, op: convert, from: f16, code: (_Float16)(float)a}
          - {name: _Float16 bits, op: bitcast, from: f16, code: a}
          - {name: (_Float16)float, op: convert, from: f32, code: (_Float16)a}
          - {name: (_Float16)$from, op: convert, from: [i32, u32, f64], slow: true, code: (_Float16)a}
          - {name: _Float16 negation, op: neg, code: -a}
          - {name: _Float16 +, op: add, code: a + b}
          - {name: _Float16 -, op: sub, code: a - b}
          - {name: _Float16 *, op: mul, code: a * b}
          - {name: _Float16 /, op: div, code: a / b}
          - {name: _Float16 ==, op: eq, code: a == b}
          - {name: _Float16 !=, op: neu, code: a != b}
          - {name: _Float16 <, op: lt, code: a < b}
          - {name: _Float16 <=, op: le, code: a <= b}
          - {name: _Float16 >, op: gt, code: a > b}
          - {name: _Float16 >=, op: ge, code: a >= b}
      - format: bf16
        needs: defined(HAS_bf16)
        lacks: this compiler has no __bf16 arithmetic (gcc 13 and clang 17 have it; choose one with --cc)
        subjects:
          - {name: (float)__bf16, op: convert, from: bf16, format: f32, code: (float)a}
          - {name: (double)__bf16, op: convert, from: bf16, format: f64, code: (double)a}
          - {name: __bf16 round trip, op: convert, from: bf16, code: (__bf16)(float)a}
          - {name: __bf16 bits, op: bitcast, from: bf16, code: a}
          - name: __bf16 negation
            op: neg
            code: -a
            any_nan_bits: true
            source: C11 F.2.1, which leaves signalling NaNs undefined; the compilers evaluate __bf16 in float
          # Without AVX512-BF16, every narrowing is a call into the compiler's run-time library.
          - slow: true
            subjects:
              - {name: (__bf16)float, op: convert, from: f32, code: (__bf16)a}
              - {name: (__bf16)f64, op: convert, from: f64, code: (__bf16)a}
              - {name: (__bf16)$from, op: convert, from: [i32, u32], via_f32: true, code: (__bf16)a}
              - {name: __bf16 +, op: add, code: a + b}
              - {name: __bf16 -, op: sub, code: a - b}
              - {name: __bf16 *, op: mul, code: a * b}
              - {name: __bf16 /, op: div, code: a / b}
          - {name: __bf16 ==, op: eq, code: a == b}
          - {name: __bf16 !=, op: neu, code: a != b}
          - {name: __bf16 <, op: lt, code: a < b}
          - {name: __bf16 <=, op: le, code: a <= b}
          - {name: __bf16 >, op: gt, code: a > b}
          - {name: __bf16 >=, op: ge, code: a >= b}

  - op: convert
    types: {f32: float}
    prelude: |
      #if defined(__F16C__) || defined(__AVX512BF16__)
      #include <immintrin.h>
      #endif
      #define IMMEDIATE_rn 0
      #define IMMEDIATE_rd 1
      #define IMMEDIATE_ru 2
      #define IMMEDIATE_rz 3
    subjects:
      - source: Intel SDM, VCVTPH2PS and VCVTPS2PH
        needs: defined(__F16C__)
        lacks: the CPU or the flags give no F16C
        subjects:
          - {name: _cvtsh_ss, from: f16, format: f32}
          - {name: _cvtss_sh, from: f32, format: f16, round: [rn, rz, rd, ru], code: "_cvtss_sh(a, IMMEDIATE_$round)"}
      - name: _mm_cvtneps_pbh
        source: Intel SDM, VCVTNEPS2BF16, which reads subnormal inputs as zero
        needs: defined(__AVX512BF16__) && defined(__AVX512VL__)
        lacks: the CPU or the flags give no AVX512-BF16
        from: f32
        format: bf16
        flush_inputs: true
        code: _mm_extract_epi16((__m128i)_mm_cvtneps_pbh(_mm_set_ss(a)), 0)

  - name: _mm_dpbf16_ps
    source: Intel SDM, VDPBF16PS, which is two flushing fmas with the high pair first
    needs: defined(__AVX512BF16__) && defined(__AVX512VL__)
    lacks: the CPU or the flags give no AVX512-BF16
    op: dot
    from: bf16
    format: f32
    adds: true
    longest: 4097
    flush_inputs: true
    flush_results: true
    identify: true
    slow: true
    model: block=1 nearest=true flush_inputs=true flush_results=true high_first=true
    prelude: |
      #if defined(__AVX512BF16__) && defined(__AVX512VL__)
      #include <immintrin.h>
      static inline __m128bh pair_at(const uint16_t *row, size_t i, size_t n) {
          return (__m128bh)_mm_cvtsi32_si128((int)(row[i] | (i + 1 < n ? (uint32_t)row[i + 1] << 16 : 0)));
      }
      #endif
    code: for (size_t i = 0; i < n; i += 2) *out = _mm_cvtss_f32(_mm_dpbf16_ps(_mm_set_ss(*out), pair_at(x, i, n), pair_at(y, i, n)))

  - import: shared/cpu_arm

  - language: c++
    source: Eigen 3.4's documentation; it states no order and no wider accumulator
    needs: defined(EIGEN_WORLD_VERSION)
    lacks: Eigen is not installed
    types: {f16: Eigen::half, bf16: Eigen::bfloat16}
    prelude: |
      #if __has_include(<Eigen/Core>)
      #include <Eigen/Core>
      #elif __has_include(<eigen3/Eigen/Core>)
      #include <eigen3/Eigen/Core>
      #endif
      #ifdef EIGEN_WORLD_VERSION
      template <class T> auto column(const T *x, size_t n) { return Eigen::Matrix<T, Eigen::Dynamic, 1>::Map(x, n); }
      #endif
    let:
      # Its numeric_limits says that bfloat16 has no subnormals, and with AVX512-BF16 it does flush them.
      - {narrow: bf16, flushes: "true"}
      - {narrow: f16, flushes: "false"}
    format: $narrow
    flush_inputs: $flushes
    flush_results: $flushes
    subjects:
      - {name: Eigen sum, op: sum, code: "*out = column(x, n).sum()"}
      - {name: Eigen dot, op: dot, code: "*out = column(x, n).dot(column(y, n))"}
