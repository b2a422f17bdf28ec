#include "enumerators/matrix/attention.h"
#include <math.h>

// A head's values are held as doubles, with a bound for each.
enum { MOST_VALUES_OF_A_HEAD = 1 << 23 };

struct attention attention_of(const struct array_domain *d, const struct array_case *t) {
    const struct matrix_terms *terms = matrix_terms_of(d);
    uint64_t heads = or_one(t->heads);
    return (struct attention){or_one(t->batch),
                              heads,
                              t->kv_heads ? t->kv_heads : heads,
                              terms->head_masks ? heads : 1,
                              t->value_dim ? t->value_dim : t->k,
                              t->scale != 0 ? t->scale : (float)(1 / sqrt((double)or_one(t->k))),
                              terms->bottom_right ? (int64_t)t->n - (int64_t)t->m : 0};
}

static void form(const struct array_domain *d, const struct array_case *t, struct call_form *f) {
    struct attention a = attention_of(d, t);
    const double scalars[] = {(double)a.batch, (double)a.heads, (double)a.kv_heads, (double)a.value_dim,
                              a.scale};
    f->operands[0] = (struct dimensions){4, {a.batch, a.heads, t->m, t->k}};
    f->operands[1] = (struct dimensions){4, {a.batch, a.kv_heads, t->n, t->k}};
    f->operands[2] = (struct dimensions){4, {a.batch, a.kv_heads, t->n, a.value_dim}};
    f->operands[3] = (struct dimensions){4, {a.batch, a.mask_heads, t->m, t->n}};
    f->results[0] = (struct dimensions){4, {a.batch, a.heads, t->m, a.value_dim}};
    memcpy(f->scalars, scalars, sizeof scalars);
}

// A score's exponential costs as much as a short line does.
static struct workload workload_of(const struct array_domain *d, const struct array_case *t) {
    struct attention a = attention_of(d, t);
    double batch = (double)a.batch, heads = batch * (double)a.heads, m = (double)t->m, n = (double)t->n;
    double width = (double)t->k + (double)a.value_dim,
           masks = matrix_terms_of(d)->mask ? batch * (double)a.mask_heads : 0;
    return (struct workload){(heads * m + batch * (double)a.kv_heads * n) * width + masks * m * n,
                             heads * m * n * width, heads * (4 * m + 2 * n + m * n / 4)};
}

static uint64_t cost(const struct array_domain *d, const struct array_case *t) {
    return workload_cost(workload_of(d, t));
}

static uint64_t results(const struct array_domain *d, const struct array_case *t) {
    (void)d;
    return or_one(t->batch) * or_one(t->heads) * t->m;
}

static uint64_t aligned_step(const struct array_domain *d) {
    return MAX(aligned_elements(d, d->signature.operands), aligned_elements(d, d->signature.results));
}

static const char *problem(const struct array_domain *d, const struct array_case *t) {
    const struct matrix_terms *terms = matrix_terms_of(d);
    struct attention a = attention_of(d, t);
    const char *shared = problem_of_matrix_case(d, t, ATTENTION_SIZES, workload_of(d, t));
    if (shared)
        return shared;
    if (a.heads % a.kv_heads)
        return "heads must be a multiple of kv_heads";
    if (t->n * a.value_dim > MOST_VALUES_OF_A_HEAD)
        return "n times value_dim is at most 2^23";
    if (t->k % aligned_step(d) || a.value_dim % aligned_step(d))
        return "k and value_dim must be whole units of 'aligned'";
    if ((a.kv_heads != a.heads && !terms->grouped) || (a.value_dim != t->k && !terms->any_value_dim) ||
        (t->scale != 0 && !d->scales))
        return "fewer kv_heads, a value_dim other than k and a scale need the terms 'grouped', 'any_value_dim' and 'scales'";
    if (t->scale < 0 || t->beta != 0)
        return "attention's scale is positive, and it has no beta";
    return terms->self_attention && t->m != t->n ? "under 'self_attention', m is n" : NULL;
}

static void complete(const struct array_domain *d, struct array_case *t) {
    static const uint64_t head_counts[][2] = {{1, 1}, {2, 1}, {2, 2}, {4, 2}, {1, 1}, {3, 1}, {6, 2}};
    const struct matrix_terms *terms = matrix_terms_of(d);
    uint64_t turn = t->variant / 4;
    if (terms->self_attention)
        t->m = t->n = MAX(t->m, t->n);
    bool is_small = t->m * t->n * t->k <= 1 << 10;
    if (!t->heads && is_small) {
        t->heads = head_counts[turn % 7][0];
        t->kv_heads = t->kv_heads ? t->kv_heads : head_counts[turn % 7][1];
    }
    t->kv_heads = terms->grouped ? t->kv_heads : 0;
    t->heads = rounded_up(t->heads ? t->heads : t->kv_heads, or_one(t->kv_heads));
    t->batch = t->batch ? t->batch : is_small && turn % 3 == 1 ? 2 : 0;
    t->k = rounded_up(t->k, aligned_step(d));
    t->value_dim = terms->any_value_dim && turn % 4
                       ? rounded_up((const uint64_t[]){1, t->k / 2 + 1, t->k + 3}[turn % 4 - 1],
                                    MAX(aligned_step(d), terms->multiple_of))
                       : 0;
    t->scale = d->scales ? (const double[]){0, 1, 0.125, 0.3f, 2}[turn % 5] : 0;
}

