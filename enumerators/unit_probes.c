// Rows that are designed to tell matrix units apart. Each has a few terms around a power of two of its own.
#include "enumerators/elements.h"
#include "enumerators/squares32.h"
#include "formats/real.h"

// A number near 2^exponent, within the format's range. A plain one is a power of two.
static uint64_t number_near(struct encoding e, int exponent, uint32_t random, bool plain) {
    int lowest = least_exponent(e) - kept_fraction(e), highest = MIN(exponent_bias(e) - 1, 40);
    struct real x = {HALF_ULP | (plain ? 0 : (uint64_t)random << 32), CLAMP(exponent, lowest, highest),
                     REAL_FINITE, random & 1};
    return real_round(e, x, ROUND_ZERO);
}

// Kinds of row, in turn: terms that fall away from a large one, which shows the bits kept; the same after two
// large ones that cancel, which shows the blocks, the order, and bits past the result's; and terms among the
// subnormals.
static int centre_of(struct encoding e, uint64_t row, uint32_t random) {
    int reach = MIN(exponent_bias(e) - 1, 40);
    return row % 4 < 2    ? 2 * reach
           : row % 4 == 2 ? MAX(2 * least_exponent(e), -122) - (int)(random % 24)
                          : least_exponent(e) - 2;
}

void probe_row(const struct array_domain *d, const struct array_case *t, uint64_t row, void *x, void *y) {
    struct encoding e = d->element;
    uint64_t seed = d->seed + (row << 8), terms = 2 + seeded_word(seed, 0) % 5;
    uint32_t bytes = element_bytes(e);
    int centre = centre_of(e, row, seeded_word(seed, 1));
    memset(x, 0, t->n * bytes);
    memset(y, 0, t->n * bytes);
    for (uint64_t k = 0, a = 0, b = 0; k < terms; k++) {
        uint32_t random = seeded_word(seed, 4 * k + 2),
                 place = seeded_word(seed, 4 * k + 3) % (uint32_t)MIN(t->n, 2u << row / 4 % 7);
        int exponent = centre - (k ? (int)(random >> 8 & 0xffff) % (row % 4 < 2 ? 44 : 26) : 0);
        int share = row % 4 == 3 ? exponent : exponent / 2;
        bool cancels = k == 1 && row % 4 == 1;
        a = cancels ? a : number_near(e, share, seeded_word(seed, 4 * k + 4), random & 1);
        b = cancels ? b ^ sign_bit(e)
                    : number_near(e, exponent - share, seeded_word(seed, 4 * k + 5), random & 1);
        store_bits(x, bytes, place, a);
        store_bits(y, bytes, place, b);
    }
}

uint64_t probe_old_value(const struct array_domain *d, uint64_t row) {
    uint64_t seed = d->seed + (row << 8);
    uint32_t random = seeded_word(seed, 99);
    struct real c = {HALF_ULP | (uint64_t)seeded_word(seed, 98) << 32,
                     centre_of(d->element, row, seeded_word(seed, 1)) - (int)(random >> 8) % 44,
                     random & 2 ? REAL_FINITE : REAL_ZERO, random & 1};
    return real_round(d->result, c, ROUND_ZERO);
}
