# Part of shared/intrinsics, once for one lane and once for two. $x2 is "" or "2".
subjects:
  # cuda_fp16.h promises only that NaN gives NaN.
  - {name: __h$op$x2, op: [neg, abs], any_nan_bits: true}
  - {name: __h$op$x2, op: [add, sub, mul, fma]}
  - {name: __h$op$x2_rn, op: [add, sub, mul]}
  - {name: __h$op$x2_sat, op: [add, sub, mul, fma], unit_range: true, needs: $clamps}
  - {name: __hfma$x2_relu, op: fma, relu: true, fixed_nan: true}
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
