// Kinds of input, each a pure function from an index to operands. Integer arithmetic only.
#pragma once
#include "enumerators/codes.h"
#include "enumerators/squares32.h"

enum input_kind {
    INPUTS_ALL,           // every input, the last operand varying fastest
    INPUTS_SPECIALS,      // special values crossed with each other
    INPUTS_SPECIAL_ROWS,  // two operands: each special value against every pattern, on either side
    INPUTS_CLOSE_PAIRS,   // two operands whose significands overlap
    INPUTS_BIT_RUNS,      // one wide operand: single bits and runs of ones, at every exponent
    INPUTS_BOUNDARIES,    // one wide operand, on and beside every code and midpoint of the result's format
    INPUTS_HALF_ULP,      // fma: every c, with a product that carries it to just beside a boundary
    INPUTS_PRODUCT_TIES,  // fma: a product on a boundary, and a c of any smaller size to tip it
    INPUTS_CANCELLATION,  // fma: a c that takes away the product's leading bits
    INPUTS_MODERATE,      // operands near 1, where pow and its like neither overflow nor vanish
    INPUTS_LANE_SPECIALS, // packed calls: special values in both lanes at once
    INPUTS_SPREAD,        // one 16-bit operand: the special values, and one of every eight patterns
    INPUTS_LISTED,        // the domain's list
    INPUTS_RANDOM,        // a squares32 range
    INPUTS_REPEATED,      // for a stochastic rounder: enumerators/stochastic/words.h
    INPUTS_WITHIN, // every input of a limited domain or of mixed formats: whole runs first, then the rest
    // For any formats, on the host: enumerators/draws.h.
    INPUTS_DRAWN_SPECIALS,
    INPUTS_DRAWN_HARD, // ties, overlapping significands and cancellation
    INPUTS_DRAWN_MODERATE,
    INPUTS_DRAWN_ANYWHERE,
};

struct operands {
    uint64_t a, b, c;
};

struct domain {
    uint64_t seed;
    uint32_t arity;
    union {
        struct encoding operands[3]; // one that the operation lacks is like the first
        struct encoding operand;     // for a kind or a screen whose operands are all alike
    };
    struct encoding result;
    uint32_t packed; // inputs 2k and 2k + 1 are the low and high lanes of one call
    uint32_t listed_count;
    const struct operands *listed; // on the host
    struct codes codes[3];         // that each operand takes
    uint32_t limited;              // a bit for each operand that does not take all of its format's
};

enum { SPECIAL_BITS = 6 };

PORTABLE struct operands operands_of(uint64_t a, uint64_t b, uint64_t c) {
    struct operands x = {a, b, c};
    return x;
}

// Reads an index as `arity` digits of `bits` bits each.
PORTABLE struct operands digits_of(uint32_t arity, uint32_t bits, uint64_t i) {
    uint64_t mask = ((uint64_t)1 << bits) - 1;
    if (arity == 1)
        return operands_of(i & mask, 0, 0);
    if (arity == 2)
        return operands_of(i >> bits & mask, i & mask, 0);
    return operands_of(i >> 2 * bits & mask, i >> bits & mask, i & mask);
}

// Eight powers of two (zero and infinity among them), each with its neighbours and 1.5 times it, in both
// signs.
PORTABLE uint64_t special_value(struct encoding e, uint64_t k) {
    int32_t bias = exponent_bias(e), anchor = (int32_t)(k >> 3 & 7), step = (int32_t)(k >> 1 & 3);
    int32_t field = anchor < 2    ? anchor
                    : anchor == 2 ? bias / 2 + 1
                    : anchor < 5  ? bias + anchor - 4
                    : anchor == 5 ? bias + (int32_t)e.fraction_bits + 1
                                  : 2 * bias + anchor - 6;
    uint64_t code = (uint64_t)field << e.fraction_bits;
    code += step == 3 ? min_normal_code(e) / 2 : (uint64_t)step - 1;
    return (code & ~sign_bit(e) & all_bits(e)) | (k & 1) * sign_bit(e);
}

// The code of integer * 2^scale, truncated and kept finite. The integer is not zero.
PORTABLE uint64_t scaled_code(struct encoding e, uint32_t integer, int32_t scale) {
    int32_t top = 31 - leading_zeros(integer);
    int32_t field = smaller(scale + top + exponent_bias(e), 2 * exponent_bias(e));
    int32_t dropped = smaller(62 - (int32_t)e.fraction_bits + larger(1 - field, 0), 63);
    return ((uint64_t)larger(field - 1, 0) << e.fraction_bits) + ((uint64_t)integer << (62 - top) >> dropped);
}

