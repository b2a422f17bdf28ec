#include "kernels/embedded.h"

const char *embedded_text(const struct header *files, const char *name) {
    while (files->name && g_ascii_strcasecmp(files->name, name))
        files++;
    return files->text;
}
