// Rows of special values and of the ends of the range. Those of `pairs` and `hazards` are zero but for one or
// two terms, so nothing else can hide what becomes of these. Those of `level` repeat one term.
#include "enumerators/elements.h"
#include "enumerators/squares32.h"
#include "formats/real.h"

// Negated, each stands for the negative number.
enum size {
    ZERO = 1,
    LEAST,
    SUBNORMAL,  // the largest
    NORMAL,     // the least
    ROOT_LEAST, // its square underflows the elements' format
    ONE,
    FULL,         // just under 2, so its square needs twice the precision
    ROOT_LARGEST, // the largest power of two whose square the accumulator holds
    LARGEST,
    INFINITE,
    QUIET,
    SIGNALLING,
    DRAWN,
    SIZES = DRAWN
};

// A sum has no y. The second term is 0 where there is none; in a level row it fills the second half.
struct kind {
    int x, y, second_x, second_y;
};

#define TERM(x, y)                                                                                           \
    { x, y, 0, 0 }

static const struct kind dot_hazards[] = {
    TERM(QUIET, ONE),
    TERM(ONE, -QUIET),
    TERM(-SIGNALLING, ZERO),
    TERM(ZERO, SIGNALLING),
    TERM(INFINITE, ZERO),
    TERM(-ZERO, INFINITE),
    TERM(INFINITE, -ONE),
    TERM(-ONE, -INFINITE),
    {ONE, INFINITE, -ONE, INFINITE},
    {ROOT_LARGEST, ROOT_LARGEST, -ROOT_LARGEST, ROOT_LARGEST},
    TERM(LARGEST, -LARGEST),
    TERM(ROOT_LEAST, ROOT_LEAST),
    TERM(LARGEST, LEAST),
    TERM(LEAST, LARGEST),
    TERM(FULL, FULL),
};

static const struct kind sum_hazards[] = {
    TERM(QUIET, ONE),
    TERM(-SIGNALLING, ONE),
    TERM(INFINITE, ONE),
    TERM(-INFINITE, ONE),
    {INFINITE, ONE, -INFINITE, ONE},
    {LARGEST, ONE, LARGEST, ONE},
    TERM(-LARGEST, ONE),
    TERM(LEAST, ONE),
    TERM(FULL, ONE),
};

// Integers take the first few.
enum { INTEGER_LEVELS = 3 };
static const struct kind levels[] = {
    TERM(LARGEST, LARGEST),
    TERM(-LARGEST, -LARGEST),
    {LARGEST, -LARGEST, -LARGEST, LARGEST},
    {LARGEST, ONE, -LARGEST, ONE},
    {ROOT_LARGEST, ROOT_LARGEST, -ROOT_LARGEST, ROOT_LARGEST},
    TERM(ROOT_LEAST, ROOT_LEAST),
    TERM(LEAST, ONE),
    TERM(-LEAST, LEAST),
    TERM(-INFINITE, ONE),
    TERM(DRAWN, FULL),
};

// Few makers document how a matrix unit overflows, so its factors stay where 2^26 products cannot.
enum { UNIT_REACH = 50 };

uint64_t extreme_kinds(const struct array_domain *d, enum pattern pattern) {
    if (pattern == PATTERN_pairs)
        return 4 * SIZES * SIZES;
    if (pattern == PATTERN_level)
        return d->element.kind == KIND_FLOAT ? G_N_ELEMENTS(levels) : INTEGER_LEVELS;
    return sums_products(d) ? G_N_ELEMENTS(dot_hazards) : G_N_ELEMENTS(sum_hazards);
}

static struct kind kind_at(const struct array_domain *d, enum pattern pattern, uint64_t position) {
    int k = (int)(position % extreme_kinds(d, pattern));
    if (pattern != PATTERN_pairs)
        return (pattern == PATTERN_level ? levels : sums_products(d) ? dot_hazards : sum_hazards)[k];
    int a = (k / 4 / SIZES + 1) * (k & 2 ? -1 : 1), b = (k / 4 % SIZES + 1) * (k & 1 ? -1 : 1);
    return sums_products(d) ? (struct kind)TERM(a, b) : (struct kind){a, ONE, b, ONE};
}

static uint64_t power_of_two(struct encoding e, int exponent) {
    int lowest = least_exponent(e) - kept_fraction(e), highest = real_decode(e, largest_code(e)).exponent;
    return real_round(e, (struct real){HALF_ULP, CLAMP(exponent, lowest, highest), REAL_FINITE, false},
                      ROUND_ZERO);
}

