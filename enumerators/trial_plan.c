// Which cases a subject meets. Every depth goes through the same list and draws the same places and
// launches, and only leaves out what is too costly for it, so a deeper run has all of a shallower one's.
#include "enumerators/array_cases.h"
#include "enumerators/elements.h"

// Two of the longest unrolled vector loops, of 128 elements, and a tail.
enum { EVERY_LENGTH = 272, QUICK_EVERY_PATTERN = 4097, LONGEST = 1 << 24 };

struct planner {
    struct array_cases *cases;
    const struct array_domain *domain;
    enum depth floor; // the least depth that takes the length at hand
    uint64_t serial;  // counts the cases that are left out too
};

static uint64_t rows_in_a_call(const struct array_domain *d, const struct array_case *t) {
    if (d->limits.aligned && !(d->takes_rows && rows_stay_aligned(d, t)))
        return 1;
    return d->limits.most_rows ? MIN(d->limits.most_rows, t->m) : t->m;
}

// `least` is the first depth that takes it.
static void add(struct planner *p, enum depth least, struct array_case t) {
    const struct array_domain *d = p->domain;
    t.k = d->op == ARRAY_TOPK ? CLAMP(t.k, 1, t.n) : 0;
    if (d->limits.longest && t.n > d->limits.longest)
        return;
    // Where the rows are alike and each would take a call, four stand for all.
    uint64_t rows = rows_in_a_call(d, &t), end = t.position + t.m;
    uint64_t step = rows == 1 && !has_kinds(t.pattern) ? (t.m + 3) / 4 : rows;
    for (; t.position < end; t.position += step) {
        t.m = MIN(rows, end - t.position);
        struct array_case placed = case_placed(p->cases, t, p->serial++);
        if (MAX(p->cases->depth, DEPTH_QUICK) >= MAX(least, p->floor))
            g_array_append_val(p->cases->listed, placed);
    }
}

static void add_fills(struct planner *p, uint64_t n) {
    struct array_case t = {.m = 1, .n = n};
    if (p->domain->op == ARRAY_FILL) {
        const uint64_t offsets[] = {p->cases->range.offset, (UINT64_C(1) << 32) - n / 2, 0 - n / 2, 0};
        t.key = p->cases->range.key;
        for (size_t i = 0; i < (n > EVERY_PATTERN ? 1 : G_N_ELEMENTS(offsets)); i++) {
            t.offset = offsets[i];
            add(p, DEPTH_QUICK, t);
        }
        return;
    }
    add(p, DEPTH_QUICK, t);
    if (n <= EVERY_PATTERN)
        add(p, DEPTH_QUICK, t);
}

// Short rows are many and long ones costly, so those take only some of the patterns.
static bool takes_pattern(uint64_t n, enum pattern pattern) {
    return n <= 4 || n > EVERY_LENGTH ? n <= EVERY_PATTERN : (n + pattern) % 5 == 0;
}

static enum depth depth_of_pattern(uint64_t n, enum pattern pattern) {
    return n <= QUICK_EVERY_PATTERN || (n + pattern) % 13 == 0 ? DEPTH_QUICK : DEPTH_SAMPLE;
}

static uint64_t anywhere(const struct planner *p, uint64_t n) {
    uint32_t random = seeded_word(~p->domain->seed, p->serial);
    return random & 1 ? n - 1 : (random >> 1) % n;
}

static uint64_t some_k(const struct planner *p, uint64_t n) {
    return (const uint64_t[]){1, 5, n <= 1025 ? n : 33}[p->serial % 3];
}

// Between them, the rows of marks put one in every place of a row of up to 2^11.
static void add_sums(struct planner *p, uint64_t n) {
    add(p, DEPTH_QUICK, (struct array_case){PATTERN_marks, .m = n <= 2049 ? n / 60 + 1 : 1, .n = n});
    if (n == (1 << 20) + 1)
        add(p, DEPTH_QUICK, (struct array_case){PATTERN_uniform, .m = 1, .n = n});
    if (p->domain->is_unit && n <= 64)
        add(p, DEPTH_QUICK, (struct array_case){PATTERN_probe, .m = 128, .n = n, .position = 128 * n});
    for (enum pattern pattern = PATTERN_signed; pattern < PATTERN_probe; pattern++)
        if (takes_pattern(n, pattern) &&
            (p->domain->element.kind == KIND_FLOAT || pattern <= PATTERN_positive))
            add(p, depth_of_pattern(n, pattern),
                (struct array_case){pattern, .m = 1, .n = n, .position = anywhere(p, n)});
}

