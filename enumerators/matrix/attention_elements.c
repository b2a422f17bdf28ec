// docs/matrices.md says what each pattern is for.
#include "enumerators/matrix/attention.h"
#include "enumerators/matrix/values.h"

const enum pattern attention_patterns[] = {PATTERN_normal, PATTERN_peak,    PATTERN_level,
                                           PATTERN_offset, PATTERN_rising,  PATTERN_falling,
                                           PATTERN_large,  PATTERN_hazards, PATTERN_none};

enum { QUERY, KEY, VALUE, MASK, MASK_KINDS };

struct recipe {
    const struct array_case *t;
    struct attention a;
    uint64_t seed, form;
    struct value_range ranges[3];
    uint64_t bits;    // of a key's number, that a peak's dimensions spell out
    double sharpness; // of a peak
    double bell;      // gives scores a variance of 1
};

// The key that a query of `peak` picks: on the causal diagonal, just past it, or counting back from the last.
static uint64_t peak_of(const struct recipe *r, uint64_t head, uint64_t query) {
    uint64_t n = r->t->n;
    if (r->form % 2)
        return n - 1 - (r->t->position + head * r->t->m + query) % n;
    return (uint64_t)CLAMP((int64_t)query + r->a.diagonal + (r->form == 2), 0, (int64_t)n - 1);
}

// Queries and keys spell a key's number in signs, so a score falls with each bit that differs. In the last
// form the query leaves out a bit, and two keys share the peak.
static double peak_element(const struct recipe *r, int array, uint64_t head, uint64_t row, uint64_t place) {
    uint64_t bit = place % r->bits, number = array == QUERY ? peak_of(r, head, row) : row;
    double sign = number >> bit & 1 ? 1 : -1;
    return array == KEY ? sign : r->form == 3 && bit == row % r->bits ? 0 : sign * r->sharpness;
}

// The first dimension moves all of a row's scores by 1,024, or so far that an unscaled score overflows f16.
static double offset_element(const struct recipe *r, int array, uint64_t row) {
    if (array == KEY)
        return r->form == 3 ? 256 : 32;
    return (row + r->form) % 2 ? -32 / r->a.scale : r->form == 3 ? 256 : 32 / r->a.scale;
}

static double scoring_element(const struct recipe *r, int array, uint64_t head, uint64_t row, uint64_t place,
                              uint32_t word) {
    double slope = r->t->pattern == PATTERN_rising ? 1 : -1, bell = r->bell * bell_shaped(word);
    switch (r->t->pattern) {
    case PATTERN_peak: return peak_element(r, array, head, row, place);
    case PATTERN_level:
    case PATTERN_large:
        return array == QUERY ? small_integer(word) : small_integer(case_word(r->seed, KEY, head, place)) / 4;
    case PATTERN_offset: return place ? bell : offset_element(r, array, row);
    case PATTERN_rising:
    case PATTERN_falling:
        return place          ? bell / 4
               : array == KEY ? 8 * (double)row / (double)r->t->n
                              : slope * (r->form % 2 ? 32 : 1) / r->a.scale;
    default: return array == QUERY && r->form == 3 ? 4 * bell : bell;
    }
}

// Added up before they are divided, large values overflow f16.
static double value_element(const struct recipe *r, uint32_t word) {
    switch (r->t->pattern) {
    case PATTERN_peak: return full_fraction(word);
    case PATTERN_level: return small_integer(word);
    case PATTERN_large: return fabs(small_integer(word)) * power_within(&r->ranges[VALUE], 40);
    default: return bell_shaped(word);
    }
}

// A case of `hazards` has one NaN, in the array that its form names.
static void write_array(const struct recipe *r, int array, uint64_t heads, uint64_t rows, uint64_t length,
                        void *codes) {
    const struct value_range range = r->ranges[array];
    uint32_t bytes = element_bytes(range.encoding);
    uint64_t count = 0;
    for (uint64_t line = 0; line < heads * rows; line++)
        for (uint64_t place = 0, head = line / rows, row = line % rows; place < length; place++) {
            uint32_t word = case_word(r->seed, 8 + (uint64_t)array, line, place);
            double x =
                array == VALUE ? value_element(r, word) : scoring_element(r, array, head, row, place, word);
            store_bits(codes, bytes, count++, nearest_code(&range, x));
        }
    if (r->t->pattern == PATTERN_hazards && (int)(r->form % 3) == array && count)
        store_bits(codes, bytes, count - 1 - r->t->position % count, code_for_nan(range.encoding));
}

// Each row has a kind: none hidden, a random half, a leading run, a trailing run, all but one, or all. Every
// shape has a case of `normal`, whose last key must count for some query.
static bool is_hidden(const struct recipe *r, uint64_t line, uint64_t key) {
    uint32_t kind = case_word(r->seed, MASK_KINDS, line, 0);
    uint64_t edge = (kind >> 8) % r->t->n;
    if (r->t->pattern == PATTERN_normal && line == r->t->m - 1 && key == r->t->n - 1)
        return false;
    switch (kind % 8) {
    case 0:
    case 1: return false;
    case 2:
    case 3: return case_word(r->seed, MASK, line, key) % 2 && key != edge;
    case 4: return key < edge;
    case 5: return key > edge;
    case 6: return key != edge;
    default: return true;
    }
}

// An additive mask hides a key with -inf, or in some cases with -10,000, and may bias the others.
static void write_mask(const struct recipe *r, struct encoding e, void *codes) {
    struct value_range range = value_range_of(e, NULL);
    bool biases = r->t->pattern == PATTERN_normal || r->t->pattern == PATTERN_offset;
    double hidden = r->t->pattern == PATTERN_normal && r->form == 2 ? -10000 : -INFINITY;
    for (uint64_t line = 0, count = 0; line < r->a.batch * r->a.mask_heads * r->t->m; line++)
        for (uint64_t key = 0; key < r->t->n; key++) {
            double added = biases ? bell_shaped(case_word(r->seed, MASK, line, key)) : 0;
            store_bits(codes, element_bytes(e), count++,
                       e.kind == KIND_FLOAT ? nearest_code(&range, is_hidden(r, line, key) ? hidden : added)
                                            : !is_hidden(r, line, key));
        }
}

void attention_arrays(const struct array_domain *d, const struct array_case *t, void *const operands[],
                      void *const results[]) {
    (void)results;
    struct recipe r = {t, attention_of(d, t), seed_of_case(d, t), t->variant % 4};
    for (int i = QUERY; i <= VALUE; i++)
        r.ranges[i] = value_range_of(d->signature.operands[i].encoding, NULL);
    r.bits = MIN(t->k, g_bit_storage(t->n - 1));
    uint64_t copies = t->k / r.bits;
    r.sharpness = power_within(&r.ranges[QUERY], ilogb(16 / (r.a.scale * (double)copies)));
    r.bell = 1 / sqrt(r.a.scale * sqrt((double)t->k));
    write_array(&r, QUERY, r.a.batch * r.a.heads, t->m, t->k, operands[QUERY]);
    write_array(&r, KEY, r.a.batch * r.a.kv_heads, t->n, t->k, operands[KEY]);
    write_array(&r, VALUE, r.a.batch * r.a.kv_heads, t->n, r.a.value_dim, operands[VALUE]);
    if (matrix_terms_of(d)->mask)
        write_mask(&r, d->signature.operands[MASK].encoding, operands[MASK]);
}
