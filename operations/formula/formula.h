// A formula in its parsed form: a list of steps in real arithmetic, each of which reads only earlier ones. No
// step rounds unless it says so, and infinities, NaNs and signed zeros follow IEEE 754 at each.
#pragma once
#include "formats/format.h"
#include "support/error.h"
#include <gmp.h>

enum {
    FORMULA_MOST_CHARACTERS = 2000,
    FORMULA_MOST_DEPTH = 64,
    FORMULA_MOST_STEPS = 256,
    FORMULA_MOST_NUMBER_BITS = 4096, // of a numerator or a denominator
    FORMULA_MOST_VARIABLES = 4,
};

// X(KIND, name, operands). Each means what the operation of that name does. The other operations, such as
// fma, rsqrt and min_nan, are written out in terms of these.
// clang-format off
#define FORMULA_FUNCTIONS(X)                                                                                 \
    X(NEG, neg, 1) X(ABS, abs, 1) X(ADD, add, 2) X(SUB, sub, 2) X(MUL, mul, 2) X(DIV, div, 2)                \
    X(MIN, min, 2) X(MAX, max, 2) X(COPYSIGN, copysign, 2) X(FMOD, fmod, 2)                                  \
    X(TRUNC, trunc, 1) X(CEIL, ceil, 1) X(FLOOR, floor, 1) X(RINT, rint, 1) X(ROUND, round, 1)               \
    X(SQRT, sqrt, 1) X(CBRT, cbrt, 1) X(POW, pow, 2) X(HYPOT, hypot, 2) X(ATAN2, atan2, 2)                   \
    X(EXP, exp, 1) X(EXP2, exp2, 1) X(EXP10, exp10, 1) X(EXPM1, expm1, 1)                                    \
    X(LOG, log, 1) X(LOG2, log2, 1) X(LOG10, log10, 1) X(LOG1P, log1p, 1)                                    \
    X(SIN, sin, 1) X(COS, cos, 1) X(TAN, tan, 1) X(ASIN, asin, 1) X(ACOS, acos, 1) X(ATAN, atan, 1)          \
    X(SINH, sinh, 1) X(COSH, cosh, 1) X(TANH, tanh, 1) X(ASINH, asinh, 1) X(ACOSH, acosh, 1)                 \
    X(ATANH, atanh, 1) X(ERF, erf, 1) X(ERFC, erfc, 1) X(ERFINV, erfinv, 1)                                  \
    X(TGAMMA, tgamma, 1) X(LGAMMA, lgamma, 1)
// clang-format on

enum step_kind {
    STEP_VARIABLE,
    STEP_NUMBER, // 0 is +0, and -0 is its STEP_NEG
    STEP_INFINITY,
    STEP_NAN,
    STEP_PI,
    STEP_COMPARE,  // 1 or 0
    STEP_CLASSIFY, // 1 or 0
    STEP_SELECT,   // the second operand if the first is not a zero (NaN is not), and otherwise the third
    STEP_CONVERT,  // to nearest even in a format, as the operation convert does by default
#define X(kind, name, operands) STEP_##kind,
    FORMULA_FUNCTIONS(X)
#undef X
        STEP_KIND_COUNT
};

struct formula_step {
    enum step_kind kind;
    uint32_t operand_count;
    uint32_t operands[3];        // earlier steps
    uint32_t depends_on;         // a bit for each variable that it reads, at any remove; 0 for a constant
    uint32_t variable;           // of STEP_VARIABLE
    uint32_t true_for;           // a compare's enum relation, or a bit for each enum real_class
    const struct format *format; // of STEP_CONVERT
    mpq_t number;                // of STEP_NUMBER, and not initialised in any other
    bool is_largest;             // a STEP_INFINITY that stands for `largest` until the format is known
};

// No two steps are alike, the last is the result, and all others lead to it. Built-in formulas and parameters
// have been written out, and arithmetic on nonzero numbers has been done, so 2^-8 is one STEP_NUMBER.
struct formula {
    uint32_t step_count;
    struct formula_step *steps;
    bool reads_largest; // so that it differs from one format to another
};

static inline const struct formula_step *formula_result(const struct formula *formula) {
    return &formula->steps[formula->step_count - 1];
}

void formula_free(struct formula *formula);
typedef struct formula Formula;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Formula, formula_free)

// The function's name for the kinds in FORMULA_FUNCTIONS, and otherwise NULL.
const char *step_name(enum step_kind kind);

// Whether every finite result is an integer, given a bit for each variable that is one.
bool formula_is_integer(const struct formula *formula, uint32_t integer_variables);
