#include "enumerators/matrix/shapes.h"
#include "enumerators/squares32.h"

#define SIZE(name)                                                                                           \
    { #name, offsetof(struct array_case, name), &count_field, .most = LONGEST_SIDE }
#define PAIR(name)                                                                                           \
    {#name "_h", offsetof(struct array_case, name), &count_field, .most = LONGEST_SIDE}, {                   \
#name "_w", offsetof(struct array_case, name) + sizeof(uint64_t), &count_field, .most = LONGEST_SIDE \
    }
enum { MAIN_SIZES = 3 };
static const struct field size_members[CASE_SIZES + 1] = {
    SIZE(m),       SIZE(n),      SIZE(k),      SIZE(batch),  SIZE(heads),   SIZE(kv_heads), SIZE(value_dim),
    SIZE(filters), SIZE(groups), PAIR(kernel), PAIR(stride), PAIR(padding), PAIR(dilation), {0}};

static uint64_t *size_in(struct array_case *t, size_t i) {
    return (uint64_t *)((char *)t + size_members[i].offset);
}

static bool is_padding(size_t i) {
    return g_str_has_prefix(size_members[i].name, "padding");
}

// A size that is not named wraps round to 0.
static bool read_fixed_sizes(const struct field *field, const char *text, void *member, GError **error) {
    struct fixed_sizes *fixed = member;
    struct array_case named;
    memset(&named, 0xff, sizeof named);
    if (strcmp(text, "usual") != 0 && !fields_parse(size_members, text, &named, error))
        return false;
    for (size_t i = 0; i < CASE_SIZES; i++) {
        if (!*size_in(&named, i) && !is_padding(i))
            return fail(error, FAULT_INPUT, "in %s, %s starts at 1", field->name, size_members[i].name);
        fixed->plus_one[i] = *size_in(&named, i) + 1;
    }
    return true;
}

static char *print_fixed_sizes(const struct field *field, const void *member) {
    (void)field;
    const struct fixed_sizes *fixed = member;
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < CASE_SIZES; i++)
        if (fixed->plus_one[i])
            g_string_append_printf(text, "%s%s=%ju", text->len ? " " : "", size_members[i].name,
                                   (uintmax_t)fixed->plus_one[i] - 1);
    return g_string_free(text->len ? text : g_string_append(text, "usual"), false);
}

const struct field_type fixed_sizes_field = {read_fixed_sizes, print_fixed_sizes};

static bool is_used(size_t i, const char *used) {
    char word[16];
    g_snprintf(word, sizeof word, " %s ", size_members[i].name);
    return i < MAIN_SIZES || strstr(used, word);
}

bool fixes_unused_size(const struct matrix_terms *terms, const char *used) {
    for (size_t i = 0; i < CASE_SIZES; i++)
        if (terms->fixed_sizes.plus_one[i] && !is_used(i, used))
            return true;
    return false;
}

static const char *problem_of_size(const struct array_domain *d, struct array_case t, size_t i,
                                   const char *used) {
    const struct matrix_terms *terms = matrix_terms_of(d);
    struct array_case shape = d->limits.shape;
    uint64_t size = *size_in(&t, i), fixed = terms->fixed_sizes.plus_one[i];
    if (size && !is_used(i, used))
        return "it names a size that the operation does not have";
    if (size > LONGEST_SIDE || (i < MAIN_SIZES && !size))
        return "m, n and k start at 1, and no size is over 2^20";
    if ((shape.n && size != *size_in(&shape, i)) || (fixed && size != fixed - 1))
        return "the subject's 'shape' or 'fixed_sizes' gives other sizes";
    if (i < MAIN_SIZES && !fixed && size % or_one(terms->multiple_of))
        return "m, n and k must be multiples of the subject's 'multiple_of'";
    return i < MAIN_SIZES && d->limits.longest && size > d->limits.longest
               ? "m, n or k is more than the subject's 'longest'"
               : NULL;
}

const char *problem_of_matrix_case(const struct array_domain *d, const struct array_case *t, const char *used,
                                   struct workload workload) {
    const char *problem = NULL;
    for (size_t i = 0; i < CASE_SIZES && !problem; i++)
        problem = problem_of_size(d, *t, i, used);
    if (!problem && (workload.elements > MOST_ELEMENTS ||
                     workload.products > (double)(UINT64_C(1) << MOST_PRODUCTS_LOG2)))
        return "a case has at most 2^26 elements in all its arrays, and takes at most 2^36 products";
    if (!problem && t->pattern == PATTERN_hazards && matrix_terms_of(d)->finite_only)
        return "its pattern holds infinities or NaNs, and the subject is 'finite_only'";
    return problem ? problem : t->eps != 0 ? "the operation has no eps" : NULL;
}

uint64_t aligned_elements(const struct array_domain *d, const struct argument *argument) {
    return or_one(d->limits.aligned / element_bytes(argument->encoding));
}

uint64_t next_edge(uint64_t size, uint64_t every) {
    if (size < every)
        return size + 1;
    for (uint64_t power = 2;; power *= 2)
        for (uint64_t edge = power; edge < 2 * power; edge += power / 2)
            if (size <= edge)
                return MAX(size + 1, edge - 1);
}

uint64_t choose(struct shape_planner *p, const uint64_t *choices, size_t count) {
    return choices[seeded_word(0, p->turn++) % count];
}

static void fix_sizes(const struct matrix_terms *terms, struct array_case *t) {
    for (size_t i = 0; i < CASE_SIZES; i++)
        if (terms->fixed_sizes.plus_one[i])
            *size_in(t, i) = terms->fixed_sizes.plus_one[i] - 1;
}

