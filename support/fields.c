#include "support/fields.h"

bool parse_count(const char *text, const char *what, uint64_t least, uint64_t most, uint64_t *count,
                 GError **error) {
    bool hex = !g_ascii_strncasecmp(text, "0x", 2), power = g_str_has_prefix(text, "2^");
    bool parsed = g_ascii_string_to_unsigned(hex || power ? text + 2 : text, hex ? 16 : 10, 0,
                                             power ? 63 : UINT64_MAX, count, NULL);
    if (parsed && power)
        *count = UINT64_C(1) << *count;
    return (parsed && *count >= least && *count <= most) ||
           fail(error, FAULT_INPUT, "%s takes a whole number from %ju to %ju, not '%s'", what,
                (uintmax_t)least, (uintmax_t)most, text);
}

static bool read_count(const struct field *field, const char *text, void *member, GError **error) {
    return parse_count(text, field->name, 0, field->most, member, error);
}

static char *print_count(const struct field *field, const void *member) {
    (void)field;
    return g_strdup_printf("%ju", (uintmax_t) * (const uint64_t *)member);
}

static bool read_choice(const struct field *field, const char *text, void *member, GError **error) {
    uint32_t *choice = member;
    for (*choice = 0; field->choices[*choice]; ++*choice)
        if (!g_ascii_strcasecmp(text, field->choices[*choice]))
            return true;
    *choice = 0;
    return fail_unknown(error, field->name, text, field->choices);
}

static char *print_choice(const struct field *field, const void *member) {
    return g_strdup(field->choices[*(const uint32_t *)member]);
}

bool parse_flag(const char *text, bool *flag, GError **error) {
    *flag = !g_ascii_strcasecmp(text, "true") || !g_ascii_strcasecmp(text, "yes");
    return *flag || !g_ascii_strcasecmp(text, "false") || !g_ascii_strcasecmp(text, "no") ||
           fail(error, FAULT_INPUT, "expected true or false, not '%s'", text);
}

static bool read_flag(const struct field *field, const char *text, void *member, GError **error) {
    if (parse_flag(text, member, error))
        return true;
    g_prefix_error(error, "%s: ", field->name);
    return false;
}

static char *print_flag(const struct field *field, const void *member) {
    (void)field;
    return g_strdup(*(const bool *)member ? "true" : "false");
}

const struct field_type count_field = {read_count, print_count}, choice_field = {read_choice, print_choice},
                        flag_field = {read_flag, print_flag};

// `given` has what each field was set to before.
static bool set_once(const struct field *field, const char *value, void *whole, GHashTable *given,
                     GError **error) {
    if (!field_parse(field, value, whole, error))
        return false;
    const char *before = g_hash_table_lookup(given, field);
    char *now = field_print(field, whole);
    bool agrees = !before || !strcmp(before, now) ||
                  fail(error, FAULT_INPUT, "%s is given twice, as '%s' and as '%s'; keep one", field->name,
                       before, now);
    g_hash_table_insert(given, (void *)field, now);
    return agrees;
}

static bool parse_setting(const struct field *table, char *setting, void *whole, GHashTable *given,
                          GError **error) {
    char *value = strchr(setting, '=');
    if (!value)
        return fail(error, FAULT_INPUT, "expected name=value, not '%s'", setting);
    *value++ = '\0';
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct field *field = table; field->name; field++) {
        if (!g_ascii_strcasecmp(setting, field->name))
            return set_once(field, value, whole, given, error);
        g_ptr_array_add(names, (char *)field->name);
    }
    g_ptr_array_add(names, NULL);
    return fail_unknown(error, "name", setting, (const char *const *)names->pdata);
}

bool fields_parse(const struct field *table, const char *text, void *whole, GError **error) {
    g_auto(GStrv) settings = g_strsplit_set(text, " \t\r\n,", -1);
    g_autoptr(GHashTable) given = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (char **setting = settings; *setting; setting++)
        if (**setting && !parse_setting(table, *setting, whole, given, error))
            return false;
    return true;
}

char *fields_print(const struct field *table, const void *whole) {
    GString *text = g_string_new(NULL);
    for (const struct field *field = table; field->name; field++) {
        g_autofree char *value = field_print(field, whole);
        if (strcmp(value, "0") != 0 && strcmp(value, "false") != 0)
            g_string_append_printf(text, "%s%s=%s", text->len ? " " : "", field->name, value);
    }
    return g_string_free(text, false);
}

static bool parse_code(const struct field *field, const char *text, void *member, GError **error) {
    (void)field, (void)error;
    *(const char **)member = *text ? g_intern_string(text) : NULL;
    return true;
}

static char *print_code(const struct field *field, const void *member) {
    (void)field;
    const char *code = *(const char *const *)member;
    return g_utf8_make_valid(code ? code : "", -1);
}

const struct field_type code_field = {parse_code, print_code};
