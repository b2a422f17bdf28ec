#include "support/files.h"
#include <errno.h>
#include <stdio.h>

enum { LARGEST_FILE = 4 << 20 };

char *read_small_file(const char *what, const char *path, size_t *size, GError **error) {
    g_autofree char *text = g_malloc(LARGEST_FILE + 1);
    FILE *file = fopen(path, "rb");
    *size = file ? fread(text, 1, LARGEST_FILE + 1, file) : 0;
    const char *problem = !file || ferror(file)  ? g_strerror(errno)
                          : *size > LARGEST_FILE ? "it is over 4 MiB"
                                                 : NULL;
    if (file)
        fclose(file);
    if (!problem)
        return g_steal_pointer(&text);
    fail(error, FAULT_INPUT, "cannot read %s %s: %s", what, path, problem);
    return NULL;
}
