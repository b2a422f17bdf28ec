// The functions of values, with the special cases of C's Annex F.
#pragma once
#include "operations/formula/value.h"

Value value_pi(void);

typedef Value unary_function(Value x);
unary_function value_sqrt, value_cbrt, value_exp, value_exp2, value_exp10, value_expm1, value_log, value_log2,
    value_log10, value_log1p, value_sin, value_cos, value_tan, value_asin, value_acos, value_atan, value_sinh,
    value_cosh, value_tanh, value_asinh, value_acosh, value_atanh, value_erf, value_erfc, value_erfinv,
    value_tgamma, value_lgamma;

typedef Value binary_function(Value x, Value y);
binary_function value_pow, value_hypot, value_atan2;
