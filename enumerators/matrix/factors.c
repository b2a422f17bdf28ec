// docs/matrices.md says what each pattern is for.
#include "enumerators/matrix/factors.h"
#include "enumerators/matrix/shapes.h"

const enum pattern product_patterns[] = {
    PATTERN_signed,   PATTERN_normal, PATTERN_lone,  PATTERN_balanced, PATTERN_cancelling,
    PATTERN_positive, PATTERN_spread, PATTERN_large, PATTERN_small,    PATTERN_subnormal,
    PATTERN_hazards,  PATTERN_ones,   PATTERN_none};

bool has_product_pattern(const struct array_domain *domain, enum pattern pattern) {
    (void)domain;
    return is_among(product_patterns, pattern);
}

bool is_drawn_pattern(enum pattern pattern) {
    return pattern == PATTERN_normal || pattern == PATTERN_positive || pattern == PATTERN_lone;
}

enum { SHARED_STREAM = 2, LINE_STREAM = 3, SCALE_STREAM = 5, ADDEND_STREAM = 7 };

struct line {
    enum pattern pattern;
    uint64_t seed, number, length;
    uint32_t side;
    bool is_special; // the pattern's special elements are on this side
    double unit;
    uint64_t places[3];
    double specials[3]; // what lies at those places
    int reach;          // exponents are spread so far along the line
};

// 2^j + 1 - 2^j, in each order. The first two js are the least that bf16 and f16 lose.
static void place_cancelling(struct line *l, const struct value_range *range, uint32_t word) {
    int gap = MIN(((const int[]){8, 11, 14, 18, 22})[(l->number / 3 + (l->seed >> 16)) % 5],
                  range->most - range->least);
    uint64_t apart = 1 + (word >> 16) % ((l->length - 1) / 2);
    l->unit = ldexp(1, MAX(MIN(0, range->most - gap), range->least));
    for (uint64_t i = 0; i < 3; i++) {
        l->places[i] = (word + i * apart) % l->length;
        l->specials[(i + l->number + (l->seed >> 16)) % 3] = l->unit * (i ? ldexp(i == 1 ? 1 : -1, gap) : 1);
    }
}

// Most lines are spared, so that a hazard which spreads too far is seen.
static bool has_hazard(const struct factor_recipe *r, const struct line *l) {
    uint64_t period = MIN(r->lines[l->side], l->side ? 29 : 5);
    return (l->is_special || r->array_case->variant % 4 == 3) && !(r->finite_first && !l->side) &&
           (l->number + r->array_case->position) % period == 0;
}

static double unit_of(const struct factor_recipe *r, const struct line *l, uint32_t word) {
    const struct value_range *range = &r->sides[l->side];
    switch (l->pattern) {
    case PATTERN_normal:
    case PATTERN_positive: return power_within(range, range->encoding.kind == KIND_FLOAT ? 0 : range->most);
    case PATTERN_balanced:
        return small_integer(word) * power_within(range, r->array_case->variant % 2 ? 8 : 0);
    case PATTERN_spread: return power_within(range, (int)(word % (uint32_t)(l->reach + 1)) - l->reach / 2);
    case PATTERN_large: return power_within(range, MIN(r->result.most / 2 - 1, 50));
    case PATTERN_small: return power_within(range, r->result.least / 2 - 2);
    case PATTERN_subnormal:
        return l->is_special ? ldexp(1, range->least - kept_fraction(range->encoding))
                             : power_within(range, MIN(-r->sides[!l->side].least, 60));
    default: return power_within(range, 0);
    }
}

static struct line line_of(const struct factor_recipe *r, uint32_t side, uint64_t number, uint64_t length) {
    const struct array_case *t = r->array_case;
    uint32_t word = case_word(r->seed, LINE_STREAM + side, number, 0);
    struct line l = {t->pattern == PATTERN_cancelling && length < 3 ? PATTERN_signed : t->pattern,
                     r->seed,
                     number,
                     length,
                     side,
                     .is_special = side == (t->pattern == PATTERN_cancelling ? 0 : t->variant % 2),
                     .places = {length, length, length}};
    int most = MIN(MIN(r->sides[0].most, r->sides[1].most), 60),
        least = MAX(r->sides[0].least, r->sides[1].least);
    uint64_t from_end = length - 1 - (t->position + number) % length;
    l.reach = MAX(MIN(most, -least) / 2, 0);
    l.unit = unit_of(r, &l, word);
    if (l.pattern == PATTERN_cancelling && l.is_special)
        place_cancelling(&l, &r->sides[side], word);
    if (l.pattern == PATTERN_lone && l.is_special) {
        l.places[0] = from_end;
        l.specials[0] = sign_of_word(word) * l.unit;
    }
    if (l.pattern == PATTERN_hazards && has_hazard(r, &l)) {
        l.places[0] = word % 2 ? length - 1 : (word >> 8) % length;
        l.specials[0] = word / 2 % 2 ? NAN : sign_of_word(word) * INFINITY;
    }
    return l;
}

