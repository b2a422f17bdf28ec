#include "enumerators/few_shapes.h"
#include <math.h>

struct shape_use {
    double size; // the logarithm of a call's cost
    guint cases;
};

// One call of the case: it has only one row, unless the subject takes them all.
static struct array_case call_of(const struct array_domain *d, struct array_case t) {
    t.m = d->takes_rows || d->maker->make_arrays ? t.m : 1;
    return t;
}

static char *shape_key(struct array_case shape) {
    shape.pattern = PATTERN_none;
    shape.position = shape.misalign = shape.threads = shape.blocks = shape.variant = shape.largest = 0;
    shape.key = shape.offset = 0;
    shape.eps = shape.scale = shape.beta = shape.tensor_scale = 0;
    return fields_print(case_fields, &shape);
}

static size_t range_of(const struct array_domain *d, const struct shape_use *use, double largest) {
    return (size_t)(use->size * (double)d->limits.most_shapes / (largest + 1));
}

void keep_few_shapes(const struct array_domain *d, GArray *cases) {
    g_autoptr(GHashTable) shapes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree struct shape_use **uses = g_new(struct shape_use *, cases->len);
    double largest = 0;
    for (guint i = 0; i < cases->len; i++) {
        struct array_case call = call_of(d, g_array_index(cases, struct array_case, i));
        g_autofree char *key = shape_key(call);
        if (!(uses[i] = g_hash_table_lookup(shapes, key))) {
            uses[i] = g_new0(struct shape_use, 1);
            uses[i]->size = log2((double)case_cost(d, &call) + 1);
            g_hash_table_insert(shapes, g_steal_pointer(&key), uses[i]);
        }
        uses[i]->cases++;
        largest = MAX(largest, uses[i]->size);
    }
    g_autofree struct shape_use **chosen = g_new0(struct shape_use *, d->limits.most_shapes);
    for (guint i = 0; i < cases->len; i++) {
        struct shape_use **best = &chosen[range_of(d, uses[i], largest)];
        *best = *best && (*best)->cases > uses[i]->cases ? *best : uses[i];
    }
    guint kept = 0;
    for (guint i = 0; i < cases->len; i++)
        if (chosen[range_of(d, uses[i], largest)] == uses[i])
            g_array_index(cases, struct array_case, kept++) = g_array_index(cases, struct array_case, i);
    g_array_set_size(cases, kept);
}
