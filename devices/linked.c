#include "devices/linked.h"
#include <dlfcn.h>
#include <glib.h>
#include <link.h>
#include <stdbool.h>
#include <xxhash.h>

static const struct link_map *map_of(void *handle) {
    struct link_map *map = NULL;
    dlinfo(handle, RTLD_DI_LINKMAP, &map);
    return map;
}

static void add_needed(const struct link_map *map, GPtrArray *maps) {
    const char *names = NULL;
    for (const ElfW(Dyn) *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_STRTAB)
            names =
                (const char *)entry->d_un.d_ptr; // NOLINT(performance-no-int-to-ptr): the loader's address
    for (const ElfW(Dyn) *entry = map->l_ld; names && entry->d_tag != DT_NULL; entry++) {
        void *needed =
            entry->d_tag == DT_NEEDED ? dlopen(names + entry->d_un.d_val, RTLD_LAZY | RTLD_NOLOAD) : NULL;
        if (!needed)
            continue;
        if (!g_ptr_array_find(maps, map_of(needed), NULL))
            g_ptr_array_add(maps, (void *)map_of(needed));
        dlclose(needed);
    }
}

uint64_t linked_digest(void *handle) {
    g_autoptr(GPtrArray) maps = g_ptr_array_new();
    uint64_t digest = 0;
    add_needed(map_of(handle), maps);
    for (guint i = 0; i < maps->len; i++) {
        const struct link_map *map = maps->pdata[i];
        g_autoptr(GMappedFile) file = g_mapped_file_new(map->l_name, false, NULL);
        // One that cannot be read is never taken for unchanged.
        digest = file ? XXH3_64bits_withSeed(g_mapped_file_get_contents(file), g_mapped_file_get_length(file),
                                             digest)
                      : digest + g_random_int();
        add_needed(map, maps);
    }
    return digest;
}
