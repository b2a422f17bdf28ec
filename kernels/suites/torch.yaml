# PyTorch's operators, one to a line. docs/frameworks.md explains the contracts.
suite: torch
language: python
prelude: |
  from functools import cache

  import torch
  import torch.nn.functional as F
  from torch import special

  aten = torch.ops.aten
  TYPES = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32, "f64": torch.float64,
           "i32": torch.int32, "i16": torch.int16, "i8": torch.int8, "u8": torch.uint8,
           "e4m3": torch.float8_e4m3fn, "e5m2": torch.float8_e5m2}

  @cache
  def compiled(function):
      return torch.compile(function, dynamic=True)

  def fused(a):
      return torch.tanh(a) * a
format: [bf16, f16]
subjects:
  # Compiling is slow, so it starts first.
  - source: the suite's own choice, an error of at most 1 ulp
    subjects:
      - {name: torch.compile, formula: tanh(a) * a, code: compiled(fused)(a), format: bf16, ulp: 1}

  - source: the suite's own choice, the correctly rounded result
    any_nan_bits: true
    subjects:
      - {name: torch.$op, op: [neg, abs, sqrt, square, trunc, ceil, floor, nan_to_num, isnan, isinf]}
      - {name: torch.positive, formula: a, code: torch.positive(a).clone()}
      - {name: torch.reciprocal, op: rcp}
      - {name: torch.round, op: rint}
      - {name: torch.frac, formula: "a - trunc(a)", any_zero: true}
      - {name: torch.sign, formula: "a > 0 ? 1 : a < 0 ? -1 : 0", any_zero: true}
      - {name: torch.sgn, formula: "a > 0 ? 1 : a < 0 ? -1 : 0", any_zero: true}
      - {name: torch.clamp to a range, op: hardtanh, code: "torch.clamp(a, -1, 1)"}
      - {name: torch.clamp_min by 0, op: relu, code: "torch.clamp_min(a, 0)"}
      - {name: torch.clamp_max by 6, formula: "min_nan(a, 6)", code: "torch.clamp_max(a, 6)"}
      - {name: torch.pow by 2, op: square, code: "torch.pow(a, 2)"}
      - {name: torch.pow by -1, op: rcp, code: "torch.pow(a, -1)"}
      - {name: torch.add of 1, op: inc, code: a + 1}
      - {name: torch.sub of 1, op: dec, code: a - 1}
      - {name: torch.rsub from 1, formula: 1 - a, code: "torch.rsub(a, 1)"}
      - {name: torch.mul by 3, formula: a * 3, code: a * 3}
      - {name: torch.div by 8, formula: a / 8, code: a / 8}
      - {name: torch.fmod by 3, formula: "fmod(a, 3)", code: "torch.fmod(a, 3)"}
      - {name: torch.remainder by 3, formula: "floor_mod(a, 3)", code: "torch.remainder(a, 3)", any_zero: true}
      - {name: F.$op, op: [relu, relu6, hardtanh, hardshrink, softshrink], any_zero: true}
      - {name: F.threshold, op: threshold, params: {threshold: 1, value: 2}, code: "F.threshold(a, 1, 2)"}
      - {name: Tensor.bool, op: nonzero, code: a.bool()}
      - {name: torch.isfinite, formula: "!isnan(a) && !isinf(a)", code: torch.isfinite(a).to(a.dtype)}
      - {name: torch.isposinf, formula: a == inf, code: torch.isposinf(a).to(a.dtype)}
      - {name: torch.isneginf, formula: a == -inf, code: torch.isneginf(a).to(a.dtype)}
      - {name: torch.logical_not, formula: a == 0, code: torch.logical_not(a).to(a.dtype)}
      - name: Tensor.to
        op: convert
        code: a.to(TYPES["$format"])
        any_out_of_range: true
        subjects:
          - {from: [f32, f64, i32], slow: true}
          - {from: [i16, i8, u8, e4m3, e5m2]}
          - {from: [bf16, f16], format: [f32, f64, e5m2]}
          - {from: [bf16, f16], format: [i32, i16, i8, u8], round: rz}
          - {from: f16, format: bf16}
          - {from: bf16, format: f16}
          - {from: f32, format: e5m2, slow: true}
      - slow: true
        subjects:
          - {name: torch.$op, op: [add, sub, mul, div, fmod, copysign, eq, lt, le, gt, ge]}
          - {name: torch.ne, op: neu}
          - {name: torch.rsub, formula: b - a}
          - {name: torch.true_divide, op: div}
          - {name: torch.remainder, op: floor_mod, any_zero: true}
          - {name: torch.floor_divide, op: floor_divide, any_zero: true}
          - {name: torch.div toward zero, formula: trunc(a / b), code: "torch.div(a, b, rounding_mode='trunc')"}
          - {name: torch.fmin, op: min}
          - {name: torch.fmax, op: max}
          - {name: torch.minimum, op: min_nan}
          - {name: torch.maximum, op: max_nan}
          - {name: torch.clamp_min, op: max_nan}
          - {name: torch.clamp_max, op: min_nan}
          - {name: torch.clamp, op: clamp, any_zero: true}
          - {name: torch.heaviside, formula: "a == 0 ? b : a > 0"}
          - {name: torch.where, formula: "a > 0 ? a : b", code: "torch.where(a > 0, a, b)"}
          - {name: torch.logical_and, formula: a != 0 && b != 0, code: "torch.logical_and(a, b).to(a.dtype)"}
          - {name: torch.logical_or, formula: a != 0 || b != 0, code: "torch.logical_or(a, b).to(a.dtype)"}
          - {name: torch.logical_xor, formula: (a != 0) != (b != 0), code: "torch.logical_xor(a, b).to(a.dtype)"}
          - {name: aten.threshold_backward, op: threshold_backward, code: "aten.threshold_backward(a, b, 0)"}
          # Nothing says which piece of a function NaN belongs to, so it has no slope there.
          - domain: {b: [-inf, inf]}
            subjects:
              - {name: aten.hardtanh_backward, op: hardtanh_backward, code: "aten.hardtanh_backward(a, b, -1, 1)"}
              - {name: aten.hardshrink_backward, formula: "abs(b) <= 0.5 ? 0 : a", code: "aten.hardshrink_backward(a, b, 0.5)"}
              - {name: aten.softshrink_backward, formula: "abs(b) <= 0.5 ? 0 : a", code: "aten.softshrink_backward(a, b, 0.5)"}

  - source: the suite's own choice, an error of at most 1 ulp
    ulp: 1
    subjects:
      - {name: torch.$op, op: [rsqrt, exp, exp2, expm1, log, log2, log10, log1p, sin, cos, tan, asin, acos, atan]}
      - {name: torch.$op, op: [sinh, cosh, tanh, asinh, acosh, atanh, erf, erfc, erfinv, lgamma]}
      - {name: torch.deg2rad, formula: a * pi / 180}
      - {name: torch.rad2deg, formula: a * 180 / pi}
      - {name: torch.pow by 3, formula: a * a * a, code: "torch.pow(a, 3)"}
      - {name: torch.pow by -2, formula: 1 / (a * a), code: "torch.pow(a, -2)"}
      - {name: torch.pow by 0.5, formula: "pow(a, 0.5)", code: "torch.pow(a, 0.5)"}
      - {name: torch.pow by -0.5, formula: "pow(a, -0.5)", code: "torch.pow(a, -0.5)"}
      - {name: torch.pow by 1.5, formula: "pow(a, 1.5)", code: "torch.pow(a, 1.5)"}
      - {name: torch.pow of 2, op: exp2, code: "torch.pow(2, a)"}
      - {name: torch.pow of 10, op: exp10, code: "torch.pow(10, a)"}
      - {name: torch.mul by 0.1, formula: a * 0.1, code: a * 0.1}
      - {name: torch.div by 3, formula: a / 3, code: a / 3}
      - {name: torch.div of 3, formula: 3 / a, code: 3 / a}
      - {name: torch.ldexp by 3, formula: a * 8, code: "torch.ldexp(a, torch.full_like(a, 3, dtype=torch.int32))"}
      - {slow: true, name: torch.$op, op: [pow, hypot, atan2]}

  - source: the suite's own choice, an error of at most 1 ulp, and either zero
    ulp: 1
    any_zero: true
    subjects:
      - {name: torch.$op, op: [sigmoid, logit]}
      - {name: F.$op, op: [silu, gelu, mish, softplus, softsign, tanhshrink, logsigmoid, elu, celu, selu]}
      - {name: F.$op, op: [leaky_relu, hardsigmoid, hardswish]}
      - {name: F.gelu tanh, op: gelu_tanh, code: "F.gelu(a, approximate='tanh')"}
      - {name: F.softplus with beta, op: softplus, params: {beta: 2}, code: "F.softplus(a, beta=2)"}
      - {name: F.elu with alpha, op: elu, params: {alpha: 0.5}, code: "F.elu(a, 0.5)"}
      - {name: F.celu with alpha, op: celu, params: {alpha: 2}, code: "F.celu(a, 2)"}
      - {name: F.rrelu, op: leaky_relu, params: {negative_slope: 0.25}, code: "F.rrelu(a, 0.125, 0.375)"}
      - {name: F.prelu, op: leaky_relu, params: {negative_slope: 0.25}, code: "F.prelu(a, a.new_full([1], 0.25))"}
      - {name: torch.logit with eps, formula: "logit(clamp(a, 0.125, 0.875))", code: "torch.logit(a, 0.125)"}
      - {name: torch.sinc, formula: "a == 0 ? 1 : a == rint(a) && !isinf(a) ? 0 : sin(pi * a) / (pi * a)"}
      - {name: special.ndtr, formula: erfc(-a / sqrt(2)) / 2}
      - {name: special.entr, formula: "a == 0 ? 0 : a < 0 ? -inf : -a * log(a)"}
      - slow: true
        subjects:
          - {name: torch.$op, op: [logaddexp, xlogy, lerp, addcmul, addcdiv]}
          - {name: special.xlog1py, op: xlog1py}
          - {name: torch.logaddexp2, formula: "a == b ? a + 1 : max_nan(a, b) + log1p(exp2(-abs(a - b))) / log(2)"}
          - {name: torch.add with alpha, formula: a + 3 * b, code: "torch.add(a, b, alpha=3)"}
          - {name: torch.lerp by 0.25, formula: "lerp(a, b, 0.25)", code: "torch.lerp(a, b, 0.25)"}
          - {name: F.glu, op: glu, code: "F.glu(torch.stack([a, b], -1))[..., 0]"}
          - {name: F.mse_loss, formula: (a - b) * (a - b), code: "F.mse_loss(a, b, reduction='none')"}
          - {name: F.l1_loss, formula: abs(a - b), code: "F.l1_loss(a, b, reduction='none')"}
          - {name: F.huber_loss, formula: "abs(a - b) < 1 ? (a - b) * (a - b) / 2 : abs(a - b) - 0.5", code: "F.huber_loss(a, b, reduction='none')"}
          - {name: F.soft_margin_loss, formula: -logsigmoid(a * b), code: "F.soft_margin_loss(a, b, reduction='none')"}
          - {name: aten.$op, op: [sigmoid_backward, tanh_backward, silu_backward, gelu_backward, mish_backward, logit_backward]}
          - {name: aten.$op, op: [hardsigmoid_backward, hardswish_backward], domain: {b: [-inf, inf]}}
          - {name: aten.gelu_backward tanh, op: gelu_tanh_backward, code: "aten.gelu_backward(a, b, approximate='tanh')"}
          - {name: aten.softplus_backward, op: softplus_backward, code: "aten.softplus_backward(a, b, 1, 20)"}
          - {name: aten.elu_backward, op: elu_backward, domain: {b: [-inf, inf]}, code: "aten.elu_backward(a, 1, 1, 1, False, b)"}
          - {name: aten.leaky_relu_backward, op: leaky_relu_backward, code: "aten.leaky_relu_backward(a, b, 0.01, False)"}

  - source: the suite's own choice, any order of additions in f32
    accumulator: f32
    subjects:
      - {name: torch.sum, op: sum}
      - {name: torch.sum strided, op: sum, code: "x.repeat_interleave(2)[::2].sum()"}
      - {name: torch.sum over rows, op: sum, code: "x[:, None].repeat(1, 2).sum(0)[0]"}
      - {name: torch.dot, op: dot}

  - source: the suite's own choice, any usual algorithm in f32
    subjects:
      - {name: torch.$op, op: [softmax, log_softmax, logsumexp, cumsum, mean, amax], code: "torch.$op(x, -1)"}
      - {name: torch.$op over rows, op: [softmax, log_softmax, cumsum], code: "torch.$op(x.T.contiguous(), 0).T"}
      - {name: torch.mean over rows, op: mean, code: "x.T.contiguous().mean(0)"}
      - {name: torch.var, op: var, correction: 0, code: "torch.var(x, -1, correction=0)"}
      - {name: F.rms_norm, op: rms_norm, code: "F.rms_norm(x, weight.shape, weight, eps)"}
      - {name: F.layer_norm, op: layer_norm, code: "F.layer_norm(x, weight.shape, weight, bias, eps)"}
      - {name: F.group_norm, op: layer_norm, code: "torch.group_norm(x[..., None], 1, weight, bias, eps)[..., 0]"}

  - source: the suite's own choice, any order of additions in f32
    subjects:
      - {name: torch.mm, op: matmul, code: "torch.mm(x, y)"}
      - {name: F.linear, op: matmul, transposed: y, bias: true, code: "F.linear(x, y, bias)"}
      - {name: torch.bmm, op: matmul, batched: true, code: "torch.bmm(x, y)", format: bf16}
      - {name: F.conv2d, op: conv2d, bias: true, format: bf16}
      - {name: F.scaled_dot_product_attention, op: attention, stages_via: bf16, format: bf16}

  - source: PyTorch's manual, where NaN is the greatest value and the first of equal elements wins
    subjects:
      - {name: torch.argmax, op: argmax, nans: first}
      - {name: torch.argmin, op: argmin, nans: first}
      - {name: torch.sort, op: sort, ties: any}
      - {name: torch.sort stable, op: sort, code: "torch.sort(x, stable=True).values"}
      - {name: torch.argsort, op: argsort, code: "torch.argsort(x, stable=True)"}
      - {name: torch.topk, op: topk, ties: any}
