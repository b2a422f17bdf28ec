# Imath's half, from Debian's libimath-dev. Without F16C it converts with a table in the library.
language: c++
flags: -O2
include: Imath/half.h
libraries: Imath
types: {f16: Imath::half, f32: float}
format: f16
source: half.h, which rounds to nearest even
subjects:
  - {name: half(float), op: convert, from: f32, code: Imath::half(a)}
  - {name: half to float, op: convert, from: f16, format: f32, code: float(a)}
  - {name: half *=, op: mul, code: a *= b}
  - {name: half negation, op: neg, code: -a}
  - {name: isNan, op: isnan, code: a.isNan()}
