#include "enumerators/planner.h"

enum { QUICK_EVERY_PATTERN = 4097 };

uint64_t rows_in_a_call(const struct array_domain *d, const struct array_case *t) {
    if (d->limits.aligned && !(d->takes_rows && rows_stay_aligned(d, t)))
        return 1;
    return d->limits.most_rows ? MIN(d->limits.most_rows, t->m) : t->m;
}

void add_case(struct planner *p, enum depth least, struct array_case t) {
    const struct array_domain *d = p->domain;
    t.k = takes_k(d) ? CLAMP(t.k, 1, t.n) : 0;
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

bool takes_pattern(uint64_t n, enum pattern pattern) {
    return n <= 4 || n > EVERY_LENGTH ? n <= EVERY_PATTERN : (n + pattern) % 5 == 0;
}

enum depth depth_of_pattern(uint64_t n, enum pattern pattern) {
    return n <= QUICK_EVERY_PATTERN || (n + pattern) % 13 == 0 ? DEPTH_QUICK : DEPTH_SAMPLE;
}

uint64_t anywhere(const struct planner *p, uint64_t n) {
    uint32_t random = seeded_word(~p->domain->seed, p->serial);
    return random & 1 ? n - 1 : (random >> 1) % n;
}

uint64_t some_k(const struct planner *p, uint64_t n) {
    return (const uint64_t[]){1, 5, n <= 1025 ? n : 33}[p->serial % 3];
}

static enum depth depth_of_length(uint64_t n) {
    return n <= 1 << 13 ? DEPTH_QUICK : n <= 1 << 16 ? DEPTH_SAMPLE : DEPTH_STANDARD;
}

static void add_length(struct planner *p, length_adder *adder, enum depth least, uint64_t n) {
    p->floor = least;
    adder(p, n);
    p->floor = DEPTH_QUICK;
}

void add_lengths(struct planner *p, length_adder *adder) {
    static const uint64_t others[] = {331, 761, 1021, 3067, 10007, 70000, EVERY_PATTERN};
    const struct array_domain *d = p->domain;
    for (uint64_t n = 1; n <= EVERY_LENGTH; n++)
        add_length(p, adder, DEPTH_QUICK, n);
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        add_length(p, adder, DEPTH_QUICK, others[i]);
    for (uint64_t power = 512; power <= LONGEST_ROW; power *= 2)
        for (uint64_t n = power - 1; n <= power + 1; n++)
            add_length(p, adder,
                       p->costly && power > 1 << 20 && n != LONGEST_ROW ? DEPTH_FULL : depth_of_length(power),
                       n);
    if (d->limits.longest > EVERY_LENGTH && d->limits.longest < LONGEST_ROW)
        add_length(p, adder, depth_of_length(d->limits.longest), d->limits.longest);
}

uint64_t within_reach(const struct array_domain *d, uint64_t n) {
    return d->limits.longest ? MIN(n, d->limits.longest) : n;
}

// Lengths at which each kind of extreme gets a row, or a row for every place. One less than a power of two
// passes through every width of an unrolled loop, down to its tail.
static const struct extreme_length {
    uint64_t n;
    enum depth least, least_if_costly;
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

void add_extremes(struct planner *p, enum pattern pattern, uint64_t kinds, bool has_place) {
    const struct array_domain *d = p->domain;
    for (size_t i = 0; i < G_N_ELEMENTS(extreme_lengths); i++) {
        struct extreme_length length = extreme_lengths[i];
        uint64_t n = within_reach(d, length.n);
        bool everywhere = has_place && length.everywhere;
        add_case(p, p->costly ? length.least_if_costly : length.least,
                 (struct array_case){pattern, kinds * (everywhere ? n : 1), n, some_k(p, n),
                                     .position = everywhere ? 0 : kinds * (n - 1 - anywhere(p, n))});
    }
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

static void add_tall(struct planner *p, enum pattern pattern, struct shape shape) {
    const struct array_domain *d = p->domain;
    uint64_t step = aligned_row_step(d), n = within_reach(d, shape.n + step - 1) / step * step;
    if (!n)
        return;
    uint64_t m = MIN(shape.m, MIN(MOST_ELEMENTS / n, d->limits.most_rows ? d->limits.most_rows : UINT64_MAX));
    add_case(p, shape.least,
             (struct array_case){pattern, m, n, (1 + p->serial % 5) * step, .position = p->serial});
}

void add_many_rows(struct planner *p, enum pattern pattern) {
    if (!p->domain->takes_rows)
        return;
    for (uint64_t m = 2; m <= 40; m++)
        add_tall(p, pattern, (struct shape){m, m % 2 ? 32 : 5, DEPTH_QUICK});
    for (size_t i = 0; i < G_N_ELEMENTS(tall_shapes); i++)
        add_tall(p, pattern, tall_shapes[i]);
}

void add_repeats(struct planner *p, enum pattern pattern) {
    static const uint64_t lengths[REPEATED_INPUTS] = {251, 4093, 65521};
    const struct array_domain *d = p->domain;
    for (uint64_t i = 0; i < REPEATS; i++) {
        struct array_case t = {pattern, .m = 1,
                               .n = MIN(lengths[i / REPEATS_OF_AN_INPUT], d->limits.longest - 1) +
                                    (d->limits.longest == 1),
                               .k = takes_k(d), .key = d->prototype->keyed ? p->cases->range.key : 0};
        t = case_placed(p->cases, t, i % REPEATS_OF_AN_INPUT / 2);
        g_array_append_val(p->cases->closing, t);
    }
}
