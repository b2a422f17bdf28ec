#include "record/ranges/holding.h"
#include "checks/family.h"
#include "formats/real.h"

// A range is left out if the widest has more than so many times its inputs.
enum { SLIVER = 1 << 12 };

// Conversions with vector screens do not gather it.
bool row_locates_failures(const struct row *row) {
    const struct check *check = &row->check;
    return !check_has_cases(check) && !check->against && operation_arity(check->op) == 1 &&
           operand_encoding(check, 0).width <= 32 && check_screen(check) == SCREEN_NONE &&
           (row->exhaustive || row->progress.whole_exhaustive) && row->outcome.failing_codes.count;
}

// A code's place among all numbers, where -0 is just below +0.
static int64_t place_of(struct encoding e, uint64_t code) {
    if (e.kind == KIND_UNSIGNED || !(code & sign_bit(e)))
        return (int64_t)(code >> e.padding);
    return e.kind == KIND_SIGNED ? (int64_t)code - (int64_t)all_bits(e) - 1
                                 : code_steps(e, code) - (e.specials != SPECIALS_SIGN_NAN);
}

static uint32_t code_in_place(struct encoding e, int64_t place) {
    if (place >= 0 || e.kind == KIND_SIGNED)
        return (uint32_t)((uint64_t)place << e.padding & all_bits(e));
    return (uint32_t)(sign_bit(e) | (uint64_t)(-place - (e.specials != SPECIALS_SIGN_NAN)) << e.padding);
}

struct places {
    int64_t low, high;
};

// Of the numbers among the codes from first to last, which have one sign. NaNs lie at the ends of such codes.
static struct places places_of(struct encoding e, uint64_t first, uint64_t last) {
    if (e.kind == KIND_FLOAT) {
        first += e.specials == SPECIALS_SIGN_NAN && first == sign_bit(e);
        last = MIN(last, (first & sign_bit(e)) | (has_infinity(e) ? code_for_infinity(e) : largest_code(e)));
    }
    int64_t one = place_of(e, first), other = place_of(e, last);
    return first > last ? (struct places){INT64_MAX, INT64_MIN}
                        : (struct places){MIN(one, other), MAX(one, other)};
}

static struct places places_of_domain(const struct check *check) {
    struct encoding e = operand_encoding(check, 0);
    struct codes codes = check_domain(check, 0).codes[0];
    const struct code_span halves[] = {codes.clear, codes.set};
    struct places all = {INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < G_N_ELEMENTS(halves); i++) {
        if (!halves[i].count)
            continue;
        struct places p =
            places_of(e, halves[i].first << e.padding, (halves[i].first + halves[i].count - 1) << e.padding);
        all = (struct places){MIN(all.low, p.low), MAX(all.high, p.high)};
    }
    return all;
}

static int by_low_end(const void *a, const void *b) {
    int64_t x = ((const struct places *)a)->low, y = ((const struct places *)b)->low;
    return (x > y) - (x < y);
}

// Once there are too many, the narrowest makes room.
static void keep_range(struct holding_ranges *kept, struct encoding e, struct places p) {
    if (p.low > p.high)
        return;
    struct input_range range = {code_in_place(e, p.low), code_in_place(e, p.high),
                                (uint64_t)(p.high - p.low + 1)};
    if (kept->count == MOST_RANGES) {
        uint32_t narrowest = 0;
        for (uint32_t i = 1; i < MOST_RANGES; i++)
            narrowest = kept->ranges[i].count < kept->ranges[narrowest].count ? i : narrowest;
        if (kept->ranges[narrowest].count >= range.count)
            return;
        memmove(&kept->ranges[narrowest], &kept->ranges[narrowest + 1],
                (--kept->count - narrowest) * sizeof range);
    }
    kept->ranges[kept->count++] = range;
}

// Among scattered failures, a few inputs in a row often pass by chance.
static struct holding_ranges without_slivers(struct holding_ranges all) {
    struct holding_ranges kept = {0};
    uint64_t widest = 0;
    for (uint32_t i = 0; i < all.count; i++)
        widest = MAX(widest, all.ranges[i].count);
    for (uint32_t i = 0; i < all.count; i++)
        if (all.ranges[i].count >= widest / SLIVER)
            kept.ranges[kept.count++] = all.ranges[i];
    return kept;
}

struct holding_ranges row_holding_ranges(const struct row *row) {
    const struct failing_codes *failing = &row->outcome.failing_codes;
    struct holding_ranges kept = {0};
    if (!row_locates_failures(row) || !row->exhaustive || !has_run(&row->outcome) ||
        failing->count != sum_of_causes(row->outcome.failing))
        return kept;
    struct encoding e = operand_encoding(&row->check, 0);
    struct places spans[2 * BINADES], rest = places_of_domain(&row->check);
    size_t count = 0;
    for (const struct reach *cell = failing->cells; cell < failing->cells + G_N_ELEMENTS(spans); cell++)
        if (cell->below || cell->above)
            spans[count++] = places_of(e, (uint32_t)~cell->below, cell->above);
    qsort(spans, count, sizeof *spans, by_low_end);
    for (size_t i = 0; i < count && spans[i].low <= spans[i].high; i++) {
        keep_range(&kept, e, (struct places){rest.low, MIN(spans[i].low - 1, rest.high)});
        rest.low = MAX(rest.low, spans[i].high + 1);
    }
    keep_range(&kept, e, rest);
    return without_slivers(kept);
}
