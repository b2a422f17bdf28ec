// Inputs for sums and dot products. Many are built so that every partial sum is exact, but the judge works
// that out for itself.
#include "enumerators/elements.h"
#include "enumerators/input_kinds.h"
#include "formats/real.h"
#include <math.h>

// What a row's terms have in common.
struct recipe {
    struct encoding e;
    enum pattern pattern;
    uint64_t seed, n, position, place;
    uint64_t budget, stride; // whole numbers up to the budget are exact; so far apart, marks stay within it
    double unit, large;
    int64_t amplitude; // of integers: no sum of them overflows
};

static uint32_t precision_of(struct encoding e) {
    return e.kind == KIND_FLOAT ? (uint32_t)MIN(kept_fraction(e) + 1, 30) : 24;
}

static struct recipe recipe_for(const struct array_domain *d, const struct array_case *t, uint64_t row) {
    struct recipe r = {d->element, t->pattern, .n = t->n, .position = t->position + row, .unit = 1};
    r.seed = d->seed + (r.position << 8) + t->pattern;
    r.place = r.position % r.n;
    // A lost term must show in the result too. The old value and a scale of -2 take their share.
    uint32_t precision = MIN(precision_of(d->accumulator), precision_of(d->result)) - d->scales;
    precision = d->kept_bits ? MIN(precision, d->kept_bits) : precision;
    r.budget = (UINT64_C(1) << CLAMP(precision, 4, 20)) - 8;
    r.stride = t->n / (r.budget / 2) + 1;
    if (r.e.kind != KIND_FLOAT) {
        double room = (0x1p31 - 16) / (double)t->n;
        r.amplitude = (int64_t)fmin(sums_products(d) ? sqrt(room) : room,
                                    (double)(r.e.kind == KIND_SIGNED ? sign_bit(r.e) : all_bits(r.e)));
        r.large = 100;
        return r;
    }
    int bias = exponent_bias(r.e), top = MIN(bias - 2, 13);
    r.large = ldexp(1, top);
    if (t->pattern == PATTERN_wide)
        r.unit = ldexp(1, MAX(top + 2 * d->scales + 1 - (int)precision_of(d->accumulator), 2 - bias));
    if (t->pattern == PATTERN_subnormal)
        r.unit = ldexp(1, 1 - bias - kept_fraction(r.e));
    return r;
}

// Whole numbers that add up to the budget at most: all of a short row, and of a long one both ends and a
// comb.
static double mark(const struct recipe *r, uint64_t i, uint32_t random) {
    if (r->n <= r->budget)
        return 1 + (4 * r->n <= r->budget ? random & 3 : 0);
    return i < r->budget / 4 || r->n - i <= r->budget / 4 ||
           (uint32_t)(i + r->position) % (uint32_t)r->stride == 0;
}

static double uniform(uint32_t random) {
    return (int32_t)random * 0x1p-31;
}

static double spread(const struct recipe *r, uint32_t random) {
    int reach = CLAMP(exponent_bias(r->e) / 2, 1, 40);
    return ldexp(uniform(random), (int)(random % (uint32_t)(2 * reach)) - reach);
}

static double term(const struct recipe *r, uint64_t i, uint64_t seed) {
    uint32_t random = seeded_word(seed, i);
    uint64_t place = r->place, half = r->n / 2;
    double sign = random >> 31 ? -1 : 1;
    switch (r->pattern) {
    case PATTERN_marks: return mark(r, i, random);
    case PATTERN_numbered:
    case PATTERN_signed: return mark(r, i, random) * (r->e.kind == KIND_UNSIGNED ? 1 : sign);
    case PATTERN_ones: return 1;
    // The units survive between the two large terms only in the whole of the accumulator.
    case PATTERN_wide:
        return i == 0                   ? r->large
               : i == r->n - 1 && i > 1 ? r->e.kind == KIND_UNSIGNED ? 0 : -r->large
                                        : (i <= 5 || i == place) * r->unit;
    case PATTERN_positive: return r->amplitude ? 1 : fabs(uniform(random));
    case PATTERN_spread: return spread(r, random);
    case PATTERN_cancelling:
        return i == 2 * half ? 0x1p-7 : (i < half ? 1 : -1) * spread(r, seeded_word(seed, i % half));
    case PATTERN_subnormal: return mark(r, i, random) * r->unit;
    case PATTERN_infinity: return i == place ? sign * INFINITY : mark(r, i, random);
    case PATTERN_infinities: return i == place ? INFINITY : i == (place + half) % r->n ? -INFINITY : 1;
    case PATTERN_nan: return i == place ? NAN : mark(r, i, random);
    case PATTERN_minus_zeros: return -0.0;
    default: return uniform(random);
    }
}

static bool is_drawn(enum pattern pattern) {
    return pattern >= PATTERN_uniform && pattern <= PATTERN_cancelling;
}

