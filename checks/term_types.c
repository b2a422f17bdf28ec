#include "checks/term_types.h"
#include "checks/accuracy/parse.h"
#include "checks/array/unit.h"
#include "checks/check.h"
#include "checks/names.h"
#include <math.h>

static bool read_bound(const struct field *field, const char *text, void *member, GError **error) {
    (void)field;
    return parse_bound(text, member, error);
}

static char *print_bound(const struct field *field, const void *member) {
    (void)field;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup(g_ascii_dtostr(text, sizeof text, *(const double *)member));
}

static bool read_formula_bound(const struct field *field, const char *text, void *member, GError **error) {
    struct check *check = (struct check *)((char *)member - field->offset);
    return parse_bound_or_formula(text, member, &check->contract.formulas[field->most], error);
}

static char *print_formula_bound(const struct field *field, const void *member) {
    const struct check *check = (const struct check *)((const char *)member - field->offset);
    const struct bound_formula *formula = check->contract.formulas[field->most];
    return formula ? g_strdup(formula->text) : print_bound(field, member);
}

static bool read_name(const struct field *field, const char *text, void *member, GError **error) {
    g_autofree char *name = g_strdelimit(g_ascii_strdown(text, -1), "-", '_');
    *(const char **)member = strcmp(name, "usual") ? g_intern_string(name) : NULL;
    return g_regex_match_simple("^[a-z][a-z_]{0,31}\\z", name, G_REGEX_RAW, 0) ||
           fail(error, FAULT_INPUT, "%s is one name, and not '%s'", field->name, text);
}

static char *print_name(const struct field *field, const void *member) {
    (void)field;
    return g_strdup(*(const char *const *)member ? *(const char *const *)member : "usual");
}

static bool read_rounding(const struct field *field, const char *text, void *member, GError **error) {
    (void)field;
    return parse_rounding(text, member, error);
}

static char *print_rounding(const struct field *field, const void *member) {
    (void)field;
    return g_strdup(rounding_names[*(const enum rounding *)member]);
}

static bool read_format(const struct field *field, const char *text, void *member, GError **error) {
    (void)field;
    *(const struct format **)member = NULL;
    return !strcmp(text, "usual") || parse_format(text, member, error);
}

static char *print_format(const struct field *field, const void *member) {
    (void)field;
    const struct format *format = *(const struct format *const *)member;
    return g_strdup(format ? format->name : "usual");
}

static bool read_formats(const struct field *field, const char *text, void *member, GError **error) {
    const struct format **list = member;
    g_auto(GStrv) names = g_strsplit(strcmp(text, "usual") ? text : "", ",", MOST_OPERANDS + 1);
    guint count = g_strv_length(names);
    if (count > MOST_OPERANDS)
        return fail(error, FAULT_INPUT, "%s lists more formats than any operation takes", field->name);
    for (guint i = 0; i < MOST_OPERANDS; i++) {
        list[i] = NULL;
        if (i < count && !parse_format(g_strstrip(names[i]), &list[i], error))
            return false;
    }
    return true;
}

static char *print_formats(const struct field *field, const void *member) {
    (void)field;
    const struct format *const *list = member;
    GString *text = g_string_new(list[0] ? list[0]->name : "usual");
    for (int i = 1; i < MOST_OPERANDS && list[i]; i++)
        g_string_append_printf(text, ",%s", list[i]->name);
    return g_string_free(text, false);
}

static bool read_height(const struct field *field, const char *text, void *member, GError **error) {
    struct height *height = member;
    g_autoptr(GString) packed = g_string_ascii_down(g_string_new(text));
    g_string_replace(packed, " ", "", 0);
    g_auto(GStrv) parts = g_strsplit(packed->str, "+", -1);
    *height = (struct height){0};
    for (char **part = parts; *part; part++) {
        uint64_t number = 1;
        bool linear = !strcmp(*part, "n") || g_str_has_prefix(*part, "n/");
        if (!strcmp(*part, "log2(n)"))
            height->logarithm = true;
        else if ((linear && height->ways) ||
                 (strcmp(*part, "n") != 0 &&
                  !parse_count(*part + 2 * linear, "", 1, UINT32_MAX, &number, NULL)))
            return fail(error, FAULT_INPUT, "%s is a sum such as 'n/16 + 4' or 'log2(n) + 8', not '%s'",
                        field->name, text);
        else
            *(linear ? &height->ways : &height->constant) += number;
    }
    return true;
}

