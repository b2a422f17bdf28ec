// The cases of sums and dot products.
#include "enumerators/elements.h"
#include "enumerators/planner.h"
#include "formats/real.h"

// Between them, the rows of marks put one in every place of a row of up to 2^11.
static void add_sums(struct planner *p, uint64_t n) {
    add_case(p, DEPTH_QUICK, (struct array_case){PATTERN_marks, .m = n <= 2049 ? n / 60 + 1 : 1, .n = n});
    if (n == (1 << 20) + 1)
        add_case(p, DEPTH_QUICK, (struct array_case){PATTERN_uniform, .m = 1, .n = n});
    if (p->domain->is_unit && n <= 64)
        add_case(p, DEPTH_QUICK, (struct array_case){PATTERN_probe, .m = 128, .n = n, .position = 128 * n});
    for (enum pattern pattern = PATTERN_signed; pattern < PATTERN_probe; pattern++)
        if (takes_pattern(n, pattern) &&
            (p->domain->element.kind == KIND_FLOAT || pattern <= PATTERN_positive))
            add_case(p, depth_of_pattern(n, pattern),
                     (struct array_case){pattern, .m = 1, .n = n, .position = anywhere(p, n)});
}

static void add_extreme_sums(struct planner *p) {
    const struct array_domain *d = p->domain;
    uint64_t levels = extreme_kinds(d, PATTERN_level), pairs = extreme_kinds(d, PATTERN_pairs);
    add_extremes(p, PATTERN_level, levels, false);
    // It takes so many bytes to overflow 32 bits.
    if (d->element.kind != KIND_FLOAT && d->accumulator.width > 32)
        add_case(p, DEPTH_STANDARD,
                 (struct array_case){PATTERN_level, .m = 2, .n = within_reach(d, LONGEST_ROW + (1 << 17))});
    if (d->element.kind != KIND_FLOAT)
        return;
    add_extremes(p, PATTERN_hazards, extreme_kinds(d, PATTERN_hazards), true);
    add_case(p, DEPTH_QUICK, (struct array_case){PATTERN_pairs, .m = pairs, .n = within_reach(d, 2)});
    add_case(p, DEPTH_QUICK,
             (struct array_case){PATTERN_pairs, .m = pairs, .n = within_reach(d, 128), .position = pairs});
}

// Designed rows narrow a unit's models down, and random ones then confirm what is left.
static void add_identifying(struct array_cases *cases) {
    enum { ROWS = 4096, LENGTH = 128 }; // two of the largest blocks
    static const enum pattern patterns[] = {PATTERN_probe, PATTERN_uniform, PATTERN_spread};
    const struct array_domain *d = &cases->domain;
    struct array_case t = {.n = within_reach(d, LENGTH)};
    for (; t.position < G_N_ELEMENTS(patterns) * ROWS; t.position += t.m) {
        t.pattern = patterns[t.position / ROWS];
        t.m = ROWS - t.position % ROWS;
        t.m = rows_in_a_call(d, &t);
        t = case_placed(cases, t, 0);
        g_array_append_val(cases->closing, t);
    }
}

static void list(struct array_cases *cases) {
    struct planner p = planner_for(cases);
    add_lengths(&p, add_sums);
    add_extreme_sums(&p);
    add_many_rows(&p, PATTERN_numbered);
    add_repeats(&p, PATTERN_uniform);
    if (p.domain->identify && cases->depth > DEPTH_BRIEF)
        add_identifying(cases);
}

static bool has_pattern(const struct array_domain *domain, enum pattern pattern) {
    return (pattern >= PATTERN_marks && pattern < PATTERN_probe) ||
           (pattern == PATTERN_probe && domain->is_unit) ||
           (pattern >= PATTERN_pairs && pattern <= PATTERN_numbered);
}

static void make_row(const struct array_domain *domain, const struct array_case *array_case, uint64_t row,
                     void *const operands[]) {
    sum_row(domain, array_case, row, operands[0], sums_products(domain) ? operands[1] : NULL);
}

static uint64_t spoiling_term(const struct array_domain *domain) {
    return domain->element.kind == KIND_FLOAT ? code_for_nan(domain->element) : 0x5b;
}

const struct case_maker sum_cases = {.has_rows = true,
                                     .list = list,
                                     .has_pattern = has_pattern,
                                     .make_row = make_row,
                                     .hostile_part = spoiling_term};
