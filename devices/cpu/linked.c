#include "devices/cpu/linked.h"
#include "devices/code_digest.h"
#include <dlfcn.h>
#include <glib.h>
#include <link.h>
#include <xxhash.h>

// Closes the handle.
static const struct link_map *take_map(void *handle) {
    struct link_map *map = NULL;
    if (handle) {
        dlinfo(handle, RTLD_DI_LINKMAP, &map);
        dlclose(handle);
    }
    return map;
}

static Lmid_t namespace_of(void *handle) {
    Lmid_t space = LM_ID_BASE;
    if (handle)
        dlinfo(handle, RTLD_DI_LMID, &space);
    return space;
}

static const struct link_map *find_loaded(Lmid_t space, const char *name) {
    return take_map(dlmopen(space, name, RTLD_LAZY | RTLD_NOLOAD));
}

const char *linked_path(void *handle, const char *name) {
    const struct link_map *map = find_loaded(namespace_of(handle), name);
    return map ? map->l_name : NULL;
}

static void add_needed(Lmid_t space, const struct link_map *map, GPtrArray *maps) {
    const char *names = NULL;
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_STRTAB)
            names =
                (const char *)entry->d_un.d_ptr; // NOLINT(performance-no-int-to-ptr): the loader's address
    for (const ElfW(Dyn) *entry = map->l_ld; names && entry->d_tag != DT_NULL; entry++) {
        const struct link_map *needed =
            entry->d_tag == DT_NEEDED ? find_loaded(space, names + entry->d_un.d_val) : NULL;
        if (needed && !g_ptr_array_find(maps, needed, NULL))
            g_ptr_array_add(maps, (void *)needed);
    }
}

// They come between the program and the first library that it needs, as the kernel's own does, with no path.
static void add_preloaded(GPtrArray *maps) {
    const struct link_map *program = take_map(dlopen(NULL, RTLD_LAZY));
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    add_needed(LM_ID_BASE, program, needed);
    for (const struct link_map *map = program->l_next; map && needed->len && map != needed->pdata[0];
         map = map->l_next)
        if (strchr(map->l_name, '/'))
            g_ptr_array_add(maps, (void *)map);
}

const char *linked_paths(void *handle) {
    g_autoptr(GPtrArray) maps = g_ptr_array_new();
    g_autoptr(GString) paths = g_string_new(NULL);
    struct link_map *module = NULL;
    Lmid_t space = namespace_of(handle);
    dlinfo(handle, RTLD_DI_LINKMAP, &module);
    if (space == LM_ID_BASE)
        add_preloaded(maps);
    add_needed(space, module, maps);
    for (guint i = 0; i < maps->len; i++) {
        const struct link_map *map = maps->pdata[i];
        g_string_append_printf(paths, "%s%s", i ? "\n" : "", map->l_name);
        add_needed(space, map, maps);
    }
    return g_intern_string(paths->str);
}

uint64_t linked_digest(void *handle) {
    g_auto(GStrv) paths = g_strsplit(linked_paths(handle), "\n", -1);
    uint64_t total = 0;
    for (char **path = paths; *path; path++) {
        uint64_t digest = digest_of_file(*path);
        // One that cannot be read is never taken for unchanged.
        total = digest ? XXH3_64bits_withSeed(&digest, sizeof digest, total) : total + g_random_int();
    }
    return total;
}
