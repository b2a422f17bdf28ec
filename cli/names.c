// conform list KIND: the names that an option takes, for people and for shell completion.
#include "checks/names.h"
#include "cli/commands.h"
#include "kernels/embedded.h"
#include <stdio.h>

int list_names(const char *kind, GError **error) {
    enum { FORMATS, OPS, ROUNDS, SUITES };
    static const char *const kinds[] = {"formats", "ops", "rounds", "suites", NULL};
    if (!strcmp(kind, kinds[FORMATS]))
        for (int blocks = 0; blocks < 2; blocks++)
            for (const struct format *format = blocks ? block_formats : formats; format->name; format++)
                puts(format->name);
    else if (!strcmp(kind, kinds[OPS])) {
        g_autoptr(GPtrArray) names = operation_names();
        for (guint i = 0; i < names->len; i++)
            puts(names->pdata[i]);
    } else if (!strcmp(kind, kinds[ROUNDS]))
        for (int round = 0; rounding_names[round]; round++)
            puts(rounding_names[round]);
    else if (!strcmp(kind, kinds[SUITES])) {
        for (const struct header *suite = embedded_suites; suite->name; suite++)
            if (!strchr(suite->name, '/'))
                puts(suite->name);
    } else
        fail_unknown(error, "list", kind, kinds);
    return EXIT_PASSED;
}
