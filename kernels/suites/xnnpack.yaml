# XNNPACK's operators, with the kernels that it chooses for this CPU. docs/libraries.md explains the contracts.
suite: xnnpack
language: c++
flags: -O2 -std=c++17
x86_flags: ""
libraries: XNNPACK
install: >-
  the suite xnnpack needs XNNPACK and a C++ compiler. On Debian or Ubuntu: apt install g++ libxnnpack-dev libpthreadpool-dev.
  For your own build of it: --cflags '-IHEADERS -LFOLDER -Wl,-rpath,FOLDER'
include: shared/xnnpack.hpp
types: {f32: float}
lacks: this XNNPACK does not offer it, for this format on this CPU
subjects:
  - whole_array: true
    subjects:
      - source: the suite's own choice, the correctly rounded result
        name: convert
        op: convert
        code: must(UNARY(convert, $from, $format, $pair, a, out, n))
        runs_if: is_offered(UNARY(convert, $from, $format, $pair, trial_$from, trial_$format, 1))
        subjects:
          - {from: f16, format: f32, let: {pair: f16_f32}}
          - {from: bf16, format: f32, let: {pair: bf16_f32}}
          - {from: f32, format: f16, let: {pair: f32_f16}, slow: true}
          - {from: f32, format: bf16, let: {pair: f32_bf16}, slow: true}

      - format: [f16, bf16]
        let: {values: ""}
        name: $name
        op: $does
        code: must(UNARY($name, $format, $format, $format, a, out, n $values))
        runs_if: is_offered(UNARY($name, $format, $format, $format, trial_$format, trial_$format + 64, 1 $values))
        subjects:
          - source: the suite's own choice, the correctly rounded result
            any_nan_bits: true
            let: [{name: abs, does: abs}, {name: negate, does: neg}, {name: bankers_rounding, does: rint},
                  {name: ceiling, does: ceil}, {name: floor, does: floor}, {name: square, does: square},
                  {name: square_root, does: sqrt}]
          - source: the suite's own choice, an error of at most 1 ulp
            ulp: 1
            let: [{name: reciprocal_square_root, does: rsqrt}, {name: cube_root, does: cbrt}, {name: exp, does: exp},
                  {name: log, does: log}, {name: sine, does: sin}, {name: cosine, does: cos}, {name: tanh, does: tanh}]
          - source: the suite's own choice, the correctly rounded result with either zero
            any_zero: true
            let: [{name: sign, does: sign}, {name: clamp, does: relu6, values: ", 0, 6"}]
          - source: the suite's own choice, an error of at most 1 ulp with either zero
            ulp: 1
            any_zero: true
            subjects:
              - let: [{name: sigmoid, does: sigmoid}, {name: gelu, does: gelu}, {name: approxgelu, does: gelu_tanh},
                      {name: hardswish, does: hardswish}, {name: elu, does: elu, values: ", 1"}]
              - {let: {name: leaky_relu, does: leaky_relu, values: ", 0.25"}, params: {negative_slope: 0.25}}

  - source: the suite's own choice, any order of additions in f32
    format: f16
    accumulator: f32
    op: [sum, mean]
    runs_if: is_offered(reduce(NAMED(xnn_reduce_$op), 1, 1, 2, trial_f16, trial_f16 + 64))
    subjects:
      - {name: reduce $op of rows, code: "must(reduce(NAMED(xnn_reduce_$op), 1, m, n, x, out))"}
      - {name: reduce $op of columns, slow: true, code: "must(reduce_columns(NAMED(xnn_reduce_$op), m, n, x, out))"}
