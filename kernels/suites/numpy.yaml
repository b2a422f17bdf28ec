# NumPy's float16, and the bfloat16 that ml_dtypes adds to it. docs/frameworks.md explains the contracts.
suite: numpy
language: python
prelude: |
  import ml_dtypes
  import numpy as np

  TYPES = {"f16": np.float16, "bf16": ml_dtypes.bfloat16, "f32": np.float32, "f64": np.float64, "i32": np.int32,
           "i16": np.int16, "i8": np.int8, "u8": np.uint8, "e4m3": ml_dtypes.float8_e4m3fn,
           "e5m2": ml_dtypes.float8_e5m2}
format: [bf16, f16]
subjects:
  - source: the suite's own choice, the correctly rounded result
    any_nan_bits: true
    subjects:
      - {name: np.negative, op: neg}
      - {name: np.positive, formula: a}
      - {name: np.absolute, op: abs}
      - {name: np.fabs, op: abs}
      - {name: np.conjugate, formula: a}
      - {slow: true, name: np.copysign, op: copysign}
      - {name: np.sign, op: sign}
      - {name: np.sqrt, op: sqrt}
      - {name: np.square, op: square}
      - {name: np.reciprocal, op: rcp}
      - {slow: true, name: np.add, op: add}
      - {slow: true, name: np.subtract, op: sub}
      - {slow: true, name: np.multiply, op: mul}
      - {slow: true, name: np.divide, op: div}
      - {slow: true, name: np.fmod, op: fmod}
      - {slow: true, name: np.remainder, op: floor_mod}
      - {slow: true, name: np.floor_divide, op: floor_divide}
      - {name: np.trunc, op: trunc}
      - {name: np.ceil, op: ceil}
      - {name: np.floor, op: floor}
      - {name: np.rint, op: rint}
      - {name: np.round, op: rint}
      - {name: np.fix, op: trunc}
      - {name: np.modf fraction, formula: "isinf(a) ? copysign(0, a) : fmod(a, 1)", code: "np.modf(a)[0]"}
      - {name: np.modf integer, op: trunc, code: "np.modf(a)[1]"}
      - {name: np.ldexp by 3, formula: a * 8, code: "np.ldexp(a, 3)"}
      - {name: np.ldexp by -3, formula: a / 8, code: "np.ldexp(a, -3)"}
      - {name: np.nan_to_num, op: nan_to_num}
      - {slow: true, name: np.heaviside, formula: "isnan(a) ? a : a < 0 ? 0 : a > 0 ? 1 : b"}
      - {slow: true, name: np.fmin, op: min}
      - {slow: true, name: np.fmax, op: max}
      - {slow: true, name: np.minimum, op: min_nan}
      - {slow: true, name: np.maximum, op: max_nan}
      - {slow: true, name: np.clip, op: clamp, code: "np.clip(a, b, c).astype(a.dtype)", any_zero: true}
      - {slow: true, name: np.equal, op: eq}
      - {slow: true, name: np.not_equal, op: neu}
      - {slow: true, name: np.less, op: lt}
      - {slow: true, name: np.less_equal, op: le}
      - {slow: true, name: np.greater, op: gt}
      - {slow: true, name: np.greater_equal, op: ge}
      - {name: np.isnan, op: isnan}
      - {name: np.isinf, op: isinf}
      - {name: astype bool, op: nonzero, code: a.astype(bool)}
      - name: astype
        op: convert
        code: a.astype(TYPES["$format"])
        any_out_of_range: true
        subjects:
          - {from: [f32, f64, i32], slow: true}
          - {from: [i16, u8, e4m3, e5m2]}
          - {from: [bf16, f16], format: [f32, f64, e4m3, e5m2]}
          - {from: [bf16, f16], format: [i32, i16, i8], round: rz}
          - {from: f16, format: bf16}
          - {from: bf16, format: f16}
          - {from: f32, format: [e4m3, e5m2], slow: true}
  - source: the suite's own choice, an error of at most 1 ulp
    ulp: 1
    subjects:
      - {name: np.$op, op: [cbrt, exp, exp2, expm1, log, log2, log10, log1p, sin, cos, tan, sinh, cosh, tanh]}
      - {slow: true, name: np.hypot, op: hypot}
      - {name: np.arcsin, op: asin}
      - {name: np.arccos, op: acos}
      - {name: np.arctan, op: atan}
      - {name: np.arcsinh, op: asinh}
      - {name: np.arccosh, op: acosh}
      - {name: np.arctanh, op: atanh}
      - {slow: true, name: np.arctan2, op: atan2}
      - {slow: true, name: np.power, op: pow}
      - {slow: true, name: np.logaddexp, op: logaddexp}
      - {slow: true, name: np.logaddexp2, formula: "a == b ? a + 1 : max_nan(a, b) + log1p(exp2(-abs(a - b))) / log(2)"}
      - {name: np.deg2rad, formula: a * pi / 180}
      - {name: np.rad2deg, formula: a * 180 / pi}
  - source: the suite's own choice, any order of additions in f32
    accumulator: f32
    subjects:
      - {name: np.sum, op: sum}
      - {name: np.sum strided, op: sum, code: "np.sum(np.repeat(x, 2)[::2])"}
      - {name: np.sum over rows, op: sum, code: "np.stack([x, x], 1).sum(0)[0]"}
      - {name: np.dot, op: dot}
  - source: the suite's own choice, any usual algorithm in f32
    subjects:
      - {name: np.$op, op: [cumsum, mean, amax], code: "np.$op(x, -1)"}
      - {name: np.var, op: var, correction: 0, code: "np.var(x, -1)"}
      - {name: np.matmul, op: matmul, format: f16}
  - source: NumPy's manual, where NaN sorts last and the first of equal elements wins
    subjects:
      - {name: np.argmax, op: argmax, nans: first}
      - {name: np.argmin, op: argmin, nans: first}
      - {name: np.sort, op: sort, ties: any}
      - {name: np.sort stable, op: sort, code: "np.sort(x, kind='stable')"}
      - {name: np.argsort, op: argsort, code: "np.argsort(x, kind='stable')"}
