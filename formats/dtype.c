#include "formats/dtype.h"
#include <glib.h>

// It is among a format's aliases, unless a wider format stores it. One that NumPy lacks is given as its bits.
char *format_dtype(const struct format *format) {
    for (size_t i = 0; i < G_N_ELEMENTS(format->aliases) && format->aliases[i]; i++)
        if (g_regex_match_simple("^(b?float|u?int|b?complex)[0-9]", format->aliases[i], 0, 0))
            return g_strdup(format->aliases[i]);
    return g_strdup_printf("%s%u", format->encoding.padding ? "float" : "uint",
                           (format->encoding.width + 7) / 8 * 8);
}
