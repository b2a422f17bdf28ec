# Part of the cpu suite: the C library's float functions on all 2^32 inputs. Each takes up to a minute of one core.
name: $opf
format: f32
on_request: true
subjects:
  - source: C with IEEE 754 arithmetic, where these are correctly rounded or exact
    op: [sqrt, trunc, ceil, floor, rint, round]
    code: $opf(a)
  # C promises no accuracy, and the GNU C Library's manual aims only for "a few ulp".
  - source: the suite's own choice, a result within 16 ulps
    ulp: 16
    subjects:
      - op: [cbrt, exp, exp2, expm1, log, log2, log10, log1p, sin, cos, tan, asin, acos, atan,
             sinh, cosh, tanh, asinh, acosh, atanh, erf, erfc, tgamma, lgamma]
        code: $opf(a)
      - {op: exp10, prelude: "float exp10f(float);", code: exp10f(a)}
