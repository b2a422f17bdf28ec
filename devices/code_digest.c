#include "devices/code_digest.h"
#include "devices/cpu/object_file.h"
#include <xxhash.h>

// These say where a job was placed, and differ between shards and after a requeue.
static bool is_placement(const char *name) {
    return g_str_has_prefix(name, "SLURM") || g_str_has_suffix(name, "_VISIBLE_DEVICES") ||
           g_strv_contains((const char *const[]){"_", "TMPDIR", "HOSTNAME", "PWD", NULL}, name);
}

static uint64_t add_variable(uint64_t digest, const char *name) {
    const char *value = g_getenv(name);
    return value && !is_placement(name) ? XXH3_64bits_withSeed(value, strlen(value), digest) : digest;
}

// A variable that it reads is among its constant strings.
static uint64_t add_named_variables(uint64_t digest, GBytes *code) {
    g_autoptr(GBytes) constants = object_section(code, ".rodata");
    size_t size = 0;
    const char *text = g_bytes_get_data(constants, &size);
    for (size_t start = 0, end = 0; end < size; end++) {
        if (!text[end] && end > start)
            digest = add_variable(digest + start, text + start);
        if (!g_ascii_isalnum(text[end]) && text[end] != '_')
            start = end + 1;
    }
    return digest;
}

uint64_t digest_of_code(GBytes *code) {
    g_autoptr(GPtrArray) imports = object_imports(code);
    uint64_t digest = XXH3_64bits(g_bytes_get_data(code, NULL), g_bytes_get_size(code));
    bool reads_variables = false;
    for (guint i = 0; i < imports->len; i++) {
        const char *name = imports->pdata[i];
        reads_variables |= strstr(name, "getenv") || g_str_has_suffix(name, "environ");
        if (!strcmp(name, "dlopen"))
            digest = add_variable(digest, "LD_LIBRARY_PATH");
    }
    // The tunables choose among libm's versions of a function.
    digest = is_elf(code) ? add_variable(digest, "GLIBC_TUNABLES") : digest;
    return reads_variables ? add_named_variables(digest, code) : digest;
}

uint64_t digest_of_file(const char *path) {
    g_autoptr(GBytes) file = map_file(path);
    if (file)
        return digest_of_code(file);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    uint64_t digest = folder != NULL;
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        digest += XXH3_64bits(name, strlen(name));
    return digest;
}
