# The built-in formulas. Each is an operation, and a function that other formulas can call.
#
# The definitions, the names of parameters and their defaults follow PyTorch (torch/_refs/nn/functional and
# torch/_decomp/decompositions.py). Where the literal product is NaN at an infinity, the limit is given. Forms
# without cancellation are chosen because they need fewer bits; the value is the same.
#
# min(0, -0) and max(0, -0) stand where libraries differ on the sign of a zero: the judge lets either pass.

# Activations.
sigmoid: 1 / (1 + exp(-a))
logsigmoid: "a < 0 ? a - log1p(exp(a)) : -log1p(exp(-a))"
logit: log(a / (1 - a))
silu: "a == -inf ? -0 : a / (1 + exp(-a))"
gelu: "a == -inf ? -0 : a * erfc(-a / sqrt(2)) / 2"
gelu_tanh: "a == -inf ? -0 : a / (1 + exp(-sqrt(8 / pi) * a * (1 + 0.044715 * a * a)))"
quick_gelu:
  formula: "a == -inf ? -0 : a / (1 + exp(-alpha * a))"
  params: {alpha: 1.702}
softplus:
  formula: >-
    beta * a > threshold ? a : beta * a > 0 ? a + log1p(exp(-beta * a)) / beta : log1p(exp(beta * a)) / beta
  params: {beta: 1, threshold: 20}
mish: "a == -inf ? -0 : a * tanh(log1p(exp(a)))"
softsign: "isinf(a) ? copysign(1, a) : a / (1 + abs(a))"
tanhshrink: a - tanh(a)
elu:
  formula: "a > 0 ? a : alpha * expm1(a)"
  params: {alpha: 1}
celu:
  formula: "a > 0 ? a : alpha * expm1(a / alpha)"
  params: {alpha: 1}
selu: 1.0507009873554804934193349852946 * elu(a, 1.6732632423543772848170429916717)
relu: max_nan(a, 0)
relu6: clamp(a, 0, 6)
squared_relu: relu(a) * relu(a)
leaky_relu:
  formula: "a > 0 ? a : a == -inf && !negative_slope ? -0 : a * negative_slope"
  params: {negative_slope: 0.01}
prelu: "a > 0 ? a : a * b"
threshold:
  formula: "a <= threshold ? value : a"
  params: {threshold: 0, value: 0}
hardtanh:
  formula: clamp(a, min_val, max_val)
  params: {min_val: -1, max_val: 1}
hardsigmoid: "a <= -3 ? 0 : a >= 3 ? 1 : (a + 3) / 6"
hardswish: "a == -inf ? max(0, -0) : a <= -3 ? min(0, -0) : a * hardsigmoid(a)"
hardshrink:
  formula: "abs(a) <= lambd ? 0 : a"
  params: {lambd: 0.5}
softshrink:
  formula: "abs(a) <= lambd ? 0 : a - copysign(lambd, a)"
  params: {lambd: 0.5}

# Gated activations: a is the gate, and b is what it scales. glu alone has them the other way round.
glu: a * sigmoid(b)
reglu: relu(a) * b
swiglu: silu(a) * b
geglu: gelu(a) * b
geglu_tanh: gelu_tanh(a) * b
clamped_swiglu:
  formula: quick_gelu(min_nan(a, limit), alpha) * (clamp(b, -limit, limit) + 1)
  params: {alpha: 1.702, limit: 7}

# Backward functions: a is the gradient of the output, and b is the forward input. For sigmoid and tanh, b is
# the forward output.
sigmoid_backward: a * (b * (1 - b))
tanh_backward: a * ((1 - b) * (1 + b))
log_sigmoid_backward: a * sigmoid(-b)
logit_backward: "b >= 0 && b <= 1 ? a / (b * (1 - b)) : nan"
silu_backward: "a * (b == inf ? 1 : b == -inf ? -0 : sigmoid(b) * (1 + b * sigmoid(-b)))"
gelu_backward: "a * (b == inf ? 1 : b == -inf ? -0 : erfc(-b / sqrt(2)) / 2 + b * exp(-b * b / 2) / sqrt(2 * pi))"
gelu_tanh_backward: >-
  a * (b == inf ? 1 : b == -inf ? -0 : sigmoid(sqrt(8 / pi) * b * (1 + 0.044715 * b * b))
  * (1 + sqrt(8 / pi) * b * (1 + 0.134145 * b * b) * sigmoid(-(sqrt(8 / pi) * b * (1 + 0.044715 * b * b)))))