// A magnitude's code is significand_of(code) * 2^scale_of(code).
PORTABLE int32_t scale_of(struct encoding e, uint32_t magnitude) {
    return larger((int32_t)(magnitude >> e.fraction_bits), 1) - exponent_bias(e) - (int32_t)e.fraction_bits;
}

PORTABLE uint32_t significand_of(struct encoding e, uint32_t magnitude) {
    return magnitude - ((uint32_t)larger((int32_t)(magnitude >> e.fraction_bits) - 1, 0) << e.fraction_bits);
}

// Maps 16 random bits onto [0, n).
PORTABLE uint32_t draw_below(uint32_t random, uint32_t n) {
    return (random & 0xffff) * n >> 16;
}

PORTABLE struct operands specials(struct domain d, uint64_t i) {
    struct operands k = digits_of(d.arity, SPECIAL_BITS, i);
    return operands_of(special_value(d.operand, k.a), special_value(d.operand, k.b),
                       d.arity == 3 ? special_value(d.operand, k.c) : 0);
}

PORTABLE struct operands special_rows(struct domain d, uint64_t i) {
    uint64_t any = i & all_bits(d.operand), row = i >> d.operand.width;
    uint64_t special = special_value(d.operand, row >> 1);
    return operands_of(row & 1 ? any : special, row & 1 ? special : any, 0);
}

PORTABLE struct operands close_pairs(struct domain d, uint64_t i) {
    uint32_t random = seeded_word(d.seed, i), reach = (d.operand.fraction_bits + 3)
                                                      << d.operand.fraction_bits;
    uint64_t b = i + draw_below(random, 2 * reach) - reach + (random >> 31) * sign_bit(d.operand);
    return operands_of(i & all_bits(d.operand), b & all_bits(d.operand), 0);
}

// The low 8 bits of the index choose 2^k, 2^k - 1 or a complement of those. The rest give a float's sign and
// exponent, or a second bit to flip in an integer.
PORTABLE uint64_t bit_runs(struct encoding e, uint64_t i) {
    uint64_t run = (((uint64_t)1 << (i >> 2 & 63)) - (i & 1)) ^ (0 - (i >> 1 & 1));
    if (e.kind != KIND_FLOAT)
        return (run ^ (uint64_t)1 << (i >> 8 & (e.width - 1))) & all_bits(e);
    return (i >> 8 << e.fraction_bits | (run & (min_normal_code(e) - 1))) & all_bits(e);
}

// How many of the operand's bits lie below the last bit of a midpoint of the result's format.
PORTABLE uint32_t bits_below_midpoint(struct domain d) {
    return (d.operand.kind == KIND_FLOAT ? d.operand.fraction_bits : d.operand.width) -
           d.result.fraction_bits - 1;
}

// A boundary is a code and one more bit. A 64-bit integer needs yet another to place its leading bit.
PORTABLE uint32_t boundary_bits(struct domain d) {
    return d.result.width + (d.operand.kind != KIND_FLOAT && d.operand.width == 64 ? 2 : 1);
}

// Each round visits every boundary: on it, one step above, one below, then 2^k steps away for each k in turn.
// The distant ones catch a sticky bit that leaves out part of the operand.
PORTABLE uint64_t boundaries(struct domain d, uint64_t i) {
    struct encoding to = d.result;
    uint32_t point = (uint32_t)i & ((1u << boundary_bits(d)) - 1), round = (uint32_t)(i >> boundary_bits(d));
    uint32_t k = round < 3 ? 0 : ((round - 3) / 2 + point) % bits_below_midpoint(d);
    uint64_t offset = round == 0 ? 0 : round & 1 ? (uint64_t)1 << k : 0 - ((uint64_t)1 << k);
    uint32_t negative = point >> (boundary_bits(d) - 1),
             magnitude = point >> 1 & (uint32_t)(sign_bit(to) - 1);
    if (d.operand.kind == KIND_FLOAT) {
        uint32_t halves = 2 * significand_of(to, magnitude) + (point & 1);
        uint64_t code = halves ? scaled_code(d.operand, halves, scale_of(to, magnitude) - 1) : 0;
        return ((code + offset) ^ negative * sign_bit(d.operand)) & all_bits(d.operand);
    }
    // For integers, the point's exponent field picks the place of the leading bit.
    uint64_t halves = (point & ((2u << to.fraction_bits) - 1)) | 2u << to.fraction_bits;
    uint32_t unused = (point >> (to.fraction_bits + 1)) & (d.operand.width - 1);
    uint64_t value = (halves << (d.operand.width - to.fraction_bits - 2) >> unused) + offset;
    return (negative ? 0 - value : value) & all_bits(d.operand);
}

