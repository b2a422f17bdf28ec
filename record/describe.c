#include "record/describe.h"
#include "checks/family.h"
#include "checks/fault_model.h"
#include "checks/format_definition.h"
#include <inttypes.h>
#include <math.h>

static char *sides_text(struct sides s) {
    if (!s.judged)
        return g_strdup("");
    return g_strdup_printf(
        "where they differ, the subject is exact on %s inputs and fails the contract on %s; the "
        "second implementation is exact on %s and fails on %s",
        COUNT_TEXT(s.exact[0]), COUNT_TEXT(s.failing[0]), COUNT_TEXT(s.exact[1]), COUNT_TEXT(s.failing[1]));
}

char *passing_terms(const struct row *row) {
    struct diagnosis d = row->outcome.diagnosis;
    return d.held && d.matches == d.held ? fault_model_terms(&row->check, d.model) : NULL;
}

char *diagnosis_text(const struct row *row) {
    if (row->check.against)
        return sides_text(row->outcome.sides);
    struct diagnosis d = row->outcome.diagnosis;
    uint64_t inputs = d.held;
    if (!d.model || !inputs)
        return g_strdup(d.sought && !d.model ? "no fault model fits" : "");
    g_autofree char *model = fault_model_text(&row->check, d.model);
    g_autofree char *terms = passing_terms(row);
    bool partly = inputs < outcome_inputs(&row->outcome), whole = row->exhaustive || row_is_factored(row);
    g_autofree char *noun = g_strconcat(partly || whole ? "" : "sampled ", check_family(&row->check)->counts,
                                        partly ? " that it was held against" : "", NULL);
    if (terms)
        return g_strdup_printf("behaves as %s on all %s %s; it passes with '%s' in its contract", model,
                               COUNT_TEXT(inputs), noun, terms);
    if (d.matches == inputs)
        return g_strdup_printf("behaves as %s on all %s %s", model, COUNT_TEXT(inputs), noun);
    // Rounded down, so that it never reads as all.
    return g_strdup_printf("behaves as %s on %s of %s %s (%.4f%%)", model, COUNT_TEXT(d.matches),
                           COUNT_TEXT(inputs), noun, floor(1e6 * (double)d.matches / (double)inputs) / 1e4);
}

GStrv environment_of(const struct record *record) {
    const struct device_info *d = &record->device;
    g_autofree char *flags = g_strjoinv(" ", (char **)record->flags);
    g_autofree char *seed = g_strdup_printf("%" PRIu64, record->seed);
    g_autofree char *shard = record->shard.count
                                 ? g_strdup_printf("%u/%u", record->shard.index, record->shard.count)
                                 : g_strdup("");
    const char *const pairs[] = {
        "device",   d->id,         "device name", d->name,   "path",    device_path(d),
        "target",   d->target,     "driver",      d->driver, "toolkit", d->toolkit,
        "compiler", d->compiler,   "flags",       flags,     "suite",   record->suite,
        "depth",    record->depth, "seed",        seed,      "conform", record->version,
        "MPFR",     record->mpfr,  "shard",       shard,     "against", record->second ? record->second : ""};
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i += 2) {
        g_autofree char *value = printable(pairs[i + 1], G_MAXLONG);
        if (*value)
            g_strv_builder_add_many(words, pairs[i], value, NULL);
    }
    for (const struct format *const *format = record->formats; format && *format; format++) {
        g_autofree char *name = g_strconcat("format ", (*format)->name, NULL);
        g_autofree char *definition = format_definition(*format);
        g_strv_builder_add_many(words, name, definition, NULL);
    }
    return g_strv_builder_end(words);
}

const char *environment_value(char **pairs, const char *name) {
    for (; *pairs; pairs += 2)
        if (!strcmp(*pairs, name))
            return pairs[1];
    return NULL;
}
