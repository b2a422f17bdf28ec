#include "operations/formula/arb.h"
#include "support/library.h"
#include <dlfcn.h>

struct arb_functions arb;

static const struct binding bindings[] = {
#define X(name) {#name, offsetof(struct arb_functions, name)},
    ARB_FUNCTIONS(X)
#undef X
        {0}};

// Returns the reason for a failure, which lives as long as the process.
static void *open_once(void *unused G_GNUC_UNUSED) {
    GError *error = NULL;
    // The first is in the wheel, and brings the wheel's own Arb.
    void *library = dlopen("libconform_arb.so", RTLD_NOW | RTLD_LOCAL);
    library = library ? library : dlopen(ARB_SONAME, RTLD_NOW | RTLD_LOCAL);
    if (library)
        library_bind(library, ARB_SONAME, bindings, &arb, &error);
    else
        fail(&error, FAULT_SYSTEM, "formulas need the library Arb; on Debian or Ubuntu, install %s (%s)",
             ARB_PACKAGE, dlerror());
    return error;
}

static void free_caches(void *unused G_GNUC_UNUSED) {
    arb.flint_cleanup();
}

bool arb_open(GError **error) {
    static GOnce once = G_ONCE_INIT;
    static GPrivate has_caches = G_PRIVATE_INIT(free_caches);
    const GError *failure = g_once(&once, open_once, NULL);
    if (failure)
        g_propagate_error(error, g_error_copy(failure));
    else if (!g_private_get(&has_caches))
        g_private_set(&has_caches, &arb);
    return !failure;
}