// A drawn integer spans the amplitude, and a positive one is the extreme, which for signed formats is
// negative.
static uint64_t bits_of(const struct recipe *r, double value) {
    if (r->e.kind == KIND_FLOAT)
        return real_round(r->e, real_decode((struct encoding){KIND_FLOAT, 64, 52}, f64_bits(value)),
                          ROUND_EVEN);
    if (is_drawn(r->pattern))
        value = (r->e.kind == KIND_SIGNED ? -value : fabs(value)) * (double)r->amplitude;
    return (uint64_t)(int64_t)value & all_bits(r->e);
}

static void drawn_row(const struct recipe *r, void *x, void *y) {
    uint32_t bytes = element_bytes(r->e);
    for (uint64_t i = 0; i < r->n; i++) {
        store_bits(x, bytes, i, bits_of(r, term(r, i, r->seed)));
        if (y)
            store_bits(y, bytes, i, bits_of(r, r->pattern == PATTERN_cancelling ? 1 : term(r, i, ~r->seed)));
    }
}

// In the middle of a long row of marks, only the comb's teeth are not zero.
static uint64_t next_place(const struct recipe *r, uint64_t i) {
    uint64_t tail = r->n - r->budget / 4, next = i + 1;
    if (r->pattern != PATTERN_marks || r->n <= r->budget || next < r->budget / 4 || next >= tail)
        return next;
    return MIN(next + (r->stride - (next + r->position) % r->stride) % r->stride, tail);
}

// A chosen row has few values, so each is rounded once. All zero is right: +0 has the code 0.
enum { KNOWN = 64 };
struct known_bits {
    uint64_t value, bits;
};

static uint64_t recalled_bits(const struct recipe *r, struct known_bits *known, double value) {
    struct known_bits *slot = &known[(f64_bits(value) >> 51 & (KNOWN / 2 - 1)) * 2 + !!signbit(value)];
    if (slot->value != f64_bits(value))
        *slot = (struct known_bits){f64_bits(value), bits_of(r, value)};
    return slot->bits;
}

// y is a sign or a power of two and x makes up for it, so a wrong pairing shows.
static void chosen_row(const struct recipe *r, void *x, void *y) {
    double sign = r->e.kind == KIND_UNSIGNED ? 1 : -1,
           two = r->e.kind == KIND_FLOAT && r->pattern != PATTERN_subnormal ? 2 : 1;
    const double factors[] = {1, sign, two, sign * two};
    const uint64_t codes[] = {bits_of(r, factors[0]), bits_of(r, factors[1]), bits_of(r, factors[2]),
                              bits_of(r, factors[3])};
    const uint64_t period = 4093; // a prime, which no stride of a kernel is
    uint32_t bytes = element_bytes(r->e);
    for (uint64_t i = 0; y && i < MIN(r->n, period); i++)
        store_bits(y, bytes, i, codes[seeded_word(~r->seed, i) & 3]);
    for (uint64_t i = period; y && i < r->n; i += period)
        memcpy((char *)y + i * bytes, y, MIN(period, r->n - i) * bytes);
    struct known_bits known[KNOWN] = {0};
    memset(x, 0, r->n * bytes);
    for (uint64_t i = 0; i < r->n; i = next_place(r, i)) {
        double factor = y ? factors[seeded_word(~r->seed, i % period) & 3] : 1;
        store_bits(x, bytes, i, recalled_bits(r, known, term(r, i, r->seed) / factor));
    }
}

void sum_row(const struct array_domain *domain, const struct array_case *array_case, uint64_t row, void *x,
             void *y) {
    struct recipe r = recipe_for(domain, array_case, row);
    if (r.pattern == PATTERN_probe)
        probe_row(domain, array_case, r.position, x, y);
    else if (has_kinds(r.pattern))
        extreme_row(domain, array_case, row, x, y);
    else
        (is_drawn(r.pattern) ? drawn_row : chosen_row)(&r, x, y);
}

// A subject may scale a factor first, which at the ends of the range would lose what the product keeps.
float sum_scale(const struct array_domain *domain, const struct array_case *array_case) {
    if (!domain->scales || has_kinds(array_case->pattern))
        return 1;
    return is_drawn(array_case->pattern) ? 0.75f : array_case->n & 1 ? 0.5f : -2;
}

uint64_t sum_old_value(const struct array_domain *domain, const struct array_case *array_case, uint64_t row) {
    if (array_case->pattern == PATTERN_probe)
        return probe_old_value(domain, array_case->position + row);
    if (has_kinds(array_case->pattern))
        return extreme_old_value(domain, array_case, row);
    // The rows of `numbered` are those of `signed`, each with an old value unlike its neighbours'.
    double old = array_case->pattern == PATTERN_numbered ? (double)(1 + (array_case->position + row) % 7) : 3;
    struct recipe r = recipe_for(domain, array_case, 0);
    r.e = domain->result;
    r.pattern = PATTERN_marks;
    return MAX(bits_of(&r, old * r.unit), 1);
}