softplus_backward:
  formula: "beta * b > threshold ? a : a * sigmoid(beta * b)"
  params: {beta: 1, threshold: 20}
mish_backward: >-
  a * (b == inf ? 1 : b == -inf ? -0 : tanh(log1p(exp(b))) + b * sigmoid(b) / cosh(log1p(exp(b)))^2)
elu_backward:
  formula: >-
    b <= 0 ? a * (input_scale * (is_result ? b + alpha * scale : alpha * scale * exp(b * input_scale))) : a * scale
  params: {alpha: 1, scale: 1, input_scale: 1, is_result: 0}
threshold_backward:
  formula: "b <= threshold ? 0 : a"
  params: {threshold: 0}
leaky_relu_backward:
  formula: "b > 0 ? a : a * negative_slope"
  params: {negative_slope: 0.01}
hardtanh_backward:
  formula: "b <= min_val || b >= max_val ? 0 : a"
  params: {min_val: -1, max_val: 1}
hardsigmoid_backward: "b > -3 && b < 3 ? a / 6 : 0"
hardswish_backward: "b <= -3 ? 0 : b < 3 ? a * (b / 3 + 0.5) : a"

# The element-wise steps of optimizers. The two halves of lerp differ only at infinities and in the sign of zero.
lerp: "abs(c) < 0.5 ? a + c * (b - a) : b - (b - a) * (1 - c)"
addcmul:
  formula: a + value * b * c
  params: {value: 1}
addcdiv:
  formula: a + value * b / c
  params: {value: 1}

# Other functions that frameworks have.
clamp: min_nan(max_nan(a, b), c)
square: a * a
sign: "a > 0 ? 1 : a < 0 ? -1 : max_nan(a, 0)"
nan_to_num:
  formula: "isnan(a) ? for_nan : a == inf ? posinf : a == -inf ? neginf : a"
  params: {for_nan: 0, posinf: largest, neginf: -largest}
floor_divide: "isinf(b) && !isinf(a) && a * b < 0 ? -1 : floor(a / b)"
floor_mod: "fmod(a, b) == 0 ? copysign(0, b) : (a < 0) != (b < 0) ? fmod(a, b) + b : fmod(a, b)"
remainder: >-
  fmod(a, b) == 0 || isinf(b) ? fmod(a, b) : fmod(a, 2 * b) - b * rint(fmod(a, 2 * b) / b)
logaddexp: "a == b ? a + log(2) : max_nan(a, b) + log1p(exp(-abs(a - b)))"
xlogy: "isnan(b) ? b : a == 0 ? 0 : a * log(b)"
xlog1py: "isnan(b) ? b : a == 0 ? 0 : a * log1p(b)"
erfinv: erfinv(a)

# Quantisation with one f32 scale for a tensor. ONNX's QuantizeLinear divides by the scale, and PyTorch's
# quantize_per_tensor multiplies by its reciprocal. Both add the zero point after they have rounded.
quantize_scaled:
  formula: "reciprocal ? f32(a * f32(1 / f32(scale))) : f32(a / f32(scale))"
  params: {scale: 1, reciprocal: 0}
quantize_linear:
  formula: clamp(rint(quantize_scaled(a, scale, reciprocal)) + zero_point, low, high)
  params: {scale: 1, zero_point: 0, reciprocal: 0, low: -inf, high: inf}
dequantize_linear:
  formula: (a - zero_point) * f32(scale)
  params: {scale: 1, zero_point: 0}
