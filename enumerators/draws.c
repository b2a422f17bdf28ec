#include "enumerators/draws.h"
#include "formats/real.h"

static const uint64_t TOP = UINT64_C(1) << 63;

// Each input has a stream of its own.
struct stream {
    uint64_t seed, next;
};

static uint64_t word(struct stream *s) {
    s->next += 2;
    return (uint64_t)seeded_word(s->seed, s->next) << 32 | seeded_word(s->seed, s->next + 1);
}

// Both ends are included.
static int32_t between(struct stream *s, int32_t low, int32_t high) {
    uint64_t random = seeded_word(s->seed, s->next += 2);
    return low + (int32_t)(random * (uint64_t)(larger(high, low) - low + 1) >> 32);
}

uint64_t edge_code(struct encoding e, uint64_t bits, uint64_t choices) {
    uint32_t fraction = e.kind == KIND_FLOAT ? e.fraction_bits : e.width - 1;
    uint64_t run = (UINT64_C(1) << (choices & 1 ? fraction : (choices >> 8) % (fraction + 1))) - 1;
    const uint64_t endings[] = {0, run & 1, run - run / 2, run};
    uint64_t code = (bits & all_bits(e) & ~run) | endings[choices >> 1 & 3];
    if (e.kind != KIND_FLOAT || choices & 8)
        return code;
    uint64_t field = ((UINT64_C(1) << exponent_bits(e)) - 1) << fraction;
    const uint64_t exponents[] = {0, one_code(e), field - min_normal_code(e), field};
    return (code & ~field) | exponents[choices >> 4 & 3];
}

static int32_t precision_of(struct encoding e) {
    return e.kind == KIND_FLOAT ? kept_fraction(e) + 1
                                : larger((int32_t)e.width - (e.kind == KIND_SIGNED), 1);
}

// Of the smallest and the largest magnitude.
static int32_t lowest_exponent(struct encoding e) {
    return e.kind == KIND_FLOAT ? least_exponent(e) - kept_fraction(e) : 0;
}

static int32_t highest_exponent(struct encoding e) {
    return e.kind == KIND_FLOAT ? real_decode(e, largest_code(e)).exponent : precision_of(e) - 1;
}

// Truncated, and kept finite. An integer takes the size of a negative exponent.
static uint64_t code_of(struct encoding e, struct real x) {
    if (e.kind == KIND_FLOAT)
        return real_round_or_saturate(e, x, ROUND_ZERO, true);
    uint64_t size = x.significand >> (63 - smaller(larger(x.exponent, -x.exponent), highest_exponent(e)));
    return (x.negative && e.kind == KIND_SIGNED ? 0 - size : size) & all_bits(e);
}

// It has exactly so many significant bits, from 1 to 64.
static struct real with_bits(struct stream *s, int32_t bits, int32_t exponent) {
    uint64_t random = word(s), last = TOP >> (bits - 1);
    return (struct real){(random & (0 - last)) | TOP | last, exponent, REAL_FINITE, random & 1};
}

// Half have a short significand, or lie just below one.
static struct real shaped(struct stream *s, struct encoding e, int32_t exponent) {
    int32_t style = between(s, 0, 3);
    struct real x = with_bits(s, style < 2 ? 64 : between(s, 1, precision_of(e)), exponent);
    x.significand |= style == 3 ? x.significand - 1 : 0;
    return x;
}

// An exponent that both formats have, or one just past the result's.
static int32_t shared_exponent(struct stream *s, struct encoding operand, struct encoding result) {
    return between(s, larger(lowest_exponent(operand), lowest_exponent(result) - 2),
                   smaller(highest_exponent(operand), highest_exponent(result) + 1));
}

static uint64_t moved(struct encoding e, uint64_t code, int64_t steps) {
    return (code + (uint64_t)steps * code_unit(e)) & all_bits(e);
}

// On a code or a midpoint of the result's format, or a power of two of the operand's steps from it.
static struct operands near_a_boundary(struct stream *s, const struct domain *d) {
    struct encoding e = d->operands[0], to = d->result;
    int32_t exponent = shared_exponent(s, e, to),
            bits = smaller(precision_of(to), exponent - lowest_exponent(to) + 1) + between(s, 0, 1);
    bits = larger(smaller(bits, precision_of(e)), 1);
    uint64_t code = code_of(e, with_bits(s, bits, exponent));
    int64_t step = INT64_C(1) << between(s, 0, smaller(precision_of(e) - bits - 1, 62));
    return operands_of(moved(e, code, step * between(s, -1, 1)), 0, 0);
}

