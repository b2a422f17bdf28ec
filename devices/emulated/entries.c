#include "devices/emulated/entries.h"

// A block's entry ends with a struct of four 32-bit words. The host packs them into two registers.
static const char block_entry[] =
    "define void %1$s(ptr %%a, ptr %%b, ptr %%c, ptr %%results, i64 %%low, i64 %%high) {\n"
    "  %%low.top = lshr i64 %%low, 32\n"
    "  %%high.top = lshr i64 %%high, 32\n"
    "  %%w0 = trunc i64 %%low to i32\n"
    "  %%w1 = trunc i64 %%low.top to i32\n"
    "  %%w2 = trunc i64 %%high to i32\n"
    "  %%w3 = trunc i64 %%high.top to i32\n"
    "  call void %1$s.device(ptr %%a, ptr %%b, ptr %%c, ptr %%results, i32 %%w0, i32 %%w1, i32 %%w2, i32 %%w3)\n"
    "  ret void\n}\n"
    "define internal void %1$s.device(%2$s)";

// An array's entry takes one large struct. x86 copies it to the stack, and Arm passes its address as the GPU
// does.
#ifdef __x86_64__
#define LARGE_STRUCT "byval"
#else
#define LARGE_STRUCT "byref"
#endif

static bool is_like(const char *pattern, const char *parameters) {
    return g_regex_match_simple(pattern, parameters, G_REGEX_RAW, 0);
}

static gboolean adapt(const GMatchInfo *match, GString *out, void *error) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *parameters = g_match_info_fetch(match, 2);
    if (is_like("^(ptr (?!addrspace)[^%]*%[\\w.]+, ){4}(i32 [^%]*%[\\w.]+(, |$)){4}$", parameters))
        g_string_append_printf(out, block_entry, name, parameters);
    else if (is_like("^ptr [^%]*byref\\(%struct\\.conform_arrays\\)[^%]*%[\\w.]+$", parameters))
        g_string_append_printf(out, "define void %s(ptr addrspace(5) " LARGE_STRUCT "%s)", name,
                               strstr(parameters, "byref") + strlen("byref"));
    else
        return !fail(error, FAULT_SYSTEM,
                     "this clang passes arguments in a way that the emulation does not know: %s(%s)", name,
                     parameters);
    return FALSE;
}

char *with_host_entries(const char *ir, GError **error) {
    g_autoptr(GRegex) entry =
        g_regex_new("^define [^@\\n]*(@conform_(?:subject|long_call)_\\d+)\\((.*%[\\w.]+)\\)",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    GError *problem = NULL;
    g_autofree char *adapted = g_regex_replace_eval(entry, ir, -1, 0, 0, adapt, &problem, NULL);
    if (!problem)
        return g_steal_pointer(&adapted);
    g_propagate_error(error, problem);
    return NULL;
}
