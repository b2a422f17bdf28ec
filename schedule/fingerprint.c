#include "schedule/fingerprint.h"
#include "checks/format_definition.h"
#include "checks/terms.h"
#include <xxhash.h>

static void append_field(GString *text, const struct field *field, const void *whole) {
    g_autofree char *value = field_print(field, whole);
    g_string_append_printf(text, "%s=%s;", field->name, value);
}

uint64_t fingerprint_of_terms(const struct plan *plan, size_t subject, uint64_t inputs) {
    const struct check *c = &plan_subject(plan, subject)->check;
    const struct settings *s = &plan->settings;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s|%d %d %d|%ju %ju %ju %ju|", c->op->name, c->format->name, c->answer,
                    c->packed, plan_subject(plan, subject)->convention, (uintmax_t)inputs,
                    (uintmax_t)s->range.key, (uintmax_t)s->range.offset, (uintmax_t)s->range.count);
    if (c->op->formula)
        g_string_append_printf(text, "%s|%s|", c->op->text, c->op->params);
    for (const struct contract_term *term = contract_terms; term->field.name; term++)
        if (term_goes_with(term, c->op))
            append_field(text, &term->field, c);
    for (const struct field *field = case_fields; field->name; field++)
        append_field(text, field, &s->only_case);
    g_autofree const struct format **defined = formats_in_scope();
    for (const struct format **format = defined; *format; format++) {
        g_autofree char *definition = format_definition(*format);
        g_string_append_printf(text, "%s(%s)", (*format)->name, definition);
    }
    return XXH3_64bits(text->str, text->len);
}
