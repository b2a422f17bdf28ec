# Row operations as Eigen's users write them, with Debian's libeigen3-dev.
language: c++
include: eigen3/Eigen/Core
types: {f16: Eigen::half, bf16: Eigen::bfloat16, f32: float}
source: the suite's own choice
prelude: |
  template <class T> auto row(T *x, size_t n) { return Eigen::Array<std::remove_const_t<T>, Eigen::Dynamic, 1>::Map(x, n); }
  #define WIDE(array) row(array, n).cast<float>()
  #define MAX(array) (array).maxCoeff<Eigen::PropagateNaN>()
let: [{narrow: f32, Type: float}, {narrow: bf16, Type: Eigen::bfloat16}]
format: $narrow
name: Eigen $op
subjects:
  - {op: amax, code: "*out = $Type(MAX(WIDE(x)))"}
  - {op: mean, code: "*out = $Type(WIDE(x).mean())"}
  - {op: var, code: "*out = $Type((WIDE(x) - WIDE(x).mean()).square().mean())"}
  - {op: softmax, code: "Eigen::ArrayXf e = (WIDE(x) - MAX(WIDE(x))).exp(); row(out, n) = (e / e.sum()).cast<$Type>()"}
  - {op: log_softmax, code: "Eigen::ArrayXf d = WIDE(x) - MAX(WIDE(x)); row(out, n) = (d - std::log(d.exp().sum())).cast<$Type>()"}
  - {op: rms_norm, code: "row(out, n) = (WIDE(x) / std::sqrt(WIDE(x).square().mean() + eps) * WIDE(weight)).cast<$Type>()"}
  - op: layer_norm
    code: >
      Eigen::ArrayXf d = WIDE(x) - WIDE(x).mean();
      row(out, n) = (d / std::sqrt(d.square().mean() + eps) * WIDE(weight) + WIDE(bias)).cast<$Type>()
