#include "enumerators/stochastic/repeated_inputs.h"
#include "enumerators/draws.h"
#include "formats/real.h"

// With 24 for the significand of a code, this fills a 64-bit number.
enum { FRACTION_BITS = 39 };

static uint64_t random_of(const struct domain *d, uint64_t number, uint64_t which) {
    return (uint64_t)seeded_word(d->seed + 6 + which, 2 * number) << 32 |
           seeded_word(d->seed + 6 + which, 2 * number + 1);
}

// A fault in one bit of the word shows where the fraction has that bit set, or where a carry runs through it.
static uint64_t hard_fraction(uint64_t number, uint64_t random) {
    const uint64_t one = UINT64_C(1) << FRACTION_BITS, bit = one >> (1 + (random >> 40) % 24);
    switch (number % 11) {
    case 0: return bit;
    case 1: return one - bit;
    case 2: return random >> 63 ? one / 2 : one - 1;
    case 3: return random >> 63 ? 0 : random % bit;
    default: return random % one;
    }
}

// The binades take turns, so that a long enough list has them all. Codes at which a carry changes the
// exponent come between, and so do subnormals.
static uint64_t hard_code(struct encoding to, uint64_t number, uint64_t random) {
    uint64_t binade = min_normal_code(to), largest = largest_code(to), binades = largest / binade + 1;
    const uint64_t edges[] = {0, 1, binade - 1, binade, largest - 1, largest, one_code(to) - 1, one_code(to)};
    uint64_t start = number * UINT64_C(2654435761) % binades * binade, code = start + random % binade;
    switch (number % 7) {
    case 0: code = edges[number / 7 % 8]; break;
    case 1: code = random % binade >> (random >> 32) % (to.fraction_bits + 1); break;
    case 2: code = start + binade - 1; break;
    default: break;
    }
    return code < largest ? code : largest;
}

// An operand that lies a chosen fraction of the way from one of the result's codes to the next.
static uint64_t placed_operand(const struct domain *d, uint64_t number) {
    struct encoding to = d->result;
    uint64_t random = random_of(d, number, 0), whole = 0;
    int32_t scale = 0;
    if (to.kind == KIND_FLOAT) {
        uint32_t code = (uint32_t)hard_code(to, number, random);
        whole = significand_of(to, code);
        scale = scale_of(to, code);
    } else {
        whole = (random & 0xffffff) >> (23 - (random >> 32) % (uint64_t)smaller((int32_t)to.width, 24));
    }
    struct real x = real_decode((struct encoding){KIND_UNSIGNED, 64},
                                whole << FRACTION_BITS | hard_fraction(number, random_of(d, number, 1)));
    x.exponent += scale - FRACTION_BITS;
    x.negative = random >> 63 && has_sign_bit(d->operand);
    return real_round(d->operand, x, ROUND_ZERO);
}

struct operands repeated_input(const struct domain *values, struct random_words words, uint64_t number) {
    // These are wasted on the bias, but show whether some word moves a NaN, an infinity or a zero.
    bool special = number % 16 == 15;
    enum input_kind kind = special ? INPUTS_DRAWN_SPECIALS : INPUTS_DRAWN_HARD + number % 3;
    uint64_t draw =
        special ? number / 16 * 0x9e3779b1u % (UINT64_C(1) << SPECIAL_BITS * values->arity) : number;
    bool places =
        words.converts && !special && values->operand.kind == KIND_FLOAT && values->result.fraction_bits < 24;
    return confined(*values, kind,
                    places ? operands_of(placed_operand(values, number), 0, 0)
                           : drawn_operands(values, kind, draw));
}
