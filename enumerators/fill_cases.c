// The cases of fill_random and iota, which have no operands and one row.
#include "enumerators/planner.h"

static void add_random_fills(struct planner *p, uint64_t n) {
    const uint64_t offsets[] = {p->cases->range.offset, (UINT64_C(1) << 32) - n / 2, 0 - n / 2, 0};
    for (size_t i = 0; i < (n > EVERY_PATTERN ? 1 : G_N_ELEMENTS(offsets)); i++)
        add_case(p, DEPTH_QUICK,
                 (struct array_case){.m = 1, .n = n, .key = p->cases->range.key, .offset = offsets[i]});
}

// Between them, the two keys have each bit set and clear, but the last: a key is odd. A user who names a key
// may have a subject that takes no other.
static void add_other_key(struct planner *p) {
    static const uint64_t lengths[] = {1, 67, 1021, 4099};
    uint64_t key = p->cases->range.key;
    for (size_t i = 0; i < G_N_ELEMENTS(lengths) && key == usual_fill_range.key; i++) {
        uint64_t n = within_reach(p->domain, lengths[i]);
        add_case(p, DEPTH_QUICK,
                 (struct array_case){.m = 1, .n = n, .key = ~key | 1, .offset = (UINT64_C(1) << 63) - n / 2});
    }
}

static void add_iotas(struct planner *p, uint64_t n) {
    for (int i = 0; i < (n > EVERY_PATTERN ? 1 : 2); i++)
        add_case(p, DEPTH_QUICK, (struct array_case){.m = 1, .n = n});
}

// Some go well past the last integer that a format holds exactly.
static void add_iotas_and_longer(struct planner *p, uint64_t n) {
    uint64_t power = n - 1;
    add_iotas(p, n);
    if (power == 1 << 13 || power == 1 << 16 || power == LONGEST_ROW)
        add_iotas(p, power + 4099);
}

static void list(struct array_cases *cases) {
    struct planner p = planner_for(cases);
    add_lengths(&p, p.domain->prototype->keyed ? add_random_fills : add_iotas_and_longer);
    if (p.domain->prototype->keyed)
        add_other_key(&p);
    add_repeats(&p, PATTERN_none);
}

static bool has_pattern(const struct array_domain *domain, enum pattern pattern) {
    (void)domain;
    return pattern == PATTERN_none;
}

const struct case_maker fill_cases = {.list = list, .has_pattern = has_pattern};
