# What each specification promises of an operation on single values, as terms of a contract.
#
# A row's key names operations, and its value has their terms. An empty row is correct rounding. Every row
# gets its profile's `terms`, and one with a bound gets `with_a_bound` too. `let` defines constants for each
# format, and `also_rounds` names the modes that a table permits beside rn.

opencl:
  document: The OpenCL C Specification (OpenCL-Docs 1fb076bc)
  covers: f32 and f16
  omits: The specification leaves lgamma undefined.
  # Subnormals are optional in both formats.
  terms: flush_inputs; flush_results; any_nan_bits
  # From "Relative Error as ULPs", "Additional Requirements Beyond C99 TC2" and "Edge Case Behavior in Flush to
  # Zero Mode".
  with_a_bound: lower_ulp; overflow as_next; special_cases exact; flush_in_bound
  tables:
    - formats: f32
      section: ULP Values for Single-Precision Built-in Math Functions
      rows:
        add sub mul fma ceil floor rint round trunc abs copysign min max fmod remainder: ""
        cbrt log1p rsqrt: ulp 2
        div rcp: ulp 2.5
        exp exp2 exp10 expm1 log log2 log10 sqrt: ulp 3
        acos acosh asin asinh cos cosh hypot sin sinh: ulp 4
        atan atanh tan tanh: ulp 5
        atan2: ulp 6
        erf erfc tgamma: ulp 16
        pow: "ulp a == 1 ? 0 : 16"
    - formats: f16
      section: ULP Values for Half-Precision Floating-Point Arithmetic Operations, full profile
      also_rounds: rz
      rows:
        add sub mul fma ceil floor rint round trunc abs copysign min max fmod remainder: ""
        div rcp rsqrt: ulp 1
        sqrt: ulp 1.5
        acos acosh asin asinh atan atanh atan2 cbrt cos cosh hypot sin sinh tanh: ulp 2
        exp exp2 exp10 expm1 log log2 log10 log1p: ulp 2
        tan: ulp 2.5
        erf erfc tgamma: ulp 4
        pow: "ulp a == 1 ? 0 : 4"

vulkan:
  document: Vulkan Specification (Vulkan-Docs 090f1b19)
  covers: f32 and f16
  omits: The precision of sqrt, pow, tan, tanh and others is inherited from a formula, and is not a bound.
  # With no execution mode, a shader may flush subnormals, ignore the sign of zero, and assume that it meets no
  # infinity or NaN. "Correctly rounded" then means either neighbour.
  terms: flush_inputs; flush_results; any_zero
  with_a_bound: lower_ulp; overflow either; special_cases bounded; flush_in_bound
  let:
    f32: {base: 3, log: 2^-21, sine: 2^-11, arc: 4096, divisor: 2^126, positive: "[2^-149,2^128]"}
    f16: {base: 1, log: 2^-7, sine: 2^-7, arc: 5, divisor: 2^14, positive: "[2^-24,2^16]"}
  tables:
    - formats: [f32, f16]
      section: Precision of Core SPIR-V Instructions
      rows:
        neg: domain a=finite
        add sub mul: faithful; domain a=finite b=finite
        fma: faithful; domain a=finite b=finite c=finite # OpFmaKHR
        div: ulp 2.5; domain a=finite b=[-$divisor,$divisor]
        rcp: ulp 2.5; domain a=[-$divisor,$divisor]
    - formats: [f32, f16]
      section: Precision of GLSL.std.450 Instructions
      rows:
        abs ceil floor rint trunc: domain a=finite
        min max: domain a=finite b=finite
        exp exp2: ulp $base + 2 * abs(a); domain a=finite
        log log2: "ulp a < 0.5 || a > 2 ? 3 : 0; abs_error a < 0.5 || a > 2 ? 0 : $log; domain a=$positive"
        rsqrt: ulp 2; domain a=$positive
        sin cos: abs_error $sine; domain a=[-pi,pi]
        atan: ulp $arc; domain a=finite
        atan2: ulp $arc; domain a=finite b=finite

# Without fast math: -fno-fast-math, or the functions of metal::precise.
metal:
  document: Metal Shading Language Specification 4
  covers: f32, f16 and bf16
  # From sections 8.1, 8.4 and 8.5. Section 8.2 permits rounding toward zero.
  terms: flush_inputs; flush_results; any_nan_bits
  with_a_bound: lower_ulp; flush_in_bound
  tables:
    - formats: f32
      section: Table 8.1, without fast math
      also_rounds: rz
      rows:
        add sub mul div rcp fma sqrt rsqrt ceil floor rint round trunc abs copysign min max fmod: ""
        acos acosh asin asinh cos cosh exp exp2 exp10 log log2 log10 sin sinh: ulp 4
        atan atanh tanh: ulp 5
        atan2 tan: ulp 6
        pow: ulp 16
    - formats: f16
      section: Table 8.3
      also_rounds: rz
      rows:
        add sub mul div rcp fma sqrt rsqrt ceil floor rint round trunc abs copysign min max fmod: ""
        acos acosh asin asinh atan atanh atan2 cos cosh exp exp2 exp10 log log2 log10 sin sinh tan tanh: ulp 1
    - formats: bf16
      section: Table 8.4, without fast math
      also_rounds: rz
      rows:
        add sub mul div rcp: ""

