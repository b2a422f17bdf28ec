#include "support/shell.h"
#include <glib.h>
#include <stdbool.h>

char *shell_line(char *const *words) {
    GString *line = g_string_new(NULL);
    for (char *const *word = words; *word; word++) {
        bool plain = **word;
        for (const char *c = *word; *c; c++)
            plain &= g_ascii_isalnum(*c) || strchr("-_./=:+,@%", *c);
        g_autofree char *quoted = plain ? g_strdup(*word) : g_shell_quote(*word);
        g_string_append_printf(line, "%s%s", word == words ? "" : " ", quoted);
    }
    return g_string_free(line, false);
}
