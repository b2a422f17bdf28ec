#include "devices/cache.h"
#include <stdlib.h>
#include <sys/stat.h>
#include <xxhash.h>

void cache_key_add(GString *material, const char *field, size_t length) {
    g_string_append_printf(material, "%zu:", length);
    g_string_append_len(material, field, (gssize)length);
}

void cache_key_add_words(GString *material, const char *const *words) {
    for (; *words; words++)
        cache_key_add(material, *words, strlen(*words));
    g_string_append_c(material, ';');
}

void cache_key_add_program(GString *material, const char *path) {
    g_autofree char *real = realpath(path, NULL);
    struct stat status;
    if (!real || stat(real, &status))
        return;
    cache_key_add(material, real, strlen(real));
    g_string_append_printf(material, "%jd %jd.%ld;", (intmax_t)status.st_size,
                           (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

static char *entry_path(const GString *material) {
    XXH128_hash_t key = XXH3_128bits(material->str, material->len);
    return g_strdup_printf("%s/conform/%016jx%016jx", g_get_user_cache_dir(), (uintmax_t)key.high64,
                           (uintmax_t)key.low64);
}

// Seeded by the key, so that an entry under another's name is a miss too.
static XXH64_hash_t checksum(const GString *material, const void *image, size_t size) {
    return XXH3_64bits_withSeed(image, size, XXH3_64bits(material->str, material->len));
}

GBytes *cache_find(const GString *material) {
    g_autofree char *path = entry_path(material);
    g_autofree char *entry = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &entry, &size, NULL) || size <= sizeof(XXH64_hash_t))
        return NULL;
    size -= sizeof(XXH64_hash_t);
    XXH64_hash_t sum = checksum(material, entry, size);
    return memcmp(entry + size, &sum, sizeof sum) ? NULL : g_bytes_new_take(g_steal_pointer(&entry), size);
}

void cache_store(const GString *material, GBytes *image) {
    g_autofree char *path = entry_path(material);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GByteArray) entry = g_bytes_unref_to_array(g_bytes_ref(image));
    XXH64_hash_t sum = checksum(material, entry->data, entry->len);
    g_byte_array_append(entry, (const guint8 *)&sum, sizeof sum);
    if (!g_mkdir_with_parents(folder, 0700))
        g_file_set_contents_full(path, (const char *)entry->data, entry->len,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600,
                                 NULL);
}
