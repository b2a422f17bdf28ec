#include "record/json/runs.h"

char *runs_text(const uint64_t *values, size_t count) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0, end = 0; i < count; i = end) {
        char run[48];
        while (end < count && values[end] == values[i])
            end++;
        g_snprintf(run, sizeof run, end - i > 1 ? "%s%ju*%zu" : "%s%ju", i ? " " : "", (uintmax_t)values[i],
                   end - i);
        g_string_append(text, run);
    }
    return g_string_free(text, false);
}

bool runs_parse(const char *text, uint64_t *values, size_t room, size_t *count, GError **error) {
    size_t filled = 0;
    for (char *end = (char *)text; text && *end;) {
        const char *start = end;
        uint64_t value = g_ascii_strtoull(start, &end, 10),
                 times = *end == '*' ? g_ascii_strtoull(end + 1, &end, 10) : 1;
        if (end == start || times > room - filled)
            return fail(error, FAULT_INPUT, "a list of numbers is malformed");
        while (times--)
            values[filled++] = value;
    }
    if (count)
        *count = filled;
    return true;
}

char *steps_text(const uint64_t *values, size_t count) {
    g_autofree uint64_t *steps = g_new(uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t step = values[i] - (i ? values[i - 1] : 0);
        steps[i] = step << 1 ^ -(step >> 63);
    }
    return runs_text(steps, count);
}

bool steps_parse(const char *text, uint64_t *values, size_t room, size_t *count, GError **error) {
    if (!runs_parse(text, values, room, count, error))
        return false;
    for (size_t i = 0; i < *count; i++)
        values[i] = (i ? values[i - 1] : 0) + (values[i] >> 1 ^ -(values[i] & 1));
    return true;
}
