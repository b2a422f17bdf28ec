#include "support/error.h"

bool fail(GError **error, enum fault fault, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error,
                      g_error_new_valist(g_quark_from_static_string("conform"), fault, format, arguments));
    va_end(arguments);
    return false;
}

enum fault error_fault(const GError *error) {
    return error->domain == g_quark_from_static_string("conform") ? (enum fault)error->code : FAULT_SYSTEM;
}

// Levenshtein's distance, with a swap of neighbours as one edit, over the first characters of each.
static int edits(const char *a, const char *b) {
    enum { LIMIT = 48 };
    int rows = (int)strnlen(a, LIMIT), columns = (int)strnlen(b, LIMIT), cost[LIMIT + 1][LIMIT + 1] = {{0}};
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            int best = cost[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[rows][columns];
}

// A name that is the first words of a choice, as mxfp8 is of mxfp8_e4m3, is nearer than any slip of one
// letter.
static int distance(const char *name, const char *choice) {
    size_t length = strlen(name);
    return !g_ascii_strncasecmp(name, choice, length) && choice[length] == '_' ? 1 : 2 * edits(name, choice);
}

const char *nearest_choice(const char *name, const char *const *choices) {
    const char *nearest = *choices;
    for (; *choices; choices++)
        if (distance(name, *choices) < distance(name, nearest))
            nearest = *choices;
    return nearest;
}

bool fail_unknown(GError **error, const char *what, const char *name, const char *const *choices) {
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    bool brief = strlen(list) < 200;
    return fail(error, FAULT_INPUT, "unknown %s '%s'; did you mean '%s'?%s%s", what, name,
                nearest_choice(name, choices), brief ? " Choices: " : "", brief ? list : "");
}
