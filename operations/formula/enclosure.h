// The true value of a formula, between two proven ends.
#pragma once
#include "formats/real.h"
#include "operations/formula/formula.h"
#include <mpfr.h>

enum { ENCLOSURE_BITS = 128 };

// Both ends are rounded to odd, and so is the value that lies between them. Equal ends therefore settle how
// it rounds to any format, and whether it is exact. A NaN is both ends. The ends point into the struct, so
// it cannot be copied.
struct enclosure {
    bool unknown; // it could be anything, even NaN; the ends are then -inf and +inf
    mpfr_t low, high;
    mp_limb_t limbs[2][ENCLOSURE_BITS / GMP_NUMB_BITS];
};

struct formula_input {
    struct real variables[FORMULA_MOST_VARIABLES];
    // A variable with a bit in `ranges` is any number from its value above to this one.
    uint32_t ranges;
    struct real highest[FORMULA_MOST_VARIABLES];
    bool rounds_down;    // so that an exact sum of zero is -0
    bool zeros_reversed; // min and max take +0 to be below -0, as C permits
};

// The working precision to try after `bits`, or first if that is 0. Returns 0 once the cap has been reached.
uint32_t formula_next_precision(const struct formula *formula, const struct formula_input *input,
                                uint32_t bits);

// arb_open must have succeeded in this process.
void formula_enclose(const struct formula *formula, const struct formula_input *input, uint32_t bits,
                     struct enclosure *enclosure);
