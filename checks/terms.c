#include "checks/terms.h"

// A comma before a number belongs to a value, as in "interval 0, 1".
GStrv split_terms(const char *text) {
    g_auto(GStrv) terms = g_regex_split_simple(";|,(?=\\s*[[:alpha:]])", text, G_REGEX_RAW, 0);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **term = terms; *term; term++) {
        size_t length = strcspn(g_strstrip(*term), " \t=:");
        g_autofree char *name = g_strdelimit(g_ascii_strdown(*term, (gssize)length), "-", '_');
        if (**term)
            g_strv_builder_add_many(words, name, *term + length + strspn(*term + length, " \t=:"), NULL);
    }
    return g_strv_builder_end(words);
}

bool check_set_term(struct check *check, const char *name, const char *value, GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    if (!strcmp(name, "round"))
        return parse_rounding(value, &check->contract.round, error);
    if (!strcmp(name, "from"))
        return parse_format(value, &check->from, error);
    g_ptr_array_add(known, "round");
    for (const struct contract_term *term = contract_bounds; term->name;
         g_ptr_array_add(known, (char *)term++->name))
        if (!strcmp(name, term->name))
            return parse_bound(value, contract_bound(&check->contract, term), error);
    for (const struct contract_term *term = contract_terms; term->name;
         g_ptr_array_add(known, (char *)term++->name))
        if (!strcmp(name, term->name))
            return field_parse(&(struct field){name, term->offset, .type = &flag_field},
                               *value ? value : "true", &check->contract, error);
    for (const struct field *const *table = array_term_tables; check->op->array && *table; table++)
        for (const struct field *field = *table; field->name; g_ptr_array_add(known, (char *)field++->name))
            if (!strcmp(name, field->name))
                return field_parse(field, *value ? value : "true", &check->array, error);
    g_ptr_array_add(known, NULL);
    return fail_unknown(error, "term", name, (const char *const *)known->pdata);
}

bool check_set_terms(struct check *check, const char *text, GError **error) {
    g_auto(GStrv) terms = split_terms(text);
    for (char **term = terms; *term; term += 2)
        if (!check_set_term(check, term[0], term[1], error))
            return false;
    return true;
}
