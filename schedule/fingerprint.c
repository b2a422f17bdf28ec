#include "schedule/fingerprint.h"
#include "checks/names.h"
#include <xxhash.h>

static void append_fields(GString *text, const struct field *table, const void *whole) {
    for (const struct field *field = table; field->name; field++) {
        g_autofree char *value = field_print(field, whole);
        g_string_append_printf(text, "%s=%s;", field->name, value);
    }
}

// These are the tables that terms are read by, so none can be left out.
static void append_terms(GString *text, const struct check *check) {
    struct contract contract = check->contract;
    for (const struct contract_term *term = contract_bounds; term->name; term++)
        g_string_append_printf(text, "%s=%a;", term->name, *contract_bound(&contract, term));
    for (const struct contract_term *term = contract_terms; term->name; term++)
        g_string_append_printf(text, "%s=%d;", term->name, *contract_flag(&contract, term));
    for (const struct field *const *table = array_term_tables; check->op->array && *table; table++)
        append_fields(text, *table, &check->array);
}

uint64_t fingerprint_of_terms(const struct plan *plan, size_t subject, uint64_t inputs) {
    const struct check *c = &plan_subject(plan, subject)->check;
    const struct settings *s = &plan->settings;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s %s %d|%d %d %d|%ju %ju %ju %ju|", c->op->name, c->format->name,
                    check_operand(c)->name, c->contract.round, c->answer, c->packed,
                    plan_subject(plan, subject)->convention, (uintmax_t)inputs, (uintmax_t)s->range.key,
                    (uintmax_t)s->range.offset, (uintmax_t)s->range.count);
    append_terms(text, c);
    append_fields(text, case_fields, &s->only_case);
    return XXH3_64bits(text->str, text->len);
}