#define SHAPE(queries, keys, width)                                                                          \
    (struct array_case) {                                                                                    \
        .m = (queries), .n = (keys), .k = (width)                                                            \
    }

static void add_edges(struct shape_planner *p) {
    bool is_top_left =
        matrix_terms_of(&p->cases->domain)->causal && !matrix_terms_of(&p->cases->domain)->bottom_right;
    for (uint64_t size = 1; size <= (1 << 17) + 1; size = next_edge(size, 136)) {
        uint64_t few = size > 1025 ? 1 : CHOOSE(p, 1, 2, 3, 5),
                 width = size > 1025 ? CHOOSE(p, 2, 4) : CHOOSE(p, 2, 4, 8, 9, 16);
        // A few queries would see only the first few keys.
        if (!is_top_left || size <= 72)
            add_shape(p, SHAPE(few, size, width));
        if (size <= 40 || (size <= 4097 && (size + 1) % 16 <= 2))
            add_shape(p, SHAPE(size, few + 1, width));
        if (size <= 40 || (size <= 513 && (size + 1) % 16 <= 2))
            add_shape(p, SHAPE(few, CHOOSE(p, 2, 3, 7, 17), size));
        if (size <= 72 || (size <= 1025 && (is_top_left || (size + 1) % 32 <= 2)))
            add_shape(p, SHAPE(size, size, width));
    }
}

static void add_tiles(struct shape_planner *p) {
    static const uint64_t lengths[] = {1, 15, 16, 17, 32, 33, 64, 65, 128, 129};
    for (size_t i = 0; i < 100; i++)
        add_shape(p, SHAPE(lengths[i / 10], lengths[i % 10], CHOOSE(p, 8, 16, 32, 64)));
    for (uint64_t count = 2; count <= 257; count = next_edge(count, 9)) {
        add_shape(p, (struct array_case){.m = 2, .n = 3, .k = 4, .batch = count, .heads = 2, .kv_heads = 1});
        add_shape(p, (struct array_case){
                         .m = 3, .n = 2, .k = 4, .heads = count, .kv_heads = count % 4 ? count : count / 4});
    }
}

static void add_shapes(struct shape_planner *p) {
    add_every_pattern(p, DEPTH_QUICK, SHAPE(1, 1, 1));
    add_every_pattern(p, DEPTH_QUICK, SHAPE(3, 3, 2));
    add_every_pattern(p, DEPTH_QUICK,
                      (struct array_case){.m = 7, .n = 9, .k = 8, .batch = 2, .heads = 4, .kv_heads = 2});
    add_every_pattern(p, DEPTH_QUICK, SHAPE(67, 70, 32));
    add_every_pattern(p, DEPTH_QUICK, SHAPE(2, 531, 16));
    add_every_pattern(p, DEPTH_STANDARD, SHAPE(259, 261, 64));
    add_every_pattern(p, DEPTH_STANDARD, SHAPE(2, 4099, 128));
    add_edges(p);
    add_tiles(p);
    add_pattern(p, DEPTH_QUICK, (struct array_case){PATTERN_peak, 259, 259, 9, .variant = 4});
    add_pattern(p, DEPTH_QUICK, (struct array_case){PATTERN_peak, 259, 259, 9, .variant = 6});
    add_pattern(p, DEPTH_QUICK, (struct array_case){PATTERN_rising, 259, 259, 2, .variant = 5});
    add_pattern(p, DEPTH_SAMPLE, (struct array_case){PATTERN_peak, 2, 65539, 17, .variant = 4});
    add_pattern(p, DEPTH_STANDARD, (struct array_case){PATTERN_peak, 2051, 2051, 12, .variant = 4});
    add_pattern(p, DEPTH_STANDARD,
                (struct array_case){PATTERN_normal, 512, 512, 128, .heads = 2, .kv_heads = 1});
    add_pattern(p, DEPTH_FULL, (struct array_case){PATTERN_normal, 4096, 4096, 64});
}

static void list(struct array_cases *cases) {
    list_shapes((struct shape_planner){cases, attention_patterns, complete}, add_shapes, SHAPE(5, 131, 16));
}

static bool has_pattern(const struct array_domain *domain, enum pattern pattern) {
    (void)domain;
    return is_among(attention_patterns, pattern);
}

const struct case_maker attention_cases = {.list = list,
                                           .has_pattern = has_pattern,
                                           .form = form,
                                           .make_arrays = attention_arrays,
                                           .results = results,
                                           .cost = cost,
                                           .problem = problem};
