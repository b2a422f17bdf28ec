#include "record/readings.h"
#include <glib.h>
#include <stdlib.h>

enum { DIGEST_DIGITS = 16 };

const char *reading_of(const char *path, uint64_t digest) {
    g_autofree char *escaped = g_strescape(path, NULL);
    g_autofree char *line = g_strdup_printf("%0*jx %s\n", DIGEST_DIGITS, (uintmax_t)digest, escaped);
    return g_intern_string(line);
}

// No file has an empty path, and a missing file's digest is 0.
const char *reading_of_the_unseen(void) {
    return reading_of("", 1);
}

static const char *path_in(const char *line) {
    return line + MIN(strlen(line), DIGEST_DIGITS + 1);
}

static int by_path(const void *a, const void *b) {
    return strcmp(path_in(*(char *const *)a), path_in(*(char *const *)b));
}

bool readings_add(const char **total, const char *part) {
    if (!part || !*part)
        return true;
    g_autofree char *both = g_strconcat(*total ? *total : "", part, NULL);
    both[strlen(both) - 1] = '\0'; // the last newline
    g_auto(GStrv) lines = g_strsplit(both, "\n", -1);
    g_autoptr(GString) joined = g_string_new(NULL);
    qsort(lines, g_strv_length(lines), sizeof *lines, by_path);
    for (char **line = lines; *line; line++)
        if (!line[1] || by_path(line, line + 1))
            g_string_append_printf(joined, "%s\n", *line);
        else if (strcmp(line[0], line[1]) != 0)
            return false;
    *total = g_intern_string(joined->str);
    return true;
}

bool readings_hold(const char *readings, uint64_t (*digest_of_file)(const char *path)) {
    g_auto(GStrv) lines = g_strsplit(readings ? readings : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *path = g_strcompress(path_in(*line));
        if (**line && g_ascii_strtoull(*line, NULL, 16) != digest_of_file(path))
            return false;
    }
    return true;
}
