# What code often computes in place of an operation, which diagnosis tries. `forms` are equal to it in real
# arithmetic, and `others` are not. Each list has at most two entries, and records name them by their places.
sigmoid: {forms: [exp(a) / (1 + exp(a)), 0.5 * (1 + tanh(0.5 * a))], others: [hardsigmoid(a)]}
logsigmoid: {forms: [log(1 / (1 + exp(-a))), -log(1 + exp(-a))]}
logit: {forms: [log(a) - log(1 - a), -log(1 / a - 1)]}
silu: {forms: [a * (1 / (1 + exp(-a))), a * (exp(a) / (1 + exp(a)))], others: [hardswish(a)]}
swiglu: {forms: [a * (1 / (1 + exp(-a))) * b], others: [silu(b) * a, bf16(silu(a)) * b]}
gelu:
  forms: [0.5 * a * (1 + erf(a * sqrt(0.5))), 0.5 * a * (1 + erf(a / sqrt(2)))]
  others: [gelu_tanh(a), quick_gelu(a)]
gelu_tanh:
  forms: [0.5 * a * (1 + tanh(sqrt(2 / pi) * (a + 0.044715 * a * a * a)))]
  others: [gelu(a), quick_gelu(a)]
quick_gelu: {others: [gelu(a), gelu_tanh(a)]}
gelu_backward:
  forms: [a * (0.5 * (1 + erf(b * sqrt(0.5))) + b * (exp(-0.5 * b * b) * sqrt(0.5 / pi)))]
  others: ["gelu_tanh_backward(a, b)"]
gelu_tanh_backward: {others: ["gelu_backward(a, b)"]}
silu_backward: {forms: [a * sigmoid(b) * (1 + b * (1 - sigmoid(b)))]}
tanh_backward: {forms: [a * (1 - b * b)]}
softplus: {forms: [log(1 + exp(beta * a)) / beta, log1p(exp(beta * a)) / beta]}
mish: {forms: [a * tanh(log(1 + exp(a)))]}
elu: {forms: ["a > 0 ? a : alpha * (exp(a) - 1)"]}
celu: {forms: ["a > 0 ? a : alpha * (exp(a / alpha) - 1)"]}
selu: {forms: ["1.0507009873554805 * (a > 0 ? a : 1.6732632423543772 * (exp(a) - 1))"]}
hardsigmoid: {forms: ["clamp(a / 6 + 0.5, 0, 1)"], others: ["clamp(0.2 * a + 0.5, 0, 1)"]}
lerp: {forms: [a + c * (b - a), (1 - c) * a + c * b]}
logaddexp: {forms: [log(exp(a) + exp(b))]}
floor_mod: {forms: [a - b * floor(a / b)], others: ["fmod(a, b)", "remainder(a, b)"]}
remainder: {others: ["floor_mod(a, b)", "fmod(a, b)"]}
floor_divide: {others: [trunc(a / b)]}
expm1: {forms: [exp(a) - 1]}
log1p: {forms: [log(1 + a)]}
erfc: {forms: [1 - erf(a)]}
sinh: {forms: [(exp(a) - exp(-a)) / 2]}
cosh: {forms: [(exp(a) + exp(-a)) / 2]}
tanh: {forms: [(exp(2 * a) - 1) / (exp(2 * a) + 1), (exp(a) - exp(-a)) / (exp(a) + exp(-a))]}
asinh: {forms: [log(a + sqrt(a * a + 1))]}
acosh: {forms: [log(a + sqrt(a * a - 1))]}
atanh: {forms: [log((1 + a) / (1 - a)) / 2]}
hypot: {forms: [sqrt(a * a + b * b)]}
quantize_scaled: {others: ["quantize_scaled(a, scale, !reciprocal)"]}
quantize_linear:
  others: ["quantize_linear(a, scale, zero_point, !reciprocal, low, high)",
           "clamp(round(quantize_scaled(a, scale, reciprocal)) + zero_point, low, high)"]
