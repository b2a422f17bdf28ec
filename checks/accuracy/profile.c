#include "checks/accuracy/profile.h"
#include "checks/terms.h"
#include "enumerators/intervals.h"
#include "support/header.h"
#include "support/tree.h"

extern const struct header embedded_profiles[];

struct entry {
    const struct node *profile, *table, *row;
};

static void *load(void *unused G_GNUC_UNUSED) {
    GError *error = NULL;
    struct node *root =
        tree_load("profiles.yaml", embedded_profiles->text, strlen(embedded_profiles->text), &error);
    g_assert_no_error(error);
    return root;
}

static const struct node *child(const struct node *node, guint i) {
    return node->children->pdata[i];
}

// The value of the first key that has the name among its words, or NULL.
static const struct node *value_of(const struct node *map, const char *name) {
    for (guint i = 0; map && i < map->children->len; i += 2) {
        g_auto(GStrv) words = g_strsplit(child(map, i)->text, " ", -1);
        if (g_strv_contains((const char *const *)words, name))
            return child(map, i + 1);
    }
    return NULL;
}

static const char *text_of(const struct node *map, const char *name) {
    return value_of(map, name) ? value_of(map, name)->text : "";
}

static bool lists(const struct node *list, const char *name) {
    for (guint i = 0; i < node_count(list); i++)
        if (!strcmp(node_item(list, i)->text, name))
            return true;
    return false;
}

static const struct node *find_profile(const char *name, GError **error) {
    static GOnce once = G_ONCE_INIT;
    const struct node *root = g_once(&once, load, NULL);
    if (value_of(root, name))
        return value_of(root, name);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < root->children->len; i += 2)
        g_ptr_array_add(names, child(root, i)->text);
    g_ptr_array_add(names, NULL);
    fail_unknown(error, "profile", name, (const char *const *)names->pdata);
    return NULL;
}

static void refuse_unlisted(const struct check *check, const struct node *profile, GError **error) {
    const struct node *tables = value_of(profile, "tables");
    g_autoptr(GString) listed = g_string_new(NULL);
    for (guint t = 0; t < node_count(tables); t++) {
        const struct node *table = node_item(tables, t), *rows = value_of(table, "rows");
        for (guint i = 0; lists(value_of(table, "formats"), check->format->name) && i < rows->children->len;
             i += 2)
            g_string_append_printf(listed, " %s", child(rows, i)->text);
    }
    if (!listed->len)
        fail(error, FAULT_INPUT,
             "the profile %s has no table for %s, only for %s; give a bound of your own, such as ulp 1",
             check->profile, check->format->name, text_of(profile, "covers"));
    else
        fail(error, FAULT_INPUT,
             "the profile %s has no bound for %s in %s; give one of your own, such as ulp 1. %s%sIt lists:%s",
             check->profile, check->op->name, check->format->name, text_of(profile, "omits"),
             value_of(profile, "omits") ? " " : "", listed->str);
}

static bool find_entry(const struct check *check, struct entry *entry, GError **error) {
    entry->profile = find_profile(check->profile, error);
    if (!entry->profile)
        return false;
    const struct node *tables = value_of(entry->profile, "tables");
    for (guint t = 0; t < node_count(tables); t++) {
        entry->table = node_item(tables, t);
        entry->row = value_of(value_of(entry->table, "rows"), check->op->name);
        if (entry->row && lists(value_of(entry->table, "formats"), check->format->name))
            return true;
    }
    refuse_unlisted(check, entry->profile, error);
    return false;
}

static bool set_terms(struct check *check, struct entry entry, const char *terms, GError **error) {
    const struct node *constants = value_of(value_of(entry.profile, "let"), check->format->name);
    g_autoptr(GString) text = g_string_new(terms);
    for (guint i = 0; constants && i < constants->children->len; i += 2) {
        g_autofree char *name = g_strconcat("$", child(constants, i)->text, NULL);
        g_string_replace(text, name, child(constants, i + 1)->text, 0);
    }
    return check_set_terms(check, text->str, error);
}

static bool has_any_bound(const struct contract *c) {
    return c->ulp > 0 || c->steps > 0 || c->abs_error > 0 || c->rel_error > 0 || contract_has_formulas(c);
}

// The check with the profile's terms and no others. A row has the last word.
static bool read_entry(struct check *listed, struct entry entry, GError **error) {
    return set_terms(listed, entry, text_of(entry.profile, "terms"), error) &&
           set_terms(listed, entry, entry.row->text, error) &&
           (!has_any_bound(&listed->contract) ||
            (set_terms(listed, entry, text_of(entry.profile, "with_a_bound"), error) &&
             set_terms(listed, entry, entry.row->text, error)));
}

// A user may narrow the profile's domain.
static bool take_domain(struct check *check, const struct check *listed, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < MOST_VALUES; i++) {
        g_autofree char *own = interval_text(check->domain, i);
        g_autofree char *given = interval_text(listed->domain, i);
        if (own || given)
            g_string_append_printf(text, " %c=%s", 'a' + i, own ? own : given);
    }
    if (text->len && !check_set_term(check, "domain", text->str, error))
        return false;
    struct domain taken = check_domain(check, 0), bounded = check_domain(listed, 0);
    return domain_covers(&bounded, &taken) ||
           fail(error, FAULT_INPUT, "the profile %s bounds %s only for %s; keep the domain within that",
                check->profile, check->op->name, listed->domain);
}

static bool take_terms(struct check *check, const struct check *listed, GError **error) {
    const struct check plain = {check->op, check->format};
    for (const struct contract_term *term = contract_terms; term->field.name; term++) {
        if (term->role != TERM_PROMISE || term->field.type == &domain_field)
            continue;
        g_autofree char *usual = field_print(&term->field, &plain);
        g_autofree char *own = field_print(&term->field, check);
        g_autofree char *given = field_print(&term->field, listed);
        bool is_given = strcmp(given, usual) != 0;
        if ((is_given || term->stored == STORED_NUMBER) && strcmp(own, usual) != 0 && strcmp(own, given) != 0)
            return fail(error, FAULT_INPUT, "the profile %s sets the bounds; leave out the profile or '%s'",
                        check->profile, term->field.name);
        if (is_given && !field_parse(&term->field, given, check, error))
            return false;
    }
    return true;
}

bool check_take_profile(struct check *check, GError **error) {
    struct entry entry = {0};
    struct check listed = {check->op, check->format};
    if (!check->profile)
        return true;
    if (!find_entry(check, &entry, error))
        return false;
    if (!check_operands_agree(check) || operand_format(check, 0) != check->format)
        return fail(error, FAULT_INPUT, "the profile %s is about operands in the result's format, %s",
                    check->profile, check->format->name);
    const char *round = rounding_names[check->contract.round];
    if (check->contract.round != ROUND_EVEN && !lists(value_of(entry.table, "also_rounds"), round))
        return fail(error, FAULT_INPUT, "the profile %s has no table for %s with the rounding mode %s",
                    check->profile, check->format->name, round);
    return read_entry(&listed, entry, error) && take_terms(check, &listed, error) &&
           take_domain(check, &listed, error);
}

const char *check_source(const struct check *check, const char *otherwise) {
    struct entry entry = {0};
    if (!check->profile || !find_entry(check, &entry, NULL))
        return otherwise;
    g_autofree char *citation =
        g_strjoin(", ", text_of(entry.profile, "document"), text_of(entry.table, "section"), NULL);
    return g_intern_string(citation);
}
