# Eigen's half and bfloat16, from Debian's libeigen3-dev.
language: c++
include: eigen3/Eigen/Core
types: {f16: Eigen::half, bf16: Eigen::bfloat16, f32: float}
source: the suite's own choice, after IEEE 754
prelude: |
  template <class T> auto column(T *x, size_t n) { return Eigen::Array<std::remove_const_t<T>, Eigen::Dynamic, 1>::Map(x, n); }
subjects:
  # Eigen's numeric_limits says that bfloat16 has no subnormals, and with AVX512-BF16 its vector code does flush them.
  - let: [{narrow: f16, Type: Eigen::half, flushes: "false"}, {narrow: bf16, Type: Eigen::bfloat16, flushes: "true"}]
    format: $narrow
    subjects:
      - {name: $Type(float), op: convert, from: f32, code: $Type(a)}
      - {name: $Type to float, op: convert, from: $narrow, format: f32, code: float(a)}
      - {name: $Type +, op: add, code: a + b}
      - {name: $Type <, op: lt, code: a < b}
      - flush_inputs: $flushes
        flush_results: $flushes
        subjects:
          - {name: $Type arrays *, op: mul, whole_array: true, code: "column(out, n) = column(a, n) * column(b, n)"}
          - {name: $Type arrays sum, op: sum, code: "*out = column(x, n).sum()"}
