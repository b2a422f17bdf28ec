#include "record/blocks/words.h"
#include "checks/blocks/blocks.h"
#include "support/text.h"

// Rules can fit alike: `even` and `tosa` differ only for e4m3, and a few blocks may not tell any two apart.
char *scale_rule_text(const struct row *row) {
    const struct scale_evidence *e = &row->outcome.scales;
    if (!e->rules || !e->blocks)
        return g_strdup("");
    uint64_t missed = e->of[best_rule(e)].missed;
    GString *text = g_string_new(NULL);
    if (missed > e->blocks / 4)
        return g_string_free(g_string_append(text, "none fits"), false);
    for (enum scale_rule rule = 0; rule < SCALE_RULES; rule++)
        if (e->rules >> rule & 1 && e->of[rule].missed == missed)
            g_string_append_printf(text, "%s%s", text->len ? " or " : "", scale_rule_names[rule]);
    if (missed)
        g_string_append_printf(text, ", but for %s of %s blocks", COUNT_TEXT(missed), COUNT_TEXT(e->blocks));
    if (e->required && e->of[e->required].missed > missed)
        g_string_append_printf(text, ", where the contract says %s", scale_rule_names[e->required]);
    return g_string_free(text, false);
}

char *walked_text(const struct row *row) {
    static const char *const texts[FACTORINGS] = {
        [FACTORING_BY_SCALE] =
            "every largest magnitude, and every element under every scale that can hold it",
        [FACTORING_BY_MAXIMUM] = "every element beside every largest magnitude",
        [FACTORING_THRESHOLDS] =
            "every threshold of every rule, and every tie under every scale, with their neighbours",
        [FACTORING_CODES] = "every code under every scale, in every position"};
    const struct block_format *b = check_block(&row->check);
    if (!b || !row_is_factored(row))
        return g_strdup("");
    if (row->outcome.factoring == FACTORING_THRESHOLDS && b->scale.width == 32)
        return g_strdup(
            "every threshold of every rule, and every tie under one f32 scale in 65,536, with their neighbours");
    g_autofree char *tensor =
        !b->has_tensor_scale ? NULL
        : row->check.array.block.tensor_scale != 0
            ? g_strdup_printf(", for the tensor scale %g", row->check.array.block.tensor_scale)
            : g_strdup_printf(", for %d tensor scales", TENSOR_SCALES);
    return g_strconcat(texts[row->outcome.factoring], tensor, NULL);
}
