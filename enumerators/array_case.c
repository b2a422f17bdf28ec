#include "enumerators/array_case.h"
#include <math.h>

#define PATTERN_TEXT(name) #name,
static const char *const pattern_names[] = {PATTERNS(PATTERN_TEXT) NULL};

static bool read_real(const struct field *field, const char *text, void *member, GError **error) {
    char *end = NULL;
    double value = (float)g_ascii_strtod(text, &end);
    *(double *)member = value + 0;
    return (end != text && !*end && isfinite(value)) ||
           fail(error, FAULT_INPUT, "%s takes a finite f32 number, not '%s'", field->name, text);
}

static char *print_real(const struct field *field, const void *member) {
    (void)field;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    double value = *(const double *)member;
    bool is_short = (float)g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%g", value), NULL) == value;
    return g_strdup(is_short ? text : g_ascii_formatd(text, sizeof text, "%.9g", value));
}

const struct field_type real_field = {read_real, print_real};

#define REAL(name)                                                                                           \
    { #name, offsetof(struct array_case, name), &real_field }
#define PAIR(name)                                                                                           \
    {#name "_h", offsetof(struct array_case, name), &count_field, .most = MOST_ELEMENTS}, {                  \
#name "_w", offsetof(struct array_case, name) + sizeof(uint64_t), &count_field,                      \
            .most = MOST_ELEMENTS                                                                            \
    }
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
    COUNT(variant, UINT64_MAX),
    COUNT(batch, MOST_ELEMENTS),
    COUNT(heads, MOST_ELEMENTS),
    COUNT(kv_heads, MOST_ELEMENTS),
    COUNT(value_dim, MOST_ELEMENTS),
    COUNT(filters, MOST_ELEMENTS),
    COUNT(groups, MOST_ELEMENTS),
    PAIR(kernel),
    PAIR(stride),
    PAIR(padding),
    PAIR(dilation),
    REAL(eps),
    REAL(scale),
    REAL(beta),
    {"largest", offsetof(struct array_case, largest), &bits_field, .most = UINT32_MAX},
    REAL(tensor_scale),
    {"values", offsetof(struct array_case, values), &given_values_field},
    {0},
};

static bool read_shape(const struct field *field, const char *text, void *member, GError **error) {
    struct array_case *shape = member;
    *shape = (struct array_case){0};
    if (!strcmp(text, "usual"))
        return true;
    shape->m = 1;
    if (!fields_parse(case_fields, text, shape, error))
        return false;
    if (shape->pattern || shape->position || shape->misalign || shape->threads || shape->blocks ||
        shape->key || shape->offset || shape->variant)
        return fail(error, FAULT_INPUT, "a %s has only sizes and parameters; for one call, give a case",
                    field->name);
    return shape->n || fail(error, FAULT_INPUT, "a %s has an n, as in 'm=4 n=768'", field->name);
}

static char *print_shape(const struct field *field, const void *member) {
    (void)field;
    struct array_case shape = *(const struct array_case *)member;
    g_autofree char *text = fields_print(case_fields, &shape);
    return g_strdup(shape.n ? strchr(text, ' ') + 1 : "usual"); // past the pattern
}

const struct field_type shape_field = {read_shape, print_shape};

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

uint64_t covering_blocks(const struct array_domain *domain, const struct array_case *array_case) {
    uint64_t count =
        domain->maker && !domain->maker->has_rows ? case_results(domain, array_case) : array_case->n;
    return (count + array_case->threads - 1) / array_case->threads;
}

uint64_t fewest_blocks(const struct array_domain *domain, const struct array_case *array_case) {
    if (!array_case->threads)
        return 0;
    return grid_of(domain) == GRID_COVER  ? covering_blocks(domain, array_case)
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

static const char *problem_of_sizes(const struct array_domain *d, const struct array_case *t) {
    if (d->maker->problem)
        return d->maker->problem(d, t);
    if (!t->m || !t->n || t->m * t->n > MOST_ELEMENTS || (!d->maker->has_rows && t->m > 1))
        return "m and n start at 1, their product is at most 2^26, and a fill has one row";
    if (takes_k(d) ? !t->k || t->k > t->n : t->k)
        return "k lies between 1 and n, and goes with topk alone";
    return NULL;
}

bool case_validate(const struct array_domain *d, const struct array_case *t, GError **error) {
    if (!d->maker->has_pattern(d, t->pattern))
        return fail(error, FAULT_INPUT, "its pattern is for another kind of operation");
    const char *problem = problem_of_sizes(d, t);
    if (problem)
        return fail(error, FAULT_INPUT, "%s", problem);
    if (d->limits.longest && t->n > d->limits.longest)
        problem = "n is more than the subject's 'longest'";
    else if (d->limits.most_rows && t->m > d->limits.most_rows)
        problem = "m is more than the subject's 'most_rows'";
    else if (d->limits.aligned &&
             (t->misalign || (t->m > 1 && d->maker->has_rows && !rows_stay_aligned(d, t))))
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