# Fast math is the Metal compiler's default. It leaves infinities and NaNs undefined, as operands and as results.
metal_fast:
  document: Metal Shading Language Specification 4
  covers: f32 and bf16
  omits: The table defines sqrt, pow, tanh and others by how they are implemented, and gives them no bound.
  terms: flush_inputs; flush_results; any_zero
  with_a_bound: lower_ulp; special_cases bounded; flush_in_bound
  tables:
    - formats: f32
      section: Table 8.2, with fast math
      also_rounds: rz
      rows:
        abs ceil floor rint round trunc: domain a=finite
        add sub mul copysign min max: domain a=finite b=finite
        fma: domain a=finite b=finite c=finite
        rcp: ulp 1; domain a=[2^-126,2^126]
        div: ulp 2.5; domain a=finite b=[2^-126,2^126]
        rsqrt: ulp 2; domain a=[2^-149,2^128]
        acos: ulp 5; domain a=[-1,1]
        asin: ulp 5; domain a=[2^-125,1]
        atan: ulp 5; domain a=finite
        sin cos: abs_error 2^-13; domain a=[-pi,pi]
        # These stop where the result comes within its bound of overflow.
        exp: ulp 3 + floor(abs(2 * a)); domain a=[-2^128,88.7228]
        exp2: ulp 3 + floor(abs(2 * a)); domain a=[-2^128,127.9999]
        log: "ulp a < 0.5 || a > 2 ? 3 : 0; abs_error a < 0.5 || a > 2 ? 0 : 2^-21; domain a=[2^-149,2^128]"
        log2: "ulp a < 0.5 || a > 2 ? 2 : 0; abs_error a < 0.5 || a > 2 ? 0 : 2^-22; domain a=[2^-149,2^128]"
    - formats: bf16
      section: Table 8.5, with fast math
      also_rounds: rz
      rows:
        add sub mul: domain a=finite b=finite
        rcp: ulp 0.6; domain a=[2^-126,2^126]
        div: ulp 0.6; domain a=finite b=[2^-126,2^126]

# The guide counts from the correctly rounded result, and says that its figures come from tests and are not
# guaranteed. These are for the compiler's defaults: -prec-div=true, -prec-sqrt=true and -ftz=false.
cuda:
  document: CUDA C++ Programming Guide 13.0
  covers: f32
  omits: The guide's bound for lgamma does not hold between -10.001 and -2.264.
  tables:
    - formats: f32
      section: Single-Precision Mathematical Standard Library Functions with Maximum ULP Error
      rows:
        add sub mul div rcp fma sqrt ceil floor rint round trunc fmod remainder: ""
        cbrt expm1 log log2 log1p: steps 1
        acos asin atan cos cosh erf erfinv exp exp2 exp10 log10 rsqrt sin tanh: steps 2
        asinh atanh atan2 hypot sinh: steps 3
        acosh erfc pow tan: steps 4
        tgamma: steps 5

tosa:
  document: TOSA Specification 1.1 draft (tosa-specification cd5acdd)
  covers: f32, f16 and bf16
  omits: TOSA divides with rcp and mul, and has no sqrt.
  terms: flush_inputs; flush_results; any_nan_bits
  # From tosa_reference_check_fp_bnd, and from each operator's table of floating-point behaviour.
  with_a_bound: overflow past_largest; special_cases exact; flush_in_bound
  # The absolute bounds are calcAbsErrorBound, written out.
  let:
    f32: {eps: 2^-23, tiny: 2^-126, base: 3, sum: 0.5, positive: "[2^-149,2^128]"}
    f16: {eps: 2^-10, tiny: 2^-14, base: 1, sum: 0.5, positive: "[2^-24,2^16]"}
    bf16: {eps: 2^-7, tiny: 2^-126, base: 1, sum: 1, positive: "[2^-133,2^128]"}
  tables:
    - formats: [f32, f16, bf16]
      section: Elementwise Unary Operators
      rows:
        abs neg ceil floor: ""
        rcp: ulp 1
        rsqrt: ulp 2
        exp: abs_error $eps * max(result, $tiny) * ($base + 2 * abs(a))
        log: abs_error $eps * max(5 * abs(result), 0.5)
        sin: abs_error max(2 * sqrt($eps) * max(abs(a), $tiny), pi * $tiny)
        cos: abs_error sqrt($eps) * (1 + abs(a))
    - formats: [f32, f16, bf16]
      section: Elementwise Binary Operators
      rows:
        add sub mul: ulp $sum
        min max min_nan max_nan: any_zero
        pow: >-
          abs_error result * expm1($eps * max(5.5 * max(abs(b * log(a)), $tiny), 0.55 * abs(b))) +
          $eps * max(result, $tiny) *
          ($base + 2 * abs(b * log(a) + $eps * max(5.5 * max(abs(b * log(a)), $tiny), 0.55 * abs(b))));
          domain a=$positive b=finite
    - formats: [f32, f16, bf16]
      section: Activation Functions
      rows:
        erf: "ulp result == 0 ? 0 : 5; special_cases usual"
        sigmoid: abs_error $eps * max(result, $tiny) * 2 * (1 + abs(a))
        tanh: abs_error $eps * max(4 * ($base + 2 * abs(a)) * abs(result), 0.5)