// The significands overlap. A quarter of the pairs are within a few steps of each other in size.
static struct operands overlapping(struct stream *s, const struct domain *d) {
    struct encoding first = d->operands[0], second = d->operands[1];
    int32_t reach = precision_of(d->result) + 2;
    uint64_t a = code_of(first, shaped(s, first, shared_exponent(s, first, second)));
    struct real x = real_decode(first, a), y = shaped(s, second, x.exponent + between(s, -reach, reach));
    x.negative = y.negative;
    return operands_of(
        a, between(s, 0, 3) ? code_of(second, y) : moved(second, code_of(second, x), between(s, -3, 3)), 0);
}

static struct real product_of(struct real x, struct real y) {
    uint64_t high = (x.significand >> 32) * (y.significand >> 32);
    return (struct real){high & TOP ? high : high << 1, x.exponent + y.exponent + !!(high & TOP),
                         high ? REAL_FINITE : REAL_ZERO, x.negative != y.negative};
}

// What is hard for a multiply-add: a product on a midpoint with a tiny c to tip it, a product that is just
// beside half an ulp of c, or a c that takes away the product's leading bits.
static struct operands hard_triple(struct stream *s, const struct domain *d) {
    const struct encoding *e = d->operands;
    int32_t p = precision_of(d->result), style = between(s, 0, 2),
            exponent = shared_exponent(s, e[2], d->result) - (style == 1 ? p : 0),
            of_a = larger(smaller(exponent / 2 + between(s, -3, 3), highest_exponent(e[0])),
                          lowest_exponent(e[0]));
    int32_t bits = style ? precision_of(e[0]) : between(s, 1, smaller(precision_of(e[0]), p));
    struct real x = with_bits(s, bits, of_a),
                y = with_bits(s, style ? precision_of(e[1]) : larger(smaller(p + 2 - bits, 64), 1),
                              exponent - of_a);
    if (style == 1)
        y.significand = (TOP - 1) / (x.significand >> 32) << 32;
    uint64_t a = code_of(e[0], x), b = moved(e[1], code_of(e[1], y), style == 1 ? between(s, 0, 1) : 0);
    if (style == 0)
        return operands_of(a, b,
                           code_of(e[2], shaped(s, e[2], between(s, lowest_exponent(e[2]), exponent - p))));
    if (style == 1)
        return operands_of(a, b, code_of(e[2], shaped(s, e[2], exponent + 1 + p)));
    struct real product = product_of(real_decode(e[0], a), real_decode(e[1], b));
    product.negative = !product.negative;
    return operands_of(a, b, moved(e[2], code_of(e[2], product), between(s, -3, 3)));
}

// A formula may add its first operand to the product of the others, as addcmul does. So where the formats
// allow it, one triple in four is turned round.
static struct operands hard_triple_either_way(struct stream *s, const struct domain *d) {
    struct operands x = hard_triple(s, d);
    bool alike = !memcmp(d->operands, d->operands + 1, 2 * sizeof *d->operands);
    return alike && !between(s, 0, 3) ? operands_of(x.c, x.a, x.b) : x;
}

// A small float or an integer has sixteen evenly spaced codes, each with its neighbours and the code halfway
// to the next.
static uint64_t special_code(struct encoding e, uint64_t k) {
    if (e.kind == KIND_FLOAT && e.specials == SPECIALS_IEEE && has_sign_bit(e) && !e.bias_offset &&
        exponent_bits(e) >= 5) {
        struct encoding bare = {KIND_FLOAT, e.width - e.padding, e.fraction_bits - e.padding};
        return special_value(bare, k) << e.padding;
    }
    if (e.width <= SPECIAL_BITS)
        return k & all_bits(e);
    uint64_t gap = UINT64_C(1) << (e.width - 4);
    return ((k >> 2) * gap + (k % 4 == 3 ? gap / 2 : k % 4 - 1)) & all_bits(e);
}

static uint64_t lone_operand(struct stream *s, struct encoding e, enum input_kind kind) {
    if (kind == INPUTS_DRAWN_MODERATE)
        return code_of(e, shaped(s, e, between(s, -8, 7)));
    uint64_t bits = word(s), choices = word(s);
    return (choices >> 63 ? edge_code(e, bits, choices) : bits & all_bits(e)) >> e.padding << e.padding;
}

struct operands drawn_operands(const struct domain *d, enum input_kind kind, uint64_t i) {
    struct stream s = {d->seed + kind, 64 * i};
    if (kind == INPUTS_DRAWN_HARD)
        return (d->arity == 1   ? near_a_boundary
                : d->arity == 2 ? overlapping
                                : hard_triple_either_way)(&s, d);
    uint64_t x[3] = {0};
    for (uint32_t k = 0; k < 3 && k < d->arity; k++)
        x[k] = kind == INPUTS_DRAWN_SPECIALS
                   ? special_code(d->operands[k],
                                  i >> SPECIAL_BITS * (d->arity - 1 - k) & ((1 << SPECIAL_BITS) - 1))
                   : lone_operand(&s, d->operands[k], kind);
    return operands_of(x[0], x[1], x[2]);
}
