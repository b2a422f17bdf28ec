// The screen of a quantiser's codes. Each code has a range of quotients for which it is the exact answer, so
// a product and a compare show that it is right. The definition judges whatever the screen does not pass.
#pragma once
#include "formats/block_scale.h"

enum { SCREEN_GROUP = 16 }; // every block is a whole number of these

// Quotients as the bits of binary64, for each code and then each sign.
struct code_ranges {
    uint64_t low[2 * MOST_CODES], count[2 * MOST_CODES];
};

// The first is for quotients that are exact, and the second keeps clear of their rounding errors.
struct code_screen {
    struct code_ranges exact, rounded;
};

// It is made once, and never freed.
const struct code_screen *code_screen_for(const struct format *format, enum rounding round,
                                          enum tie_rule ties);

// Puts a block's bits in the places of binary32's, without changing their exponents. Returns the largest
// magnitude, in the source's own bits.
uint32_t screen_widen(struct encoding source, const void *x, uint32_t length, float *restrict wide);

struct screen_divisor {
    const struct code_ranges *ranges;
    double factor; // what turns a widened element into a quotient
};

// The divisor is finite and not zero.
struct screen_divisor screen_divisor_of(const struct code_screen *screen, struct encoding source,
                                        double divisor);

// A bit for each of a group's codes that is surely exact, with the first one highest. Its elements are
// finite.
uint32_t screen_group(struct screen_divisor divisor, const float *wide, const uint8_t *codes);
