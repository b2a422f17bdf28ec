#include "checks/array/identify.h"

// Arm's two ways to add a pair of products, with FPCR.EBF set and clear.
static const struct unit_model pair_models[] = {{.block = 2, .nearest = true, .adds_last = true},
                                                {.block = 2,
                                                 .flush_inputs = true,
                                                 .flush_results = true,
                                                 .odd = true,
                                                 .adds_last = true,
                                                 .unfused = true}};

GArray *all_models(uint64_t n) {
    static const uint64_t floors[] = {0, 132, 133};
    GArray *models = g_array_new(false, false, sizeof(struct unit_model));
    for (uint32_t flags = 0; flags < 16; flags++)
        for (uint64_t block = 1; block <= LARGEST_BLOCK && block < 2 * n; block *= 2)
            for (uint64_t bits = 0; bits <= MOST_KEPT_BITS; bits = bits ? bits + 1 : 8)
                for (size_t f = 0; f < (bits ? G_N_ELEMENTS(floors) : 1); f++) {
                    struct unit_model model = {block,     bits,      floors[f], flags & 1,
                                               flags & 2, flags & 4, flags & 8};
                    // Order inside a block changes nothing.
                    if (!model.high_first || block == 1)
                        g_array_append_val(models, model);
                }
    return g_array_append_vals(models, pair_models, n > 1 ? G_N_ELEMENTS(pair_models) : 0);
}

void eliminate(GArray *models, const struct dot_case *dot) {
    struct unit_model *all = (struct unit_model *)models->data;
    guint kept = 0;
    for (guint i = 0; i < models->len; i++)
        if (unit_matches(&all[i], dot))
            all[kept++] = all[i];
    g_array_set_size(models, kept);
}

struct identity identity_of(const GArray *models, uint64_t cases) {
    const struct unit_model *all = (const struct unit_model *)models->data;
    if (!models->len)
        return (struct identity){.sought = true};
    struct identity identity = {true, all[0], 0, cases};
    for (const struct field *field = unit_fields; field->name; field++)
        for (guint i = 1; i < models->len; i++)
            identity.open |=
                (uint32_t) !!memcmp((const char *)all + field->offset, (const char *)&all[i] + field->offset,
                                    field->type == &flag_field ? sizeof(bool) : sizeof(uint64_t))
                << (field - unit_fields);
    return identity;
}

static bool is_open(const struct identity *identity, const char *name) {
    size_t i = 0;
    while (strcmp(unit_fields[i].name, name) != 0)
        i++;
    return identity->open >> i & 1;
}

char *identity_text(const struct identity *identity) {
    const struct unit_model *m = &identity->model;
    if (!m->block)
        return g_strdup(identity->sought ? "no model of a matrix unit reproduces it" : "");
    g_autofree char *block = g_strdup_printf("blocks of %ju", (uintmax_t)m->block);
    g_autofree char *bits =
        m->bits ? g_strdup_printf("F = %ju alignment bits", (uintmax_t)m->bits) : g_strdup("exact alignment");
    g_autofree char *floor =
        m->floor ? g_strdup_printf("aligned to no less than 2^-%ju", (uintmax_t)m->floor) : NULL;
    const char *const phrases[] = {block,
                                   bits,
                                   floor,
                                   m->nearest                           ? "rounded to nearest"
                                   : m->odd || is_open(identity, "odd") ? NULL
                                                                        : "truncated",
                                   m->flush_inputs ? "subnormal inputs flushed" : "subnormal inputs kept",
                                   m->flush_results ? "subnormal results flushed" : "subnormal results kept",
                                   m->high_first ? "the high element of each pair first" : NULL,
                                   m->odd ? "rounded to odd" : NULL,
                                   m->adds_last ? "the sum so far added last" : NULL,
                                   m->unfused ? "each product rounded" : NULL};
    GString *text = g_string_new(NULL);
    g_autoptr(GString) open = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(phrases); i++)
        if (identity->open >> i & 1)
            g_string_append_printf(open, "%s%s",
                                   open->len ? ", " : "; they leave open: ", unit_fields[i].name);
        else if (phrases[i])
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", phrases[i]);
    g_string_append_printf(text, "%sreproduces all %ju cases bit for bit%s", text->len ? "; " : "",
                           (uintmax_t)identity->cases, open->str);
    return g_string_free(text, false);
}
