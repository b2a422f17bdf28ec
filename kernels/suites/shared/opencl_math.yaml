# Part of the opencl suite: arithmetic and the math functions in the type $Real$n, with the specification's bounds.
profile: opencl
types: {$format: $Real$n}
subjects:
  - let: [{kind: add, sign: +}, {kind: sub, sign: "-"}, {kind: mul, sign: "*"}, {kind: div, sign: /}]
    name: $Real$n $sign $Real$n
    op: $kind
    code: a $sign b
  - {name: 1 / $Real$n, op: rcp, code: ($Real)1 / a}
  - {name: fma($Real$n), op: fma, code: "fma(a, b, c)"}
  - {name: fabs($Real$n), op: abs, code: fabs(a)}
  - {name: f$op($Real$n), op: [min, max], code: "f$op(a, b)"}
  - {name: $op($Real$n), op: [copysign, fmod, pow, hypot, atan2], code: "$op(a, b)"}
  - name: $op($Real$n)
    op: [ceil, floor, rint, round, trunc, sqrt, rsqrt, cbrt, exp, exp2, exp10, expm1, log, log2, log10, log1p,
         sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh, erf, erfc, tgamma]
    code: $op(a)
