#include "checks/terms.h"
#include "checks/array/judge.h"
#include <math.h>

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

static bool is_same_value(const char *one, const char *other) {
    double x = 0, y = 0;
    return !g_ascii_strcasecmp(*one ? one : "true", *other ? other : "true") ||
           (parse_bound(one, &x, NULL) && parse_bound(other, &y, NULL) && x == y && fabs(x) < 0x1p53) ||
           (format_find(one) && format_find(one) == format_find(other));
}

bool terms_agree(char *const *terms, GError **error) {
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    for (char *const *term = terms; *term; term += 2) {
        const char *earlier = g_hash_table_lookup(values, term[0]);
        if (earlier && !is_same_value(earlier, term[1]))
            return fail(error, FAULT_INPUT, "%s is given twice, as '%s' and as '%s'; keep one", term[0],
                        *earlier ? earlier : "true", *term[1] ? term[1] : "true");
        g_hash_table_insert(values, term[0], term[1]);
    }
    return true;
}

// There is a table for each family of array operations, and then one for them all.
static bool goes_with(const struct operation *op, const struct field *const *table) {
    return op->array && (table == array_term_tables + family_of(op->array) || !table[1]);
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
    for (const struct field *const *table = array_term_tables; *table; table++)
        for (const struct field *field = *table; field->name; field++) {
            if (!strcmp(name, field->name))
                return goes_with(check->op, table)
                           ? field_parse(field, *value ? value : "true", &check->array, error)
                           : fail(error, FAULT_INPUT, "'%s' does not go with %s; remove it", name,
                                  check->op->name);
            if (goes_with(check->op, table))
                g_ptr_array_add(known, (char *)field->name);
        }
    g_ptr_array_add(known, NULL);
    return fail_unknown(error, "term", name, (const char *const *)known->pdata);
}

bool check_set_terms(struct check *check, const char *text, GError **error) {
    g_auto(GStrv) terms = split_terms(text);
    if (!terms_agree(terms, error))
        return false;
    for (char **term = terms; *term; term += 2)
        if (!check_set_term(check, term[0], term[1], error))
            return false;
    return true;
}