static inline double factor_at(const struct line *l, uint64_t place) {
    for (int i = 0; i < 3; i++)
        if (place == l->places[i])
            return l->specials[i];
    uint32_t word = case_word(l->seed, l->side, l->number, place);
    switch (l->pattern) {
    case PATTERN_normal: return l->unit * bell_shaped(word);
    case PATTERN_positive: return l->unit * fabs(full_fraction(word));
    case PATTERN_lone: return l->is_special ? 0 : l->unit * full_fraction(word);
    case PATTERN_cancelling: return l->is_special ? 0 : l->unit;
    case PATTERN_ones: return l->unit;
    case PATTERN_hazards: return l->unit * ((int)(word % 5) - 2);
    case PATTERN_balanced:
        return l->unit * sign_of_word(case_word(l->seed, SHARED_STREAM, 0, place)) *
               (l->side && 2 * place >= l->length ? -1 : 1);
    case PATTERN_spread: {
        int exponent =
            (int)(case_word(l->seed, SHARED_STREAM, 0, place) % (uint32_t)(2 * l->reach + 1)) - l->reach;
        return ldexp(l->unit * small_integer(word), l->side ? -exponent : exponent);
    }
    default: return l->unit * small_integer(word);
    }
}

void write_factors(const struct factor_recipe *r, uint32_t side, uint64_t line, uint64_t length, void *codes,
                   uint64_t step) {
    const struct value_range range = r->sides[side];
    struct line l = line_of(r, side, line, length);
    for (uint64_t place = 0; place < length; place++)
        store_bits(codes, element_bytes(range.encoding), place * step,
                   nearest_code(&range, factor_at(&l, place)));
}

// Neighbouring scales differ, so a scale from the wrong block shows. None is so far from 1 that a product of
// scales and elements leaves binary32's normal range.
uint64_t block_scale_code(const struct factor_recipe *r, const struct block_format *block, uint32_t side,
                          uint64_t line, uint64_t number) {
    enum pattern pattern = r->array_case->pattern;
    struct value_range range = value_range_of(block->scale, NULL);
    uint32_t word = case_word(r->seed, SCALE_STREAM + side, line, number);
    if (pattern == PATTERN_hazards && word % 32 == 0 && !number)
        return code_for_nan(block->scale);
    int exponent = pattern == PATTERN_spread ? (int)((word >> 8) % 41) - 20 : (int)((word >> 8) % 3) - 1;
    double fraction = is_drawn_pattern(pattern) ? full_fraction(word) : sign_of_word(word);
    if (is_drawn_pattern(pattern) && block->element.kind != KIND_FLOAT && block->step == 1)
        exponent -= (int)block->element.width - 3;
    return nearest_code(&range,
                        power_within(&range, exponent) * (block->target < 0 ? fraction : fabs(fraction)));
}

// They are 0 where the sums are far from 1, so as to hide nothing.
void write_addends(const struct factor_recipe *r, uint64_t stream, struct encoding e, uint64_t count,
                   void *codes) {
    enum pattern pattern = r->array_case->pattern;
    struct value_range range = value_range_of(e, NULL);
    bool absent = pattern == PATTERN_spread || pattern == PATTERN_small || pattern == PATTERN_subnormal;
    for (uint64_t i = 0; i < count; i++) {
        uint32_t word = case_word(r->seed, ADDEND_STREAM + stream, 0, i);
        double value = pattern == PATTERN_hazards && (word >> 16) % 16 == 0 ? NAN
                       : is_drawn_pattern(pattern)                          ? bell_shaped(word)
                                                                            : small_integer(word);
        store_bits(codes, element_bytes(e), i, nearest_code(&range, absent ? 0 : value));
    }
}