// A format that lacks a special value has its largest number in that place.
static uint64_t code_of_size(const struct array_domain *d, enum size size, uint32_t random) {
    struct encoding e = d->element;
    switch (size) {
    case ZERO: return 0;
    case LEAST: return code_unit(e);
    case SUBNORMAL: return min_normal_code(e) - code_unit(e);
    case NORMAL: return min_normal_code(e);
    case ROOT_LEAST: return power_of_two(e, (least_exponent(e) - kept_fraction(e) - 3) / 2);
    case ONE: return one_code(e);
    case FULL: return one_code(e) + min_normal_code(e) - code_unit(e);
    case ROOT_LARGEST: return power_of_two(e, (exponent_bias(d->accumulator) - 1) / 2);
    case LARGEST: return largest_code(e);
    case INFINITE: return has_infinity(e) ? code_for_infinity(e) : largest_code(e);
    case QUIET: return code_for_nan(e);
    case SIGNALLING:
        return e.specials == SPECIALS_IEEE ? code_for_infinity(e) + code_unit(e) : code_for_nan(e);
    default: return random % (largest_code(e) + 1) >> e.padding << e.padding;
    }
}

static uint64_t code_of(const struct array_domain *d, int size, uint32_t random) {
    struct encoding e = d->element;
    if (e.kind != KIND_FLOAT)
        return (size > 0 ? all_bits(e) : 0) ^ (e.kind == KIND_SIGNED ? sign_bit(e) : 0);
    uint64_t code = code_of_size(d, (enum size)ABS(size), random);
    struct real x = real_decode(e, code);
    x.exponent = d->stays_low ? CLAMP(x.exponent, -UNIT_REACH, UNIT_REACH) : x.exponent;
    x.negative = size < 0;
    return x.class == REAL_NAN ? code | (size < 0 ? sign_bit(e) : 0) : real_round(e, x, ROUND_ZERO);
}

struct term {
    uint64_t x, y;
};

static uint64_t seed_at(const struct array_domain *d, const struct array_case *t, uint64_t row) {
    return d->seed + ((t->position + row) << 8) + t->pattern;
}

static struct term term_of(const struct array_domain *d, int x, int y, uint64_t seed) {
    return (struct term){code_of(d, x, seeded_word(seed, 0)), code_of(d, y, seeded_word(seed, 1))};
}

// Integers have no overflow to judge, so a row has only as many terms as surely fit.
static uint64_t most_terms(const struct array_domain *d) {
    if (d->element.kind == KIND_FLOAT)
        return UINT64_MAX;
    bool has_sign = d->element.kind == KIND_SIGNED;
    uint64_t room = MIN(all_bits(d->accumulator) >> (has_sign || d->accumulator.kind == KIND_SIGNED),
                        all_bits(d->result) >> (has_sign || d->result.kind == KIND_SIGNED));
    uint64_t size = has_sign ? sign_bit(d->element) : all_bits(d->element);
    return (room - 16) / (sums_products(d) ? size * size : size);
}

static void put(const struct array_domain *d, void *x, void *y, uint64_t from, uint64_t to,
                struct term term) {
    uint32_t bytes = element_bytes(d->element);
    for (uint64_t i = from; i < to; i++)
        store_bits(x, bytes, i, term.x);
    for (uint64_t i = from; y && i < to; i++)
        store_bits(y, bytes, i, term.y);
}

void extreme_row(const struct array_domain *d, const struct array_case *t, uint64_t row, void *x, void *y) {
    struct kind kind = kind_at(d, t->pattern, t->position + row);
    uint64_t seed = seed_at(d, t, row), n = t->n, count = MIN(n, most_terms(d));
    struct term first = term_of(d, kind.x, kind.y, seed),
                second = kind.second_x ? term_of(d, kind.second_x, kind.second_y, ~seed) : first;
    memset(x, 0, n * element_bytes(d->element));
    if (y)
        memset(y, 0, n * element_bytes(d->element));
    if (t->pattern == PATTERN_level) {
        put(d, x, y, 0, count - count / 2, first);
        put(d, x, y, count - count / 2, count, second);
        return;
    }
    // Half the time the second term is the first one's neighbour, which packed arithmetic adds it to.
    uint32_t random = seeded_word(seed, 2);
    uint64_t place = t->pattern == PATTERN_pairs
                         ? seeded_word(seed, 3) % n
                         : place_from_end(t->position + row, extreme_kinds(d, t->pattern), n),
             other = random & 1 && (place ^ 1) < n ? place ^ 1 : (place + 1 + random / 2 % MAX(n - 1, 1)) % n;
    put(d, x, y, other, other + (kind.second_x && count > 1), second);
    put(d, x, y, place, place + (count > 0), first);
}

// A normal number near the first term, so that neither drowns the other.
uint64_t extreme_old_value(const struct array_domain *d, const struct array_case *t, uint64_t row) {
    if (d->result.kind != KIND_FLOAT)
        return 3;
    struct kind kind = kind_at(d, t->pattern, t->position + row);
    struct term term = term_of(d, kind.x, kind.y, seed_at(d, t, row));
    int exponent = real_decode(d->element, term.x).exponent - 2 +
                   (sums_products(d) ? real_decode(d->element, term.y).exponent : 0),
        bias = MIN(exponent_bias(d->result), exponent_bias(d->accumulator));
    return power_of_two(d->result, CLAMP(exponent, 1 - bias, bias - 2));
}
