// A case is plain data, so it holds a list of values as the quark of their text.
#include "enumerators/blocks/blocks.h"

uint32_t given_values(const struct array_case *t, uint32_t values[LONGEST_BLOCK + 1]) {
    uint32_t count = 0;
    memset(values, 0, (LONGEST_BLOCK + 1) * sizeof *values);
    for (char *at = (char *)g_quark_to_string((GQuark)t->values); at && *at; at += *at == ',')
        values[count++] = (uint32_t)g_ascii_strtoull(at, &at, 16);
    return count;
}

uint32_t given_values_of(const uint32_t *values, uint32_t count) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s0x%x", i ? "," : "", values[i]);
    return count ? g_quark_from_string(text->str) : 0;
}

static bool read_values(const struct field *field, const char *text, void *member, GError **error) {
    g_auto(GStrv) words = g_strsplit(text, ",", LONGEST_BLOCK + 2);
    uint32_t values[LONGEST_BLOCK + 1], count = 0;
    for (uint64_t value = 0; words[count]; count++) {
        if (count == G_N_ELEMENTS(values))
            return fail(error, FAULT_INPUT, "%s holds one block, and no block is that long", field->name);
        if (g_ascii_strncasecmp(words[count], "0x", 2) ||
            !parse_count(words[count], "", 0, UINT32_MAX, &value, NULL))
            return fail(error, FAULT_INPUT,
                        "%s is a list of bit patterns such as 0x3f80,0x4000, and '%s' is not one",
                        field->name, words[count]);
        values[count] = (uint32_t)value;
    }
    *(uint64_t *)member = given_values_of(values, count);
    return true;
}

static char *print_values(const struct field *field, const void *member) {
    (void)field;
    GQuark values = (GQuark) * (const uint64_t *)member;
    return g_strdup(values ? g_quark_to_string(values) : "0");
}

static bool read_bits(const struct field *field, const char *text, void *member, GError **error) {
    return count_field.parse(field, text, member, error);
}

static char *print_bits(const struct field *field, const void *member) {
    (void)field;
    return g_strdup_printf("%#jx", (uintmax_t) * (const uint64_t *)member);
}

const struct field_type given_values_field = {read_values, print_values},
                        bits_field = {read_bits, print_bits};