// Factors of x * y * 2^scale, sharing the exponent about evenly, with random signs.
PORTABLE struct operands factors(struct encoding e, uint32_t x, uint32_t y, int32_t scale, uint32_t random) {
    int32_t of_x = scale / 2 + (int32_t)(random & 7) - 4;
    return operands_of(scaled_code(e, x, of_x) | (random >> 3 & 1) * sign_bit(e),
                       scaled_code(e, y, scale - of_x) | (random >> 4 & 1) * sign_bit(e), 0);
}

// y is x's reciprocal rounded either way, so the product is on or just beside 1/4, 1/2 or 1 ulp of c.
PORTABLE struct operands half_ulp(struct domain d, uint64_t i) {
    struct encoding e = d.operand;
    uint32_t random = seeded_word(d.seed, i), one = (uint32_t)min_normal_code(e);
    uint32_t x = one + (random >> 16 & 7 ? random & (one - 1) : 0),
             y = 2 * one * one / x + (random >> 19 & 1);
    int32_t ulps = random >> 20 & 1 ? -1 : (int32_t)(random >> 21 & 1) * -2;
    int32_t scale = scale_of(e, (uint32_t)(i & (sign_bit(e) - 1))) + ulps - 2 * (int32_t)e.fraction_bits - 1;
    struct operands f = factors(e, x, y, scale, random >> 22);
    return operands_of(f.a, f.b, i & all_bits(e));
}

// Odd factors with p + 1 bits between them give a midpoint, or a code. Only c's sign then decides the
// rounding, however small c is: rounding through any wider format loses it.
PORTABLE struct operands product_ties(struct domain d, uint64_t i) {
    struct encoding e = d.operand;
    uint32_t first = seeded_word(d.seed, 2 * i), second = seeded_word(d.seed, 2 * i + 1);
    uint32_t x_bits = 1 + draw_below(first << 8, e.fraction_bits), y_bits = e.fraction_bits + 1 - x_bits;
    uint32_t x = (first >> 8 & ((1u << x_bits) - 1)) | 1u << x_bits | 1;
    uint32_t y = (first >> 20 & ((1u << y_bits) - 1)) | 1u << y_bits | 1;
    int32_t scale = scale_of(e, draw_below((uint32_t)i * 40503u, (uint32_t)infinity_code(e))) - 1;
    struct operands f = factors(e, x, y, scale, second >> 16);
    uint64_t c = draw_below(second, (uint32_t)scaled_code(e, 1, scale) + 2);
    return operands_of(f.a, f.b, c | (second >> 31) * sign_bit(e));
}

// c is within a few codes of the product's size, or, half the time, within the product's width of it.
PORTABLE struct operands cancellation(struct domain d, uint64_t i) {
    struct encoding e = d.operand;
    uint32_t first = seeded_word(d.seed, 2 * i), second = seeded_word(d.seed, 2 * i + 1);
    uint32_t one = (uint32_t)min_normal_code(e), x = one + (first & (one - 1)),
             y = one + (first >> 12 & (one - 1));
    int32_t scale = scale_of(e, (uint32_t)(i * 40503u & (sign_bit(e) - 1))) - (int32_t)e.fraction_bits;
    struct operands f = factors(e, x, y, scale, first >> 24);
    uint32_t reach = second >> 16 & 1 ? 3 : 2 * (e.fraction_bits + 1) * one;
    uint64_t c = scaled_code(e, x * y, scale) + draw_below(second, 2 * reach + 1) - reach;
    return operands_of(f.a, f.b, (c ^ (second >> 31) * sign_bit(e)) & all_bits(e));
}

PORTABLE struct operands random_operands(struct domain d, uint64_t i) {
    struct encoding e = d.operand;
    uint64_t bits = (uint64_t)seeded_word(d.seed, 2 * i) << 32 | seeded_word(d.seed, 2 * i + 1);
    if (d.arity > 1)
        return digits_of(d.arity, e.width, bits);
    // Random wide values nearly all overflow or vanish, so every other one is moved into the result's range.
    uint64_t raw = bits & all_bits(e), sign = raw & sign_bit(e);
    if (e.kind != KIND_FLOAT)
        return operands_of(i & 1 ? raw >> (i >> 1 & (e.width - 1)) : raw, 0, 0);
    int32_t scale = scale_of(d.result, (uint32_t)(i * 40503u & (sign_bit(d.result) - 1)));
    uint64_t inside = scaled_code(e, 1, scale + (i & 2 ? (int32_t)d.result.fraction_bits : -1));
    return operands_of(i & 1 ? sign | inside | (raw & (min_normal_code(e) - 1)) : raw, 0, 0);
}

