#include "enumerators/array_case.h"

#define PATTERN_TEXT(name) #name,
static const char *const pattern_names[] = {PATTERNS(PATTERN_TEXT) NULL};

#define COUNT(name, largest)                                                                                 \
    { #name, offsetof(struct array_case, name), &count_field, .most = (largest) }
const struct field case_fields[] = {
    {"pattern", offsetof(struct array_case, pattern), &choice_field, .choices = pattern_names},
    COUNT(m, MOST_ELEMENTS),
    COUNT(n, MOST_ELEMENTS),
    COUNT(k, MOST_ELEMENTS),
    COUNT(position, UINT32_MAX),
    COUNT(misalign, 255),
    COUNT(threads, MOST_THREADS),
    COUNT(blocks, MOST_ELEMENTS),
    COUNT(key, UINT64_MAX),
    COUNT(offset, UINT64_MAX),
    {0},
};

enum grid grid_of(const struct array_domain *domain) {
    if (domain->limits.blocks)
        return domain->limits.blocks;
    return domain->maker && domain->maker->has_rows ? GRID_ROWS : GRID_ANY;
}

// By default the powers of two from 64, which is a whole wave on every GPU.
uint64_t allowed_threads(const struct array_domain *domain) {
    return domain->limits.threads ? domain->limits.threads
                                  : 1u << 1 | 1u << 3 | 1u << 7 | 1u << 15 | 1u << 31;
}

uint64_t fewest_blocks(const struct array_domain *domain, const struct array_case *array_case) {
    if (!array_case->threads)
        return 0;
    return grid_of(domain) == GRID_COVER  ? (array_case->n + array_case->threads - 1) / array_case->threads
           : grid_of(domain) == GRID_ROWS ? array_case->m
                                          : 1;
}

// Indices may be narrower than the elements, so where a row has several the step allows for bytes.
uint64_t aligned_row_step(const struct array_domain *d) {
    return MAX(d->limits.aligned / (result_extent(d) == EXTENT_ONE ? element_bytes(d->element) : 1), 1);
}

bool rows_stay_aligned(const struct array_domain *d, const struct array_case *t) {
    return t->n % aligned_row_step(d) == 0 && t->k % aligned_row_step(d) == 0;
}

bool case_validate(const struct array_domain *d, const struct array_case *t, GError **error) {
    const char *problem = NULL;
    if (!d->maker->has_pattern(d, t->pattern))
        problem = "its pattern is for another kind of operation";
    else if (!t->m || !t->n || t->m * t->n > MOST_ELEMENTS || (!d->maker->has_rows && t->m > 1))
        problem = "m and n start at 1, their product is at most 2^26, and a fill has one row";
    else if (takes_k(d) ? !t->k || t->k > t->n : t->k)
        problem = "k lies between 1 and n, and goes with topk alone";
    else if (d->limits.longest && t->n > d->limits.longest)
        problem = "n is more than the subject's 'longest'";
    else if (d->limits.most_rows && t->m > d->limits.most_rows)
        problem = "m is more than the subject's 'most_rows'";
    else if (d->limits.aligned && (t->misalign || (t->m > 1 && !rows_stay_aligned(d, t))))
        problem =
            "the subject is 'aligned', so it takes no misalignment, and no row that starts off a boundary";
    else if (t->threads && (t->threads % 32 || !(allowed_threads(d) >> (t->threads / 32 - 1) & 1)))
        problem = "the subject does not take that many threads";
    else if (t->blocks < fewest_blocks(d, t) || (t->blocks > fewest_blocks(d, t) && grid_of(d) != GRID_ANY))
        problem = "the subject does not take that many blocks";
    else if (t->blocks * t->threads >> 32)
        problem = "blocks times threads must be under 2^32";
    return !problem || fail(error, FAULT_INPUT, "%s", problem);
}
