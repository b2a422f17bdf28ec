#include "streams/reading.h"
#include <xxhash.h>

const char *const column_names[] = {"a", "b", "c", "result", "flags", NULL};

// -1 is an error.
static int choose(const char *what, const char *text, const char *const *choices, GError **error) {
    for (int i = 0; choices[i]; i++)
        if (!g_ascii_strcasecmp(text, choices[i]))
            return i;
    fail_unknown(error, what, text, choices);
    return -1;
}

bool reading_set_notation(struct reading *reading, const char *text, GError **error) {
    static const char *const choices[] = {"hex", "binary", "codes", "decimal", "rounded", NULL};
    reading->notation = (enum notation)(choose("--values", text, choices, error) + 1);
    return reading->notation;
}

bool reading_set_tininess(struct reading *reading, const char *text, GError **error) {
    static const char *const choices[] = {"before", "after", NULL};
    reading->tininess = (enum tininess)(choose("--tininess", text, choices, error) + 1);
    return reading->tininess;
}

bool reading_set_names(struct reading *reading, const char *text, GError **error) {
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) sides = g_strsplit(*item, "=", 2);
        if (g_strv_length(sides) != 2 || !*g_strstrip(sides[1]))
            return fail(error, FAULT_INPUT,
                        "--columns takes a list such as a=lhs,b=rhs,result=sum, and not '%s'", text);
        int column = choose("column", g_strstrip(sides[0]), column_names, error);
        if (column < 0)
            return false;
        if (reading->names[column])
            return fail(error, FAULT_INPUT, "--columns names %s twice", column_names[column]);
        for (int k = 0; k < ALL_COLUMNS; k++)
            if (reading->names[k] && !g_ascii_strcasecmp(reading->names[k], sides[1]))
                return fail(error, FAULT_INPUT, "--columns gives '%s' two meanings", sides[1]);
        reading->names[column] = g_intern_string(sides[1]);
    }
    return true;
}

bool reading_has_names(const struct reading *reading) {
    for (int k = 0; k < ALL_COLUMNS; k++)
        if (reading->names[k])
            return true;
    return false;
}

uint64_t reading_digest(const struct reading *r) {
    uint64_t digest = r->notation | r->tininess << 4 | (uint64_t)r->ignores_flags << 8;
    for (int k = 0; k < ALL_COLUMNS; k++)
        if (r->names[k])
            digest =
                XXH3_64bits_withSeed(r->names[k], strlen(r->names[k]), digest * ALL_COLUMNS + (uint64_t)k);
    return digest;
}