static void add_orders(struct planner *p, uint64_t n) {
    enum array_op op = p->domain->op;
    bool selects = op < ARRAY_SORT, floating = p->domain->element.fraction_bits;
    if (n > EVERY_PATTERN)
        add(p, DEPTH_QUICK,
            (struct array_case){selects ? PATTERN_spike : PATTERN_bits, 1, n, 5, n - 1, .misalign = 0});
    if (n <= EVERY_LENGTH && op < ARRAY_TOPK) {
        enum depth least = n <= 72 || n % 64 == 1 ? DEPTH_QUICK : DEPTH_SAMPLE;
        add(p, least, (struct array_case){PATTERN_spike, .m = n, .n = n});
        add(p, least, (struct array_case){PATTERN_ties, .m = n, .n = n});
    }
    for (enum pattern pattern = PATTERN_spike; pattern < PATTERN_rolled; pattern++)
        if (takes_pattern(n, pattern) && (floating || pattern < PATTERN_zeros || pattern > PATTERN_all_nan))
            add(p, depth_of_pattern(n, pattern),
                (struct array_case){pattern, .m = n <= 1025 ? 3 : 1, .n = n, .k = some_k(p, n),
                                    .position = anywhere(p, n)});
}

static enum depth depth_of_length(uint64_t n) {
    return n <= 1 << 13 ? DEPTH_QUICK : n <= 1 << 16 ? DEPTH_SAMPLE : DEPTH_STANDARD;
}

static void add_length(struct planner *p, enum depth least, uint64_t n) {
    static void (*const adders[])(struct planner *, uint64_t) = {add_fills, add_sums, add_orders};
    p->floor = least;
    adders[family_of(p->domain->op)](p, n);
    p->floor = DEPTH_QUICK;
}

static void add_lengths(struct planner *p) {
    static const uint64_t others[] = {331, 761, 1021, 3067, 10007, 70000, EVERY_PATTERN};
    const struct array_domain *d = p->domain;
    for (uint64_t n = 1; n <= EVERY_LENGTH; n++)
        add_length(p, DEPTH_QUICK, n);
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        add_length(p, DEPTH_QUICK, others[i]);
    for (uint64_t power = 512; power <= LONGEST; power *= 2) {
        for (uint64_t n = power - 1; n <= power + 1; n++)
            add_length(p,
                       d->op >= ARRAY_TOPK && power > 1 << 20 && n != LONGEST ? DEPTH_FULL
                                                                              : depth_of_length(power),
                       n);
        if (d->op == ARRAY_IOTA && (power == 1 << 13 || power == 1 << 16 || power == LONGEST))
            add_length(p, depth_of_length(power), power + 4099);
    }
    if (d->limits.longest > EVERY_LENGTH && d->limits.longest < LONGEST)
        add_length(p, depth_of_length(d->limits.longest), d->limits.longest);
}

// An index that passes through bf16, f16 or f32 goes wrong past 256, 2048, 65504 or 2^24.
static void add_named_orders(struct planner *p) {
    static const uint64_t places[] = {257, 2049, 2709, 65505, 65537, 99997},
                          halves[] = {61, 137, 255, 257, 511, 513, 1021, 8193};
    for (size_t i = 0; i < 18 + G_N_ELEMENTS(halves); i++)
        add(p, DEPTH_QUICK,
            (struct array_case){PATTERN_rolled, .m = 1, .n = 2 * (i < 18 ? 33 + i : halves[i - 18]), .k = 5});
    add(p, DEPTH_QUICK, (struct array_case){PATTERN_shuffled, .m = 1, .n = 1 << 16, .k = 300});
    if (p->domain->op >= ARRAY_SORT)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        add(p, DEPTH_QUICK,
            (struct array_case){PATTERN_close, .m = 1, .n = 99999, .k = 2, .position = places[i]});
    add(p, DEPTH_STANDARD,
        (struct array_case){PATTERN_close, .m = 1, .n = LONGEST + 3, .k = 2, .position = LONGEST + 1});
}

