// A check is what a subject's results are held against: an operation, its formats and a contract.
#pragma once
#include "checks/operation.h"
#include "enumerators/space.h"
#include "formats/format.h"
#include "support/error.h"

// All zero is the default: correct rounding to nearest even.
struct contract {
    enum rounding round;
    double ulp;         // errors up to this, from the true result, are within-ulp; 0 for no bound
    bool flush_inputs;  // subnormal operands may count as zero
    bool flush_results; // subnormal results may become zero
    bool any_zero;      // the sign of a zero result is free
    bool fixed_nan;     // a NaN result must be all ones below the sign
    bool via_f32;       // the result may be rounded to nearest binary32 first
    bool strict_order;  // min and max put -0 below +0, and pass over signalling NaNs as over quiet ones
};

struct check {
    const struct operation *op;
    const struct format *format; // of the result, or of a compare's operands
    const struct format *from;   // of a conversion's or bit cast's operand; otherwise NULL
    struct contract contract;
};

extern const char *const cause_names[CAUSE_COUNT];

// Refuses combinations that have no meaning, or that conform cannot judge.
bool check_validate(const struct check *check, GError **error);

static inline const struct format *check_operand(const struct check *check) {
    return check->from ? check->from : check->format;
}

// A compare's result is an unsigned 0 or 1.
struct encoding check_result(const struct check *check);

struct space check_space(const struct check *check, enum depth depth, uint64_t seed);
struct allowance check_allowance(const struct check *check);

// Whether operands that were flushed may give a result that is flushed too, and still count as that cause.
bool check_flushes_twice(const struct check *check);

// The screen is SCREEN_NONE where MPFR judges every result.
struct rules check_rules(const struct check *check);

// The error in ulps that a screen's key stands for.
double error_of_key(struct encoding format, uint32_t key);
