# Part of the cpu suite.
source: the suite's own choice, a float result within 16 of its own ulps and then one rounding
subjects:
  - op: [cbrt, exp, exp2, expm1, log, log2, log10, log1p, sin, cos, tan, asin, acos, atan,
         sinh, cosh, tanh, asinh, acosh, atanh, erf, erfc, tgamma, lgamma]
    code: narrow_$format($opf(widen_$format(a)))
  - {op: exp10, prelude: "float exp10f(float);", code: narrow_$format(exp10f(widen_$format(a)))}
  - {name: 1 / x, op: rcp, code: narrow_$format(1 / widen_$format(a))}
  - {name: 1 / sqrtf, op: rsqrt, code: narrow_$format(1 / sqrtf(widen_$format(a)))}
  - code: narrow_$format($opf(widen_$format(a), widen_$format(b)))
    subjects: [{op: pow, slow: false}, {op: [hypot, atan2]}]
