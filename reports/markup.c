#include "reports/markup.h"
#include "kernels/embedded.h"

const char *const status_signs[] = {"!", "✗", "≈", "✓", "–"};

void markup(GString *out, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, values);
    va_end(values);
    // XML 1.0 has no way to write most control characters, or U+FFFE and U+FFFF.
    static GRegex *forbidden;
    if (g_once_init_enter(&forbidden))
        g_once_init_leave(&forbidden, g_regex_new("&#x1?[0-9a-f];|[\\x{fffe}\\x{ffff}]", 0, 0, NULL));
    g_autofree char *valid = g_utf8_make_valid(escaped, -1);
    g_autofree char *clean = g_regex_replace_literal(forbidden, valid, -1, 0, "\xef\xbf\xbd", 0, NULL);
    g_string_append(out, clean);
}

GString *page_open(const char *title) {
    GString *page = g_string_new("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                                 "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                                 "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                                 "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n");
    markup(page, "<title>%s</title>\n", title);
    g_string_append_printf(page, "<style>\n%s</style>\n<body>\n", embedded_text(embedded_page, "style.css"));
    return page;
}

char *page_close(GString *page) {
    g_string_append_printf(page, "<script>\n%s%s</script>\n</body>\n</html>\n",
                           embedded_text(embedded_page, "plots.js"),
                           embedded_text(embedded_page, "tables.js"));
    return g_string_free(page, false);
}

void append_status(GString *page, enum status status) {
    g_string_append_printf(page, "<span class=\"status %1$s\">%2$s %1$s</span>", status_names[status],
                           status_signs[status]);
}

void append_filters(GString *page) {
    g_string_append(
        page, "<p class=\"filters\"><input type=\"search\" placeholder=\"Filter\" aria-label=\"Filter\"> "
              "<select aria-label=\"Status\"><option value=\"\">every status</option>");
    for (enum status status = 0; status < STATUS_COUNT; status++)
        g_string_append_printf(page, "<option>%s</option>", status_names[status]);
    g_string_append(page, "</select> <output></output></p>\n");
}