static char *print_height(const struct field *field, const void *member) {
    (void)field;
    const struct height *height = member;
    GString *text = g_string_new(NULL);
    if (height->ways > 1)
        g_string_append_printf(text, " + n/%ju", (uintmax_t)height->ways);
    else if (height->ways || !(height->logarithm || height->constant))
        g_string_append(text, " + n");
    if (height->logarithm)
        g_string_append(text, " + log2(n)");
    if (height->constant)
        g_string_append_printf(text, " + %ju", (uintmax_t)height->constant);
    return g_string_free(g_string_erase(text, 0, 3), false);
}

static bool read_interval(const struct field *field, const char *text, void *member, GError **error) {
    struct interval *interval = member;
    char *middle = NULL, *end = NULL;
    const char *start = text + (*text == '[');
    interval->low = (float)g_ascii_strtod(start, &middle);
    interval->high = (float)g_ascii_strtod(middle + (*middle == ','), &end);
    return (middle != start && *middle == ',' && end > middle + 1 &&
            g_str_equal(end, start > text ? "]" : "") && interval->low < interval->high &&
            isfinite(interval->high - interval->low) && isfinite(interval->high + interval->low)) ||
           fail(error, FAULT_INPUT, "%s is two finite numbers in rising order, such as [0, 1], not '%s'",
                field->name, text);
}

static char *print_interval(const struct field *field, const void *member) {
    (void)field;
    struct interval interval =
        interval_of(&(struct array_terms){.interval = *(const struct interval *)member});
    return g_strdup_printf("%.9g, %.9g", interval.low, interval.high);
}

static bool read_threads(const struct field *field, const char *text, void *member, GError **error) {
    g_auto(GStrv) sizes = g_strsplit(text, ",", -1);
    uint64_t *allowed = member, size = 0;
    *allowed = 0;
    for (char **word = sizes; *word && strcmp(text, "usual") != 0; word++) {
        if (!parse_count(g_strstrip(*word), field->name, 32, MOST_THREADS, &size, error))
            return false;
        if (size % 32)
            return fail(error, FAULT_INPUT, "%s takes multiples of 32, not %s", field->name, *word);
        *allowed |= UINT64_C(1) << (size / 32 - 1);
    }
    return true;
}

static char *print_threads(const struct field *field, const void *member) {
    (void)field;
    GString *text = g_string_new(NULL);
    for (int i = 0; i < MOST_THREADS / 32; i++)
        if (*(const uint64_t *)member >> i & 1)
            g_string_append_printf(text, "%s%d", text->len ? ", " : "", 32 * (i + 1));
    return g_string_free(text->len ? text : g_string_append(text, "usual"), false);
}

static bool read_model(const struct field *field, const char *text, void *member, GError **error) {
    struct unit_model *model = memset(member, 0, sizeof *model);
    if (!strcmp(text, "usual"))
        return true;
    if (!fields_parse(unit_fields, text, model, error))
        return false;
    if (model->nearest && model->odd)
        return fail(error, FAULT_INPUT, "a %s rounds to nearest or to odd, and not both ways", field->name);
    return model->block ||
           fail(error, FAULT_INPUT, "a %s has a block, as in 'block=16 bits=25'", field->name);
}

static char *print_model(const struct field *field, const void *member) {
    (void)field;
    return ((const struct unit_model *)member)->block ? fields_print(unit_fields, member) : g_strdup("usual");
}

const struct field_type bound_field = {read_bound, print_bound},
                        formula_bound_field = {read_formula_bound, print_formula_bound},
                        name_field = {read_name, print_name},
                        rounding_field = {read_rounding, print_rounding},
                        model_field = {read_model, print_model}, format_field = {read_format, print_format},
                        formats_field = {read_formats, print_formats},
                        height_field = {read_height, print_height},
                        interval_field = {read_interval, print_interval},
                        threads_field = {read_threads, print_threads};
