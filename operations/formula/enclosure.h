// The true value of a formula, between two proven ends.
#pragma once
#include "formats/real.h"
#include "operations/formula/formula.h"
#include <mpfr.h>

enum { ENCLOSURE_BITS = 128, FORMULA_MOST_PRECISION = 8192 };

// The ends are rounded to odd, and the true value, rounded likewise, lies between them. Equal ends therefore
// settle how it rounds to any format, and whether it is exact. Sizes beyond 2^+-2^20 count as just that, and
// a NaN is both ends. The ends point into the struct, so it cannot be copied.
struct enclosure {
    bool unknown;       // it could be anything, even NaN; the ends are then -inf and +inf
    uint32_t next_bits; // the precision to try if this is not close enough; 0 at the cap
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

// `bits` is the working precision, or 0 for the one to try first. arb_open must have succeeded in this
// process.
void formula_enclose(const struct formula *formula, const struct formula_input *input, uint32_t bits,
                     struct enclosure *enclosure);

// Whether at most one number of ENCLOSURE_BITS lies strictly between the ends.
bool enclosure_is_tight(const struct enclosure *enclosure);