static uint64_t within_reach(const struct array_domain *d, uint64_t n) {
    return d->limits.longest ? MIN(n, d->limits.longest) : n;
}

// Lengths at which each kind of extreme gets a row, or a row for every place. One less than a power of two
// passes through every width of an unrolled loop, down to its tail.
static const struct extreme_length {
    uint64_t n;
    enum depth least, least_for_sorts;
    bool everywhere;
} extreme_lengths[] = {{1, DEPTH_QUICK, DEPTH_QUICK, true},
                       {2, DEPTH_QUICK, DEPTH_QUICK, true},
                       {3, DEPTH_QUICK, DEPTH_QUICK, true},
                       {4, DEPTH_QUICK, DEPTH_QUICK, true},
                       {8, DEPTH_QUICK, DEPTH_QUICK, false},
                       {16, DEPTH_QUICK, DEPTH_QUICK, false},
                       {32, DEPTH_QUICK, DEPTH_QUICK, false},
                       {63, DEPTH_QUICK, DEPTH_QUICK, true},
                       {64, DEPTH_QUICK, DEPTH_QUICK, false},
                       {128, DEPTH_QUICK, DEPTH_QUICK, false},
                       {255, DEPTH_SAMPLE, DEPTH_FULL, true},
                       {256, DEPTH_QUICK, DEPTH_QUICK, false},
                       {511, DEPTH_QUICK, DEPTH_QUICK, false},
                       {1024, DEPTH_QUICK, DEPTH_QUICK, false},
                       {4097, DEPTH_QUICK, DEPTH_SAMPLE, false},
                       {70000, DEPTH_SAMPLE, DEPTH_STANDARD, false},
                       {(1 << 20) + 1, DEPTH_STANDARD, DEPTH_FULL, false}};

static void add_extremes(struct planner *p, enum pattern pattern, uint64_t kinds, bool has_place) {
    const struct array_domain *d = p->domain;
    for (size_t i = 0; i < G_N_ELEMENTS(extreme_lengths); i++) {
        struct extreme_length length = extreme_lengths[i];
        uint64_t n = within_reach(d, length.n);
        bool everywhere = has_place && length.everywhere;
        add(p, d->op >= ARRAY_TOPK ? length.least_for_sorts : length.least,
            (struct array_case){pattern, kinds * (everywhere ? n : 1), n, some_k(p, n),
                                .position = everywhere ? 0 : kinds * (n - 1 - anywhere(p, n))});
    }
}

static void add_extreme_sums(struct planner *p) {
    const struct array_domain *d = p->domain;
    uint64_t levels = extreme_kinds(d, PATTERN_level), pairs = extreme_kinds(d, PATTERN_pairs);
    add_extremes(p, PATTERN_level, levels, false);
    // It takes so many bytes to overflow 32 bits.
    if (d->element.kind != KIND_FLOAT && d->accumulator.width > 32)
        add(p, DEPTH_STANDARD,
            (struct array_case){PATTERN_level, .m = 2, .n = within_reach(d, LONGEST + (1 << 17))});
    if (d->element.kind != KIND_FLOAT)
        return;
    add_extremes(p, PATTERN_hazards, extreme_kinds(d, PATTERN_hazards), true);
    add(p, DEPTH_QUICK, (struct array_case){PATTERN_pairs, .m = pairs, .n = within_reach(d, 2)});
    add(p, DEPTH_QUICK,
        (struct array_case){PATTERN_pairs, .m = pairs, .n = within_reach(d, 128), .position = pairs});
}

