// Inputs for argmax, top-k and sorts. They are drawn as ranks: rank 0 is the finite value that should come
// last, whichever way the subject orders, so one recipe serves every format and both directions.
#include "enumerators/elements.h"
#include "enumerators/input_kinds.h"
#include "formats/real.h"

struct recipe {
    struct encoding e;
    enum pattern pattern;
    bool descending;
    uint64_t seed, n, place;
    uint64_t top, level; // the highest rank, and one for a winner
    uint64_t kind;
};

// LAST and FIRST are the infinities, or an integer's ends. LOWEST and HIGHEST are next to them.
enum value {
    LAST,
    LOWEST,
    SECOND_LOWEST,
    LOSING,
    HIGHEST,
    FIRST,
    ANY,
    ANY_NAN,
    LOSING_ZERO,
    ZERO,
    PAST_ZERO
};

// A row of `lone` is all one thing, but for one element. Integers take the first few.
enum { INTEGER_LONES = 5 };
static const struct {
    enum value rest, lone;
} lones[] = {{LAST, LOWEST},   {LAST, LOSING},      {LOWEST, SECOND_LOWEST}, {LOWEST, LAST},
             {HIGHEST, FIRST}, {ANY, ANY_NAN},      {FIRST, ANY_NAN},        {ANY_NAN, LAST},
             {ANY_NAN, FIRST}, {LOSING_ZERO, ZERO}, {ZERO, PAST_ZERO}};

uint64_t lone_kinds(const struct array_domain *domain) {
    return domain->element.fraction_bits ? G_N_ELEMENTS(lones) : INTEGER_LONES;
}

// Maps a draw onto [0, n).
static uint64_t below(uint64_t random, uint64_t n) {
    return (uint64_t)((unsigned __int128)random * n >> 64);
}

static struct recipe recipe_for(const struct array_domain *d, const struct array_case *t, uint64_t row) {
    struct recipe r = {part_of(d->element), t->pattern, d->descending, .n = t->n,
                       .place = (t->position + row) % t->n};
    r.seed = d->seed + ((t->position + row) << 8) + t->pattern;
    r.top = r.e.kind == KIND_FLOAT ? 2 * (infinity_code(r.e) - 1) : all_bits(r.e);
    r.level = t->pattern == PATTERN_close ? below((uint64_t)seeded_word(~r.seed, 0) << 32, r.top)
                                          : r.top - r.top / 4;
    if (has_kinds(t->pattern)) {
        uint64_t kinds = t->pattern == PATTERN_lone ? lone_kinds(d) : END_KINDS;
        r.kind = (t->position + row) % kinds;
        r.place = place_from_end(t->position + row, kinds, t->n);
    }
    return r;
}

static uint64_t of_rank(const struct recipe *r, uint64_t rank) {
    uint64_t height = r->descending ? rank : r->top - rank, zero = r->top / 2;
    // An integer of one or two bits has fewer values than some patterns ask for.
    if (r->e.kind != KIND_FLOAT)
        return (r->e.kind == KIND_SIGNED ? height ^ sign_bit(r->e) : height) & all_bits(r->e);
    uint64_t negative = -(uint64_t)(height < zero);
    return (((height - zero) ^ negative) - negative) | (negative & sign_bit(r->e));
}

static uint64_t draw(const struct recipe *r, uint64_t i) {
    return (uint64_t)seeded_word(r->seed, 2 * i) << 32 |
           (r->e.width > 32 ? seeded_word(r->seed, 2 * i + 1) : 0);
}

static uint64_t any_nan(const struct recipe *r, uint64_t random) {
    return (random >> 32 & 1) * sign_bit(r->e) |
           (infinity_code(r->e) + 1 + below(random, min_normal_code(r->e) - 1));
}

// An odd multiplier and a shifted xor are both bijections on 16 bits.
static uint64_t shuffled(const struct recipe *r, uint64_t i) {
    uint16_t x = (uint16_t)((i + r->seed) * 40503);
    x = (uint16_t)((x ^ x >> 7) * 0x2c1bu);
    return (uint64_t)(x ^ x >> 9) << 48 >> (64 - r->e.width);
}

static uint64_t special(const struct recipe *r, uint64_t i, uint64_t random) {
    uint64_t sign = (random >> 32 & 1) * sign_bit(r->e), kind = random >> 33 & 7;
    if (r->e.kind != KIND_FLOAT)
        return of_rank(r, below(random, r->top));
    if (r->pattern == PATTERN_zeros)
        return kind < 5 ? sign : of_rank(r, r->top / 2 - 1 - below(random, 4));
    if (r->pattern == PATTERN_all_nan || i == r->place || kind == 0)
        return any_nan(r, random);
    return kind == 1 ? sign | infinity_code(r->e) : of_rank(r, below(random, r->top));
}

