# JAX's operators, one to a line. docs/frameworks.md explains the contracts.
suite: jax
language: python
prelude: |
  from functools import cache

  import jax
  import jax.numpy as jnp
  from jax import lax, nn
  from jax.scipy import special

  TYPES = {"f16": jnp.float16, "bf16": jnp.bfloat16, "f32": jnp.float32, "i32": jnp.int32, "i8": jnp.int8,
           "e4m3": jnp.float8_e4m3fn, "e5m2": jnp.float8_e5m2}
  jitted = cache(jax.jit)
format: [bf16, f16]
# JAX compiles for each shape.
most_shapes: 12
subjects:
  # JAX's manual says that some back ends flush subnormals ("Miscellaneous divergences from NumPy").
  - flush_inputs: true
    flush_results: true
    subjects:
      - source: the suite's own choice, the correctly rounded result; JAX may flush subnormals
        any_nan_bits: true
        subjects:
          - {name: jnp.sign, formula: "a > 0 ? 1 : a < 0 ? -1 : a"}
          - {name: jnp.$op, op: [abs, sqrt, square, trunc, ceil, floor, rint, nan_to_num, isnan, isinf]}
          - {name: jnp.negative, op: neg}
          - {name: jnp.reciprocal, op: rcp}
          - {name: lax.round, op: round}
          - {name: nn.$op, op: [relu, relu6], any_zero: true}
          - {name: nn.hard_tanh, op: hardtanh}
          - name: astype
            op: convert
            code: a.astype(TYPES["$format"])
            any_out_of_range: true
            subjects:
              - {from: [f32, i32], slow: true}
              - {from: [e4m3, e5m2]}
              - {from: [bf16, f16], format: [f32, e4m3, e5m2]}
              - {from: [bf16, f16], format: [i32, i8], round: rz}
              - {from: f16, format: bf16}
              - {from: bf16, format: f16}
          - slow: true
            subjects:
              - {name: jnp.$op, op: [add, fmod, copysign]}
              - {name: jnp.subtract, op: sub}
              - {name: jnp.multiply, op: mul}
              - {name: jnp.divide, op: div}
              - {name: jnp.remainder, op: floor_mod, any_zero: true}
              - {name: jnp.floor_divide, op: floor_divide, any_zero: true}
              - {name: jnp.minimum, op: min_nan}
              - {name: jnp.maximum, op: max_nan}
              - {name: jnp.equal, op: eq}
              - {name: jnp.not_equal, op: neu}
              - {name: jnp.less, op: lt}
              - {name: jnp.greater_equal, op: ge}

      - source: the suite's own choice, an error of at most 1 ulp; JAX may flush subnormals
        ulp: 1
        subjects:
          - {name: jnp.$op, op: [cbrt, exp, exp2, expm1, log, log2, log10, log1p, sin, cos, tan, asin, acos, atan]}
          - {name: jnp.$op, op: [sinh, cosh, tanh, asinh, acosh, atanh]}
          - {name: lax.$op, op: [rsqrt, erf, erfc, lgamma]}
          - {name: lax.erf_inv, op: erfinv}
          - {slow: true, name: jnp.$op, op: [pow, hypot, atan2]}

      - source: the suite's own choice, an error of at most 1 ulp, and either zero; JAX may flush subnormals
        ulp: 1
        any_zero: true
        subjects:
          - {name: nn.$op, op: [sigmoid, silu, mish, elu, selu, celu, leaky_relu]}
          - {name: nn.gelu, op: gelu_tanh}
          - {name: nn.gelu exact, op: gelu, code: "nn.gelu(a, approximate=False)"}
          - {name: nn.softplus, formula: "max_nan(a, 0) + log1p(exp(-abs(a)))"}
          - {name: nn.log_sigmoid, op: logsigmoid}
          - {name: nn.soft_sign, op: softsign}
          - {name: nn.hard_sigmoid, op: hardsigmoid}
          - {name: nn.hard_swish, op: hardswish}
          - {name: special.logit, op: logit}
          - {slow: true, name: jnp.logaddexp, op: logaddexp}

  - source: the suite's own choice, any order of additions in f32; JAX may flush subnormals
    accumulator: f32
    flush_inputs: true
    flush_results: true
    subjects:
      - {name: jnp.sum, op: sum}
      - {name: jnp.dot, op: dot}

  - source: the suite's own choice, any usual algorithm in f32; JAX may flush subnormals
    flush_inputs: true
    flush_results: true
    subjects:
      - {name: nn.$op, op: [softmax, log_softmax], code: "jitted(nn.$op)(x)"}
      - {name: jnp.mean, op: mean, code: "jnp.mean(x, -1)"}
      - {name: jnp.matmul, op: matmul, format: bf16}

  - source: NumPy's manual, which JAX follows
    subjects:
      - {name: jnp.argmax, op: argmax, nans: first}
      - {name: jnp.sort, op: sort}
