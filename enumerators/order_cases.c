// The cases of argmax, argmin, top-k and sorts.
#include "enumerators/elements.h"
#include "enumerators/planner.h"

static void add_orders(struct planner *p, uint64_t n) {
    enum extent extent = result_extent(p->domain);
    bool selects = extent != EXTENT_N, floating = p->domain->element.fraction_bits;
    if (n > EVERY_PATTERN)
        add_case(p, DEPTH_QUICK,
                 (struct array_case){selects ? PATTERN_spike : PATTERN_bits, 1, n, 5, n - 1, .misalign = 0});
    if (n <= EVERY_LENGTH && extent == EXTENT_ONE) {
        enum depth least = n <= 72 || n % 64 == 1 ? DEPTH_QUICK : DEPTH_SAMPLE;
        add_case(p, least, (struct array_case){PATTERN_spike, .m = n, .n = n});
        add_case(p, least, (struct array_case){PATTERN_ties, .m = n, .n = n});
    }
    for (enum pattern pattern = PATTERN_spike; pattern < PATTERN_rolled; pattern++)
        if (takes_pattern(n, pattern) && (floating || pattern < PATTERN_zeros || pattern > PATTERN_all_nan))
            add_case(p, depth_of_pattern(n, pattern),
                     (struct array_case){pattern, .m = n <= 1025 ? 3 : 1, .n = n, .k = some_k(p, n),
                                         .position = anywhere(p, n)});
}

// An index that passes through bf16, f16 or f32 goes wrong past 256, 2048, 65504 or 2^24.
static void add_named_orders(struct planner *p) {
    static const uint64_t places[] = {257, 2049, 2709, 65505, 65537, 99997},
                          halves[] = {61, 137, 255, 257, 511, 513, 1021, 8193};
    for (size_t i = 0; i < 18 + G_N_ELEMENTS(halves); i++)
        add_case(
            p, DEPTH_QUICK,
            (struct array_case){PATTERN_rolled, .m = 1, .n = 2 * (i < 18 ? 33 + i : halves[i - 18]), .k = 5});
    add_case(p, DEPTH_QUICK, (struct array_case){PATTERN_shuffled, .m = 1, .n = 1 << 16, .k = 300});
    if (result_extent(p->domain) == EXTENT_N)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        add_case(p, DEPTH_QUICK,
                 (struct array_case){PATTERN_close, .m = 1, .n = 99999, .k = 2, .position = places[i]});
    add_case(p, DEPTH_STANDARD,
             (struct array_case){PATTERN_close, .m = 1, .n = LONGEST_ROW + 3, .k = 2,
                                 .position = LONGEST_ROW + 1});
}

// Code that has a path for each length must see the last element on each.
static void add_last_winners(struct planner *p) {
    for (uint64_t n = 2; n <= EVERY_LENGTH; n++)
        add_case(p, DEPTH_QUICK, (struct array_case){PATTERN_spike, 1, n, some_k(p, n), .position = n - 1});
}

static void list(struct array_cases *cases) {
    struct planner p = planner_for(cases);
    p.costly = result_extent(p.domain) != EXTENT_ONE;
    add_lengths(&p, add_orders);
    add_named_orders(&p);
    add_extremes(&p, PATTERN_lone, lone_kinds(p.domain), true);
    add_extremes(&p, PATTERN_ends, END_KINDS, false);
    add_many_rows(&p, PATTERN_bits);
    add_last_winners(&p);
    add_repeats(&p, PATTERN_few);
}

static bool has_pattern(const struct array_domain *domain, enum pattern pattern) {
    (void)domain;
    return pattern >= PATTERN_spike && pattern <= PATTERN_ends;
}

static void make_row(const struct array_domain *domain, const struct array_case *array_case, uint64_t row,
                     void *const operands[]) {
    order_row(domain, array_case, row, operands[0]);
}

const struct case_maker order_cases = {.has_rows = true,
                                       .list = list,
                                       .has_pattern = has_pattern,
                                       .make_row = make_row,
                                       .hostile_part = winning_part};