// Magnitudes from 2^-8 up to 2^8, of either sign.
PORTABLE uint64_t moderate_value(struct encoding e, uint64_t random) {
    uint64_t span = 16 * min_normal_code(e);
    return (one_code(e) - span / 2 + (random & (span - 1))) | (random & sign_bit(e));
}

PORTABLE struct operands moderate(struct domain d, uint64_t i) {
    struct operands x = random_operands(d, i);
    return operands_of(moderate_value(d.operand, x.a), moderate_value(d.operand, x.b),
                       d.arity == 3 ? moderate_value(d.operand, x.c) : 0);
}

PORTABLE uint64_t one_in_eight(struct domain d, uint64_t i) {
    return i % 128 == 127 ? special_value(d.operand, i / 128) : i * 8 + seeded_word(d.seed, i) % 8;
}

// The count of the other operands' combinations, and the last operand's codes.
PORTABLE uint64_t leading_count(struct domain d) {
    return (d.arity > 1 ? codes_count(d.codes[0]) : 1) * (d.arity > 2 ? codes_count(d.codes[1]) : 1);
}

PORTABLE struct codes last_codes(struct domain d) {
    return d.arity == 1 ? d.codes[0] : d.arity == 2 ? d.codes[1] : d.codes[2];
}

// An input, and how many from it on differ only in that their last operand counts up.
struct input_run {
    struct operands first;
    uint64_t count;
};

// Past the last input it starts again.
PORTABLE struct input_run run_within(struct domain d, uint64_t i) {
    struct codes moving = last_codes(d);
    uint64_t whole = codes_in_runs(moving), rows = leading_count(d);
    i %= rows * codes_count(moving);
    bool in_runs = i < rows * whole;
    uint64_t length = in_runs ? whole : codes_count(moving) - whole, place = in_runs ? i : i - rows * whole,
             row = place / length, second = d.arity == 3 ? codes_count(d.codes[1]) : 1;
    struct code_span s = stretch_at(moving, in_runs, place % length);
    uint64_t a = d.arity == 1 ? s.first : code_at(d.codes[0], row / second),
             b = d.arity == 1   ? 0
                 : d.arity == 2 ? s.first
                                : code_at(d.codes[1], row % second);
    struct input_run run = {{a << d.operands[0].padding, b << d.operands[1].padding,
                             d.arity == 3 ? s.first << d.operands[2].padding : 0},
                            s.count};
    return run;
}

PORTABLE bool kind_is_special(uint32_t kind) {
    return kind == INPUTS_SPECIALS || kind == INPUTS_LANE_SPECIALS || kind == INPUTS_DRAWN_SPECIALS;
}

PORTABLE uint64_t confined_operand(struct encoding e, struct codes codes, uint32_t kind, uint64_t bits) {
    uint64_t code = bits >> e.padding, top = top_code_bit(e);
    return (kind_is_special(kind) ? code_at_nearest_end(codes, top, code) : code_within(codes, top, code))
           << e.padding;
}

// Brings a sampled kind's input into the domain.
PORTABLE struct operands confined(struct domain d, uint32_t kind, struct operands x) {
    if (kind == INPUTS_WITHIN || kind == INPUTS_LISTED)
        return x;
    return operands_of(d.limited & 1 ? confined_operand(d.operands[0], d.codes[0], kind, x.a) : x.a,
                       d.limited & 2 ? confined_operand(d.operands[1], d.codes[1], kind, x.b) : x.b,
                       d.limited & 4 ? confined_operand(d.operands[2], d.codes[2], kind, x.c) : x.c);
}

PORTABLE struct operands operands_of_kind(struct domain d, uint32_t kind, uint64_t i) {
    switch (kind) {
    case INPUTS_ALL: return digits_of(d.arity, d.operand.width, i << d.operand.padding);
    case INPUTS_SPECIALS: return specials(d, i);
    case INPUTS_SPECIAL_ROWS: return special_rows(d, i);
    case INPUTS_CLOSE_PAIRS: return close_pairs(d, i);
    case INPUTS_BIT_RUNS: return operands_of(bit_runs(d.operand, i), 0, 0);
    case INPUTS_BOUNDARIES: return operands_of(boundaries(d, i), 0, 0);
    case INPUTS_HALF_ULP: return half_ulp(d, i);
    case INPUTS_PRODUCT_TIES: return product_ties(d, i);
    case INPUTS_CANCELLATION: return cancellation(d, i);
    case INPUTS_MODERATE: return moderate(d, i);
    case INPUTS_SPREAD: return operands_of(one_in_eight(d, i), 0, 0);
    case INPUTS_WITHIN: return run_within(d, i).first;
    case INPUTS_LISTED: return d.listed[i < d.listed_count ? i : 0];
    default: return random_operands(d, i);
    }
}