// Past every likely tile of rows and what 8 or 16 bits can count, at lengths that may each have a path.
static const struct shape {
    uint64_t m, n;
    enum depth least;
} tall_shapes[] = {{64, 32, DEPTH_QUICK},         {128, 8, DEPTH_QUICK},
                   {256, 16, DEPTH_QUICK},        {259, 1, DEPTH_QUICK},
                   {259, 2, DEPTH_QUICK},         {261, 4, DEPTH_QUICK},
                   {263, 33, DEPTH_QUICK},        {257, 64, DEPTH_QUICK},
                   {258, 128, DEPTH_QUICK},       {259, 256, DEPTH_QUICK},
                   {1027, 7, DEPTH_QUICK},        {4099, 16, DEPTH_QUICK},
                   {67, 1025, DEPTH_QUICK},       {19, 4097, DEPTH_QUICK},
                   {70001, 3, DEPTH_QUICK},       {65539, 32, DEPTH_SAMPLE},
                   {259, 1024, DEPTH_SAMPLE},     {3, EVERY_PATTERN, DEPTH_SAMPLE},
                   {261, 4096, DEPTH_STANDARD},   {9, (1 << 17) + 1, DEPTH_STANDARD},
                   {(1 << 20) + 3, 4, DEPTH_FULL}};

static void add_tall(struct planner *p, struct shape shape) {
    const struct array_domain *d = p->domain;
    uint64_t step = aligned_row_step(d), n = within_reach(d, shape.n + step - 1) / step * step;
    if (!n)
        return;
    uint64_t m = MIN(shape.m, MIN(MOST_ELEMENTS / n, d->limits.most_rows ? d->limits.most_rows : UINT64_MAX));
    add(p, shape.least,
        (struct array_case){family_of(d->op) == FAMILY_OF_SUMS ? PATTERN_numbered : PATTERN_bits, m, n,
                            (1 + p->serial % 5) * step, .position = p->serial});
}

static void add_many_rows(struct planner *p) {
    for (uint64_t m = 2; m <= 40; m++)
        add_tall(p, (struct shape){m, m % 2 ? 32 : 5, DEPTH_QUICK});
    for (size_t i = 0; i < G_N_ELEMENTS(tall_shapes); i++)
        add_tall(p, tall_shapes[i]);
}

// On inputs whose result depends on the order of the work.
static void add_repeats(struct array_cases *cases) {
    static const enum pattern patterns[] = {PATTERN_none, PATTERN_uniform, PATTERN_few};
    static const uint64_t lengths[REPEATED_INPUTS] = {251, 4093, 65521};
    const struct array_domain *d = &cases->domain;
    for (uint64_t i = 0; i < REPEATS; i++) {
        struct array_case t = {patterns[family_of(d->op)], .m = 1,
                               .n = MIN(lengths[i / REPEATS_OF_AN_INPUT], d->limits.longest - 1) +
                                    (d->limits.longest == 1),
                               .k = d->op == ARRAY_TOPK, .key = d->op == ARRAY_FILL ? cases->range.key : 0};
        t = case_placed(cases, t, i % REPEATS_OF_AN_INPUT / 2);
        g_array_append_val(cases->closing, t);
    }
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

static int by_length(const void *a, const void *b) {
    uint64_t x = ((const struct array_case *)a)->n, y = ((const struct array_case *)b)->n;
    return (x > y) - (x < y);
}

void list_cases(struct array_cases *cases) {
    const struct array_domain *d = &cases->domain;
    struct planner p = {cases, d, DEPTH_QUICK, 0};
    add_lengths(&p);
    if (family_of(d->op) == FAMILY_OF_SUMS)
        add_extreme_sums(&p);
    if (family_of(d->op) == FAMILY_OF_ORDERS) {
        add_named_orders(&p);
        add_extremes(&p, PATTERN_lone, lone_kinds(d), true);
        add_extremes(&p, PATTERN_ends, END_KINDS, false);
    }
    if (family_of(d->op) != FAMILY_OF_FILLS && d->takes_rows)
        add_many_rows(&p);
    g_array_sort(cases->listed, by_length);
    add_repeats(cases);
    if (d->identify && cases->depth > DEPTH_BRIEF)
        add_identifying(cases);
}
