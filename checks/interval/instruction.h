// One operation of an interval program, and the kernels that carry it out on a strip of lanes.
#pragma once
#include "operations/formula/formula.h"

// An instruction's kind is one of these or a step's. STEP_VARIABLE is any input and STEP_NUMBER any constant,
// and STEP_POW has the logarithm of its base's size for a third operand.
enum {
    KERNEL_COPY = STEP_KIND_COUNT,
    KERNEL_INTERSECT,
    KERNEL_TO_BINARY64,
    KERNEL_POWER_SIGN,
    KERNEL_POWER_EXPONENT,
    KERNEL_LOG_OF_SUM, // from the logarithms of the terms
    KERNEL_SCALE,      // the end that is nearer to zero, if that is finite and large, and otherwise 0
    KERNEL_COUNT
};

// The numbers of a signed floating-point format, and what stands for those that it may lack.
struct float_grid {
    double least_normal, epsilon, largest;
    double for_overflow, for_infinity, for_nan, for_minus_zero;
};

// It has no padding, so that two can be compared as bytes.
struct instruction {
    uint32_t kind, operand_count;
    uint32_t operands[3]; // earlier instructions
    uint32_t detail;  // an input's number, a predicate's `true_for`, or whether zeros are signed unusually
    double low, high; // of a constant
    struct float_grid grid; // of STEP_CONVERT
};

// The widest vector's lanes. A count of lanes is a multiple of this.
enum { INTERVAL_LANES = 8 };

// The ends of some enclosures, which mean what they do in struct enclosures. Exact values need only one
// array. A uniform strip has one value in every lane, and holds only INTERVAL_LANES copies of it.
struct strip {
    const double *low, *high;
    bool uniform;
    bool even; // every value is known to be an even integer
};

struct strip_ends {
    double *low, *high;
};

// The result may overwrite an operand. The processor must be rounding up.
typedef void interval_kernel(const struct instruction *, const struct strip operands[3],
                             struct strip_ends result, size_t count);

struct interval_kernels {
    interval_kernel *of_kind[KERNEL_COUNT];
    bool (*any_wide)(struct strip, size_t count); // too wide to round to a format of up to 32 bits
};

extern const struct interval_kernels interval_kernels_plain, interval_kernels_avx2, interval_kernels_avx512;
