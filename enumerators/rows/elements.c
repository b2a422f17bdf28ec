// The elements of a row. Many rows are built to be exact, or to make one term count for much, but the judge
// works that out for itself.
#include "enumerators/elements.h"
#include "enumerators/rows/cases.h"
#include "enumerators/squares32.h"
#include "formats/doubles.h"

struct recipe {
    struct encoding e;
    enum pattern pattern;
    uint64_t seed, n, position, stride;
    bool maximum;
    double largest, nothing; // the second leaves the operation's result as it is
    double centre, scale;
    uint64_t places[3];
};

// A lost mark must move the result by more than the bound and a bf16 ulp together, and the bound grows with
// n. Marks that cancel leave no ulp to hide in.
uint64_t mark_stride(const struct array_domain *d, enum pattern pattern, uint64_t n) {
    uint64_t marks = pattern == PATTERN_cancelling ? 1024 : takes_maximum(d) && n > 1 << 14 ? 4 : 12;
    return (n + marks - 1) / marks;
}

static double unit_draw(uint32_t random) {
    return random * 0x1p-32;
}

// Near enough to the normal distribution, and with every bit of a binary32 fraction in use.
static double normal_draw(uint32_t random) {
    return ((random & 0x7ff) + (random >> 11 & 0x7ff) + (random >> 22) * 2.0 - 3070) * (1 / 1023.7);
}

static double level_of(const struct recipe *r) {
    double least = ldexp(least_normal(r->e), -kept_fraction(r->e));
    const double levels[LEVEL_KINDS] = {
        1,          1024,        -1024,    -INFINITY, 0,     -0.0,    -3,    0.1,
        100,        -100,        60000,    -1e9,      -1e31, 0x1p-12, least, least_normal(r->e),
        r->largest, -r->largest, INFINITY, NAN};
    return levels[r->position % LEVEL_KINDS];
}

// The centre is just under a power of two, where the format's steps are finest against the size.
static void choose_offset(struct recipe *r) {
    static const int spans[] = {7, 10, 12, 16};
    uint64_t kind = r->position % OFFSET_KINDS;
    int span = MIN(spans[kind / 4], kept_fraction(r->e) + 1) + (kept_fraction(r->e) == 7 && kind / 4 == 0);
    int top = MIN(kind & 2 ? span - 4 : span, ilogb(r->largest));
    r->scale = ldexp(kind & 1 ? -1 : 1, top - span);
    r->centre = r->scale * (ldexp(1, span) - 1);
}

// Most scales keep a square within binary32, and the last few go to the end of the format.
static double scale_of(const struct recipe *r, int end) {
    int kind = (int)(r->position % SCALE_KINDS), near = CLAMP(end, -48, 48), most = SCALE_KINDS - 8;
    return ldexp(1, kind < most ? near * (kind + 1) / most : near + (end - near) * (kind - most + 1) / 8);
}

// A large term, a small one, and the first one's negative, in each order. They are neighbours, or lie in one
// lane of any likely vector, or are as far apart as they can be.
static void choose_absorbing(struct recipe *r) {
    uint64_t kind = r->position % ABSORBING_KINDS, apart = (r->n - 1) / 2;
    uint64_t gaps[] = {1, apart >= 64 ? 64 : apart >= 8 ? apart / 8 * 8 : 1, MAX(apart, 1)};
    r->scale = fmin((const double[]){0x1p8, 0x1p11, 0x1p13, 0x1p15}[kind / 9], r->largest);
    for (uint64_t i = 0; i < 3; i++)
        r->places[i] = (i + kind) % 3 * gaps[kind / 3 % 3];
}

static struct recipe recipe_for(const struct array_domain *d, const struct array_case *t, uint64_t row) {
    struct recipe r = {d->element,
                       t->pattern,
                       .n = t->n,
                       .position = t->position + row,
                       .scale = 1,
                       .stride = mark_stride(d, t->pattern, t->n),
                       .maximum = takes_maximum(d),
                       .largest = largest_value(d->element)};
    r.seed = d->seed + (r.position << 8) + t->pattern;
    r.nothing = r.maximum ? -INFINITY : 0;
    r.places[0] = r.position % r.n;
    switch (r.pattern) {
    case PATTERN_level: r.centre = level_of(&r); break;
    case PATTERN_offset: choose_offset(&r); break;
    case PATTERN_absorbing: choose_absorbing(&r); break;
    case PATTERN_large: r.scale = scale_of(&r, ilogb(r.largest) - 1); break;
    case PATTERN_small: r.scale = scale_of(&r, least_exponent(r.e) - 2); break;
    case PATTERN_normal: r.scale = (const double[]){1, 5, 0.3}[r.position % 3]; break;
    case PATTERN_rising:
    case PATTERN_falling: r.scale = (const double[]){4, 24, 300}[r.position % 3]; break;
    case PATTERN_numbered:
        r.scale = 1 + (double)(r.position % 3);
        r.centre = (double)(r.position % 17) - 8;
        break;
    case PATTERN_balanced: r.centre = (double)(r.position % 3) * 2; break;
    case PATTERN_masked: r.places[0] = seeded_word(r.seed, UINT32_MAX) % r.n; break;
    case PATTERN_lone: r.places[0] = place_from_end(r.position, 1, r.n); break;
    case PATTERN_specials: r.places[0] = place_from_end(r.position, SPECIAL_KINDS, r.n); break;
    default: break;
    }
    return r;
}

// Padding in front, a causal mask, or holes; by -inf, or by one of the finite numbers that stand in for it.
static double masked(const struct recipe *r, uint64_t i, uint32_t random) {
    uint64_t kind = r->position % MASK_KINDS, kept = r->places[0];
    bool hidden = kind % 3 == 0 ? i < kept : kind % 3 == 1 ? i > kept : i != kept && random >> 5 & 1;
    return hidden ? (const double[]){-INFINITY, -r->largest, -1e9}[kind / 3] : 2 * normal_draw(random);
}

