#include "support/text.h"

const char *count_text(uint64_t count, char text[COUNT_TEXT_SIZE]) {
    char *end = text + COUNT_TEXT_SIZE - 1;
    *end = '\0';
    for (int digits = 0; !digits || count; digits++, count /= 10) {
        if (digits && digits % 3 == 0)
            *--end = ',';
        *--end = (char)('0' + count % 10);
    }
    return end;
}

const char *duration_text(double seconds, char text[COUNT_TEXT_SIZE]) {
    long whole = (long)seconds;
    if (seconds < 1)
        g_snprintf(text, COUNT_TEXT_SIZE, "%.0f ms", seconds * 1e3);
    else if (seconds < 60)
        g_snprintf(text, COUNT_TEXT_SIZE, "%.1f s", seconds);
    else if (seconds < 3600)
        g_snprintf(text, COUNT_TEXT_SIZE, "%ld min %02ld s", whole / 60, whole % 60);
    else
        g_snprintf(text, COUNT_TEXT_SIZE, "%ld h %02ld min", whole / 3600, whole / 60 % 60);
    return text;
}

char *printable(const char *raw, glong widest) {
    g_autofree char *valid = g_utf8_make_valid(raw, -1);
    for (char *c = valid; *c; c++)
        *c = g_ascii_iscntrl(*c) ? ' ' : *c;
    if (g_utf8_strlen(valid, -1) <= widest)
        return g_steal_pointer(&valid);
    g_autofree char *start = g_utf8_substring(valid, 0, widest - 3);
    return g_strconcat(start, "...", NULL);
}

char *date_text(int64_t seconds) {
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(seconds);
    return g_date_time_format_iso8601(date);
}
