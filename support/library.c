#include "support/library.h"
#include <dlfcn.h>

// Any other complaint is about a library that is there, or about one that it needs.
bool library_open_if_installed(const char *name, const char *what, void **library, GError **error) {
    *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (*library)
        return true;
    const char *complaint = dlerror();
    g_autofree char *absent = g_strconcat(name, ": cannot open shared object file: No such file", NULL);
    return g_str_has_prefix(complaint, absent) ||
           fail(error, FAULT_SYSTEM, "cannot load %s: %s", what, complaint);
}

bool library_bind(void *library, const char *name, const struct binding *table, void *functions,
                  GError **error) {
    for (; table->symbol; table++) {
        void *function = dlsym(library, table->symbol);
        if (!function)
            return fail(error, FAULT_SYSTEM, "%s has no %s: it is too old or damaged", name, table->symbol);
        memcpy((char *)functions + table->offset, &function, sizeof function);
    }
    return true;
}

char *library_release(void *function) {
    Dl_info library = {0};
    g_autofree char *path = dladdr(function, &library) ? realpath(library.dli_fname, NULL) : NULL;
    const char *suffix = path ? g_strrstr(path, ".so.") : NULL;
    return g_strdup(suffix && strchr(suffix + 4, '.') ? suffix + 4 : "");
}