static double special(const struct recipe *r, uint64_t i, uint32_t random) {
    static const double odd_ones[SPECIAL_KINDS] = {NAN, INFINITY, -INFINITY, INFINITY, NAN};
    uint64_t kind = r->position % SPECIAL_KINDS;
    return i == r->places[0]         ? odd_ones[kind]
           : kind == 4               ? r->nothing
           : kind == 3 && i % 7 == 0 ? -INFINITY
                                     : normal_draw(random);
}

// The second half mirrors the first, so that the sum is 0.
static double cancelling(const struct recipe *r, uint64_t i) {
    uint64_t mirror = r->n - 1 - i, pair = MIN(i, mirror);
    if (i == mirror || pair % r->stride != r->position % r->stride)
        return 0;
    uint32_t random = seeded_word(r->seed, pair);
    return (1.0 + (random & 1)) * ((random >> 1 & 1) == (i < mirror) ? 1 : -1);
}

static double element(const struct recipe *r, uint64_t i) {
    uint32_t random = seeded_word(r->seed, i);
    switch (r->pattern) {
    // The log of a dozen such exponentials is near 0, where a narrow result is finest.
    case PATTERN_marks: return r->maximum ? -2 - (random & 7) / 8.0 : 4.0 + (random & 3);
    case PATTERN_lone: return 3 * normal_draw(random) + 0.5;
    case PATTERN_level: return r->centre;
    case PATTERN_peak: return i == r->places[0] ? 1024 : normal_draw(random);
    case PATTERN_masked: return masked(r, i, random);
    case PATTERN_specials: return special(r, i, random);
    case PATTERN_cancelling: return cancelling(r, i);
    case PATTERN_absorbing:
        return i == r->places[0] ? r->scale : i == r->places[2] ? -r->scale : i == r->places[1];
    case PATTERN_balanced: return r->centre + ((r->position & 1 ? 2 * i < r->n : i & 1) ? 1 : -1);
    case PATTERN_offset: return r->centre - r->scale * (random & 3 ? 0 : 1 + (random >> 2 & 1));
    case PATTERN_positive: return 0.5 + unit_draw(random);
    case PATTERN_rising: return r->scale * (((double)i + unit_draw(random)) / (double)r->n - 0.75);
    case PATTERN_falling: return r->scale * (0.25 - ((double)i + unit_draw(random)) / (double)r->n);
    case PATTERN_steps: return 3 * normal_draw(seeded_word(~r->seed, 5 * i / r->n)) + normal_draw(random) / 8;
    case PATTERN_spread: return ldexp(normal_draw(random), (int)(random % 41) - 28);
    default: return r->centre + r->scale * normal_draw(random);
    }
}

struct target {
    struct encoding e;
    double least_normal, largest;
};

static struct target target_of(struct encoding e) {
    return (struct target){e, least_normal(e), largest_value(e)};
}

// What the format lacks becomes its largest number. Most elements are normal numbers, whose fields are those
// of the double, rounded.
static inline uint64_t code_for(struct target to, double x) {
    struct encoding e = to.e;
    if (fabs(x) >= to.least_normal && fabs(x) <= to.largest) {
        int dropped = 52 - kept_fraction(e);
        uint64_t size = f64_bits(fabs(x)) - f64_bits(to.least_normal) + (UINT64_C(1) << 52);
        return (size + (UINT64_C(1) << (dropped - 1))) >> dropped << e.padding |
               (f64_bits(x) >> 63) * sign_bit(e);
    }
    bool kept = isnan(x) || fabs(x) <= to.largest || (isinf(x) && has_infinity(e));
    return code_of_value(e, kept ? x : copysign(to.largest, x), ROUND_EVEN);
}

// No weight is small enough to hide its element. A bias would hide a small error, so some are 0.
static double factor_or_bias(uint32_t operand, uint32_t random) {
    double size =
        operand == 1 ? 0.5 + 1.5 * unit_draw(random) : unit_draw(random) * (0.5 * ((random & 6) != 0));
    return size * (1 - 2 * (int)(random & 1));
}

static void write_shared(const struct array_domain *d, const struct array_case *t, uint32_t operand,
                         void *to) {
    struct encoding e = d->signature.operands[operand].encoding;
    struct target target = target_of(e);
    for (uint64_t i = 0; i < t->n; i++) {
        uint32_t random = seeded_word(~d->seed - ((uint64_t)operand << 8) - t->pattern, i);
        store_bits(to, element_bytes(e), i, code_for(target, factor_or_bias(operand, random)));
    }
}

void row_elements(const struct array_domain *d, const struct array_case *t, uint64_t row,
                  void *const operands[]) {
    struct recipe r = recipe_for(d, t, row);
    struct target target = target_of(r.e);
    uint32_t bytes = element_bytes(r.e);
    bool sparse = r.pattern == PATTERN_marks || r.pattern == PATTERN_lone;
    uint64_t step = !sparse ? 1 : r.pattern == PATTERN_marks ? r.stride : r.n;
    uint64_t nothing = code_for(target, r.nothing);
    for (uint64_t i = 0; i < r.n && sparse; i++)
        store_bits(operands[0], bytes, i, nothing);
    for (uint64_t i = r.places[0] % step; i < r.n; i += step)
        store_bits(operands[0], bytes, i, code_for(target, element(&r, i)));
    for (uint32_t operand = 1; operand < d->signature.operand_count && !row; operand++)
        write_shared(d, t, operand, operands[operand]);
}
