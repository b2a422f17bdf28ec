# Part of the opencl suite: what cl_khr_fp16 adds in the type half$n, but for its relations.
format: f16
types: {f16: half$n, f32: float$n, f64: double$n}
subjects:
  - {let: {Real: half}, import: shared/opencl_math}
  - {name: -half$n, op: neg, code: -a, any_nan_bits: true, flush_inputs: true, source: '$spec, "Unary Operators"'}
  - op: convert
    source: $spec, "Explicit Conversions" and "Rounding Modes"
    flush_inputs: true
    subjects:
      - {name: convert_float$n, from: f16, format: f32}
      - {name: convert_double$n, from: f16, format: f64, needs: $half && $double, lacks: the device lacks cl_khr_fp16 or cl_khr_fp64}
      - let: [{mode: "", way: rn}, {mode: _rte, way: rn}, {mode: _rtz, way: rz}, {mode: _rtp, way: ru}, {mode: _rtn, way: rd}]
        name: convert_half$n$mode
        round: $way
        flush_results: true
        subjects:
          - {from: f32}
          - {from: f64, needs: $half && $double, lacks: the device lacks cl_khr_fp16 or cl_khr_fp64}
  - let: {mode: "", way: rn, integer_way: rz}
    import: shared/opencl_integers
