# Part of shared/intrinsics, once for one lane and once for two. $x2 is "" or "2".
subjects:
  - {name: __h$op$x2, op: [neg, abs, add, sub, mul, fma]}
  - {name: __h$op$x2_rn, op: [add, sub, mul]}
  # The headers do not say what a clamp makes of -0.
  - {name: __h$op$x2_sat, op: [add, sub, mul, fma], unit_range: true, any_zero: true, needs: $clamps}
  - {name: __hfma$x2_relu, op: fma, relu: true, any_zero: true, fixed_nan: true}
  - strict_order: true
    fixed_nan: true
    subjects:
      - {name: __h$op$x2, op: [min, max]}
      - {name: __hmin$x2_nan, op: min_nan}
      - {name: __hmax$x2_nan, op: max_nan}
  - name: h$x2$op
    op: [trunc, ceil, floor, rint, sqrt, rsqrt, rcp, log, log2, log10, exp, exp2, exp10, cos, sin, tanh]
  - name: h$x2tanh_approx
    op: tanh
    steps: 1
    source: CUDA Programming Guide, mathematical functions; an observed maximum and no guarantee
