// What the tests of the interval screen share.
#pragma once
#include "checks/screen/isa.h"
#include "tests/program.h"
#include <math.h>
#include <mpfr.h>

// Makes the next programs use the k-th instruction set. False if this CPU or this build lacks it.
enum { INSTRUCTION_SETS = 3 };
static inline bool use_instruction_set(int k) {
    struct instruction_set isa;
    g_setenv("CONFORM_ISA", (const char *[]){"plain", "avx2", "avx512"}[k], true);
    return choose_instruction_set(&isa, NULL);
}

// Whether the ends say nothing false of a value that has been rounded to odd, in more than 54 bits.
static inline bool ends_hold(double low, double high, mpfr_srcptr value) {
    if (low == -INFINITY && high == INFINITY)
        return true;
    if (isnan(low) || isnan(high) || mpfr_nan_p(value))
        return isnan(low) && isnan(high) && mpfr_nan_p(value);
    if (low == high)
        return !mpfr_cmp_d(value, low) && !signbit(low) == !mpfr_signbit(value) &&
               !signbit(low) == !signbit(high);
    return mpfr_cmp_d(value, low) > 0 && mpfr_cmp_d(value, high) < 0;
}

// Too wide to say how the value rounds to binary32, in all likelihood.
static inline bool ends_are_wide(double low, double high) {
    double least = fmin(fabs(low), fabs(high)), most = fmax(fabs(low), fabs(high));
    return (low < 0 && high > 0) || (most > least * (1 + 0x1p-32) && most > 0x1p-200 && least < 0x1p200);
}