// So many steps in from the end that comes first, or from the one that comes last.
static uint64_t from_end(const struct recipe *r, bool first, uint64_t steps) {
    uint64_t infinite = r->e.kind == KIND_FLOAT, inward = steps ? steps - infinite : 0;
    return of_rank(r, first ? r->top - inward : inward) + (steps ? 0 : infinite);
}

static uint64_t of_value(const struct recipe *r, enum value value, uint64_t random) {
    switch (value) {
    case LOSING: return of_rank(r, 1 + below(random, r->top / 2 - 1));
    case HIGHEST:
    case FIRST: return from_end(r, true, FIRST - value);
    case ANY: return of_rank(r, below(random, r->top));
    case ANY_NAN: return any_nan(r, random);
    case LOSING_ZERO: return r->descending ? sign_bit(r->e) : 0;
    case ZERO: return r->descending ? 0 : sign_bit(r->e);
    case PAST_ZERO: return of_rank(r, r->top / 2 + 1);
    default: return from_end(r, false, value - LAST);
    }
}

PORTABLE uint64_t part_at(const struct recipe *r, enum pattern pattern, uint64_t i) {
    // A spike's background needs no better than a Weyl sequence, and its rows are the longest.
    uint64_t random = pattern <= PATTERN_close ? (i + r->seed) * 0x9e3779b97f4a7c15u : draw(r, i),
             level = r->level;
    switch (pattern) {
    case PATTERN_spike: return of_rank(r, i == r->place ? level : below(random, level));
    case PATTERN_close: return of_rank(r, level + (i == r->place));
    case PATTERN_ties:
        return of_rank(r, i == r->place || (i > r->place && random >> 32 & 1) ? level : below(random, level));
    // The winner is on the losing side of zero, where a running best that starts at 0 never moves.
    case PATTERN_negative: return of_rank(r, below(random, r->top / 2));
    case PATTERN_zeros:
    case PATTERN_nans:
    case PATTERN_all_nan: return special(r, i, random);
    case PATTERN_all_last: return of_rank(r, 0) + (r->e.kind == KIND_FLOAT);
    case PATTERN_few: return of_rank(r, r->top / 2 - 2 + below(random, 5));
    case PATTERN_rising: return of_rank(r, MIN(i, r->top / 2) + r->top / 4);
    case PATTERN_falling: return of_rank(r, MIN(r->n - i, r->top / 2) + r->top / 4);
    case PATTERN_rolled:
        return (i + r->n - 734 % r->n) % r->n >= r->n / 2 ? 0 : r->e.kind == KIND_FLOAT ? one_code(r->e) : 1;
    case PATTERN_shuffled: return shuffled(r, i);
    case PATTERN_lone: return of_value(r, i == r->place ? lones[r->kind].lone : lones[r->kind].rest, random);
    // A few values at the losing end, at the winning end, or at both.
    case PATTERN_ends: return from_end(r, r->kind < 2 ? r->kind : random >> 32 & 1, below(random, 4));
    default: return random >> (64 - r->e.width);
    }
}

PORTABLE void make_parts(struct recipe r, enum pattern pattern, uint32_t parts, void *first) {
    for (uint64_t i = 0; i < r.n; i++)
        store_bits(first, element_bytes(r.e), i * parts, part_at(&r, pattern, i));
}

// The imaginary part decides wherever the real parts tie, so it is drawn from few values and ties in turn.
void order_row(const struct array_domain *domain, const struct array_case *array_case, uint64_t row,
               void *x) {
    struct recipe r = recipe_for(domain, array_case, row);
    uint32_t parts = parts_of(domain->element);
    if (r.pattern == PATTERN_spike)
        make_parts(r, PATTERN_spike, parts, x);
    else
        make_parts(r, r.pattern, parts, x);
    r.seed = ~r.seed;
    r.pattern = r.pattern >= PATTERN_zeros && r.pattern <= PATTERN_all_nan ? PATTERN_nans : PATTERN_few;
    if (parts == 2)
        make_parts(r, r.pattern, parts, (char *)x + element_bytes(r.e));
}

uint64_t winning_part(const struct array_domain *domain) {
    struct recipe r = recipe_for(domain, &(struct array_case){.n = 1}, 0);
    return of_rank(&r, r.top) + (r.e.kind == KIND_FLOAT);
}
