#include "enumerators/array_cases.h"
#include "enumerators/few_shapes.h"

// This range starts inside a 2^32 block of counters, so it crosses a carry.
const struct fill_range usual_fill_range = {UINT64_C(1019827666124465388), UINT64_C(12345678901234567890), 0};

static uint64_t nth_allowed(uint64_t allowed, uint64_t choice) {
    for (choice %= (uint64_t)__builtin_popcountll(allowed); choice; choice--)
        allowed &= allowed - 1;
    return 32 * ((uint64_t)__builtin_ctzll(allowed) + 1);
}

// A long row gets the largest block and, where it may, many of them, or it would take seconds.
struct array_case case_placed(const struct array_cases *cases, struct array_case t, uint64_t variant) {
    const struct array_domain *d = &cases->domain;
    uint32_t random = seeded_word(d->seed, variant);
    t.misalign = d->limits.aligned || variant % 2 == 0 ? 0 : 1 + (random & 0xff) % 31;
    if (!cases->gpu)
        return t;
    uint64_t allowed = allowed_threads(d);
    bool is_long = t.n > EVERY_PATTERN;
    t.threads =
        nth_allowed(allowed, is_long ? (uint64_t)__builtin_popcountll(allowed) - 1 : random >> 8 & 0xff);
    t.blocks = fewest_blocks(d, &t);
    uint64_t cover = covering_blocks(d, &t);
    const uint64_t grids[] = {1, 2, 3, 7, cover, cover + 1, cover / 3 + 1, 521};
    if (grid_of(d) == GRID_ANY)
        t.blocks = grids[is_long ? 4 + (random >> 16) % 4 : (random >> 16) % 7];
    return t;
}

// A CPU's piece stays in its cache, and a GPU's hides the cost of a launch.
static uint64_t piece_of(const struct array_cases *cases) {
    uint64_t piece = cases->gpu ? 1 << 25 : 1 << 17, longest = cases->domain.limits.longest;
    return longest ? MIN(piece, longest) : piece;
}

static GArray *no_cases(void) {
    return g_array_new(false, false, sizeof(struct array_case));
}

// A family that has its own measure of cost is ordered by that.
static int by_size(const void *a, const void *b, void *domain) {
    const struct array_domain *d = domain;
    uint64_t x = d->maker->cost ? case_cost(d, a) : ((const struct array_case *)a)->n;
    uint64_t y = d->maker->cost ? case_cost(d, b) : ((const struct array_case *)b)->n;
    return (x > y) - (x < y);
}

struct array_cases cases_plan(struct array_domain domain, enum depth depth, struct fill_range range,
                              bool gpu) {
    struct array_cases cases = {domain, gpu, no_cases(), range, .depth = depth, .closing = no_cases()};
    domain.maker->list(&cases);
    if (domain.limits.most_shapes)
        keep_few_shapes(&domain, cases.listed);
    g_array_sort_with_data(cases.listed, by_size, &domain);
    cases.range.count = !domain.prototype->keyed ? 0
                        : range.count            ? range.count
                                                 : UINT64_C(1) << (depth < DEPTH_STANDARD ? 22 : 32);
    cases.count = cases.listed->len + (cases.range.count + piece_of(&cases) - 1) / piece_of(&cases);
    return cases;
}

struct array_cases cases_of_one(struct array_domain domain, struct array_case array_case, bool gpu) {
    struct array_cases cases = {domain, gpu, no_cases(), .count = 1, .closing = no_cases()};
    if (!gpu || !array_case.threads) {
        struct array_case placed = case_placed(&cases, array_case, 0);
        array_case.threads = gpu ? placed.threads : 0;
        array_case.blocks = gpu ? placed.blocks : 0;
    }
    g_array_append_val(cases.listed, array_case);
    return cases;
}

void cases_clear(struct array_cases *cases) {
    g_clear_pointer(&cases->listed, g_array_unref);
    g_clear_pointer(&cases->closing, g_array_unref);
}

static struct array_case unnumbered_at(const struct array_cases *cases, uint64_t i) {
    if (i < cases->listed->len)
        return g_array_index(cases->listed, struct array_case, i);
    if (i >= cases->count)
        return g_array_index(cases->closing, struct array_case, i - cases->count);
    uint64_t start = (i - cases->listed->len) * piece_of(cases);
    struct array_case piece = {.m = 1,
                               .n = MIN(piece_of(cases), cases->range.count - start),
                               .key = cases->range.key,
                               .offset = cases->range.offset + start};
    return case_placed(cases, piece, 2 * (i - cases->listed->len));
}

struct array_case cases_at(const struct array_cases *cases, uint64_t i) {
    struct array_case array_case = unnumbered_at(cases, i);
    array_case.number = i;
    return array_case;
}

static void add_sizes(struct cases_size *size, const struct array_domain *domain, const GArray *list,
                      uint64_t start, uint64_t end) {
    for (uint64_t i = start; i < MIN(end, list->len); i++) {
        const struct array_case *array_case = &g_array_index(list, struct array_case, i);
        size->results += case_results(domain, array_case);
        size->elements += case_cost(domain, array_case);
    }
}

struct cases_size cases_size(const struct array_cases *cases, uint64_t start, uint64_t end) {
    uint64_t listed = cases->listed->len,
             walked = MIN((MAX(end, listed) - listed) * piece_of(cases), cases->range.count) -
                      (MAX(start, listed) - listed) * piece_of(cases);
    struct cases_size size = {walked, walked};
    add_sizes(&size, &cases->domain, cases->listed, start, end);
    if (start < end && end == cases->count)
        add_sizes(&size, &cases->domain, cases->closing, 0, cases->closing->len);
    return size;
}
