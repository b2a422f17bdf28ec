// A floating-point format's numbers as doubles, which hold every one of them.
#pragma once
#include "formats/real.h"
#include <math.h>

static inline double value_of_code(struct encoding e, uint64_t code) {
    return real_value(real_decode(e, code));
}

static inline uint64_t code_of_value(struct encoding e, double x, enum rounding round) {
    return real_round(e, real_of_double(x), round);
}

static inline double largest_value(struct encoding e) {
    return value_of_code(e, largest_code(e));
}

static inline double least_normal(struct encoding e) {
    return ldexp(1, least_exponent(e));
}