// Completing it may depend on fixed sizes, and must not change them.
static struct array_case fitted(const struct shape_planner *p, struct array_case t) {
    const struct array_domain *d = &p->cases->domain;
    const struct matrix_terms *terms = matrix_terms_of(d);
    for (size_t i = 0; i < MAIN_SIZES; i++)
        *size_in(&t, i) = rounded_up(*size_in(&t, i), or_one(terms->multiple_of));
    fix_sizes(terms, &t);
    p->complete(d, &t);
    fix_sizes(terms, &t);
    struct array_case shape = d->limits.shape;
    for (size_t i = 0; i < CASE_SIZES && shape.n; i++)
        *size_in(&t, i) = *size_in(&shape, i);
    t.scale = shape.scale != 0 ? shape.scale : t.scale;
    t.beta = shape.beta != 0 ? shape.beta : t.beta;
    return t;
}

// Many shapes may be moved to one.
static bool is_new(struct shape_planner *p, enum depth least, struct array_case t) {
    uint64_t key[CASE_SIZES + 3] = {least, t.pattern, t.variant % 4};
    for (size_t i = 0; i < CASE_SIZES; i++)
        key[i + 3] = *size_in(&t, i);
    return g_hash_table_add(p->seen, g_bytes_new(key, sizeof key));
}

void add_pattern(struct shape_planner *p, enum depth least, struct array_case t) {
    uint64_t serial = p->serial++;
    t.variant = t.variant ? t.variant : seeded_word(1, serial) % 1000;
    t.position = serial % 2 ? 0 : seeded_word(p->cases->domain.seed, serial) % 1000000;
    if (MAX(p->cases->depth, DEPTH_QUICK) < least)
        return;
    t = fitted(p, t);
    if (!case_validate(&p->cases->domain, &t, NULL) || !is_new(p, least, t))
        return;
    t = case_placed(p->cases, t, serial);
    g_array_append_val(p->cases->listed, t);
}

static size_t pattern_count(const struct shape_planner *p) {
    size_t count = 0;
    while (p->patterns[count])
        count++;
    return count;
}

static enum depth depth_of_cost(uint64_t cost) {
    return cost <= 1 << 13   ? DEPTH_QUICK
           : cost <= 1 << 14 ? DEPTH_SAMPLE
           : cost <= 1 << 22 ? DEPTH_STANDARD
                             : DEPTH_FULL;
}

// A subject that takes only large shapes still gets the smallest of them at every depth.
static uint64_t planned_cost(const struct shape_planner *p, struct array_case shape) {
    const struct array_domain *d = &p->cases->domain;
    struct array_case given = fitted(p, shape),
                      least = fitted(p, (struct array_case){.m = 1, .n = 1, .k = 1});
    return case_cost(d, &given) / or_one(case_cost(d, &least) >> 9);
}

void add_shape(struct shape_planner *p, struct array_case shape) {
    uint64_t cost = planned_cost(p, shape), others = pattern_count(p) - 1, first = seeded_word(2, p->serial);
    for (uint64_t i = 0; i < 3; i++) {
        shape.pattern = p->patterns[i ? 1 + (first + i) % or_one(others) : 0];
        add_pattern(p, MAX(depth_of_cost(i ? 4 * cost : cost), i == 2 ? DEPTH_STANDARD : DEPTH_QUICK), shape);
    }
}

void add_every_pattern(struct shape_planner *p, enum depth least, struct array_case shape) {
    uint64_t cost = planned_cost(p, shape);
    for (size_t i = 0; p->patterns[i]; i++)
        for (shape.variant = 1; shape.variant <= 4; shape.variant++) {
            struct array_case t = shape;
            t.pattern = p->patterns[i];
            t.variant += 4 * (p->serial % 61);
            add_pattern(p, shape.variant == 1 + i % 4 ? least : MAX(least, depth_of_cost(4 * cost)), t);
        }
}

// A quick run of a large shape has only the first three patterns.
static void add_named_shape(struct shape_planner *p) {
    const struct array_domain *d = &p->cases->domain;
    struct array_case t = d->limits.shape;
    uint64_t cost = case_cost(d, &t);
    for (size_t i = 0; p->patterns[i]; i++)
        for (uint64_t form = 0; form < 4; form++) {
            t.pattern = p->patterns[i];
            t.variant = 4 * (i + 1) + (form + i) % 4;
            uint64_t weight = form ? 64 : i < 3 ? 0 : 8;
            add_pattern(p,
                        cost * weight <= 1 << 22   ? DEPTH_QUICK
                        : !form || cost <= 1 << 21 ? DEPTH_STANDARD
                                                   : DEPTH_FULL,
                        t);
        }
}

static void add_repeats(struct shape_planner *p, struct array_case t) {
    const struct array_domain *d = &p->cases->domain;
    t.pattern = PATTERN_normal;
    t = fitted(p, t);
    if (!case_validate(d, &t, NULL) || case_cost(d, &t) > 1 << 18)
        return;
    for (uint64_t i = 0; i < REPEATS; i++) {
        t.variant = i / REPEATS_OF_AN_INPUT;
        t = case_placed(p->cases, t, i % REPEATS_OF_AN_INPUT / 2);
        g_array_append_val(p->cases->closing, t);
    }
}

void list_shapes(struct shape_planner p, void (*add_shapes)(struct shape_planner *),
                 struct array_case repeated) {
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    p.seen = seen;
    (p.cases->domain.limits.shape.n ? add_named_shape : add_shapes)(&p);
    add_repeats(&p, repeated);
}
