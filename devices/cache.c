#include "devices/cache.h"
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>
#include <xxhash.h>

// The least recently used entries go first.
enum { MOST_BYTES = 512 << 20 };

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
    // cp -p keeps all but the change time. That also moves with every new hard link, so it is left out where
    // a package manager replaces files whole.
    bool is_packaged = g_str_has_prefix(real, "/usr/") && !g_str_has_prefix(real, "/usr/local/");
    struct timespec time = is_packaged ? status.st_mtim : status.st_ctim;
    g_string_append_printf(material, "%ju %jd %jd.%ld;", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                           (intmax_t)time.tv_sec, time.tv_nsec);
}

static char *entry_path(const GString *material) {
    XXH128_hash_t key = XXH3_128bits(material->str, material->len);
    return g_strdup_printf("%s/conform/%016jx%016jx", g_get_user_cache_dir(), (uintmax_t)key.high64,
                           (uintmax_t)key.low64);
}

// Entries are code that will run, so a folder that anyone else owns or can write to is no cache.
static bool is_private(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    struct stat status;
    return !g_mkdir_with_parents(folder, 0700) && !stat(folder, &status) && status.st_uid == geteuid() &&
           !(status.st_mode & 022) && (!(status.st_mode & 077) || !chmod(folder, 0700));
}

struct entry {
    char name[48];
    struct stat status;
};

static int newest_first(const void *a, const void *b) {
    time_t x = ((const struct entry *)a)->status.st_mtime, y = ((const struct entry *)b)->status.st_mtime;
    return (x < y) - (x > y);
}

static void trim(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(struct entry));
    int descriptor = open(folder, O_DIRECTORY | O_CLOEXEC);
    struct entry entry;
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (strspn(name, "0123456789abcdef") == 32 &&
            g_strlcpy(entry.name, name, sizeof entry.name) < sizeof entry.name &&
            !fstatat(descriptor, name, &entry.status, AT_SYMLINK_NOFOLLOW))
            g_array_append_val(entries, entry);
    g_array_sort(entries, newest_first);
    off_t bytes = 0;
    for (guint i = 0; i < entries->len; i++) {
        bytes += g_array_index(entries, struct entry, i).status.st_size;
        if (bytes > MOST_BYTES)
            unlinkat(descriptor, g_array_index(entries, struct entry, i).name, 0);
    }
    close(descriptor);
}

// Seeded by the key, so that an entry under another's name is a miss too.
static XXH64_hash_t checksum(const GString *material, const void *image, size_t size) {
    return XXH3_64bits_withSeed(image, size, XXH3_64bits(material->str, material->len));
}

static GBytes *find(const GString *material) {
    g_autofree char *path = entry_path(material);
    g_autofree char *entry = NULL;
    size_t size = 0;
    if (!is_private(path) || !g_file_get_contents(path, &entry, &size, NULL) || size <= sizeof(XXH64_hash_t))
        return NULL;
    g_utime(path, NULL);
    size -= sizeof(XXH64_hash_t);
    XXH64_hash_t sum = checksum(material, entry, size);
    return memcmp(entry + size, &sum, sizeof sum) ? NULL : g_bytes_new_take(g_steal_pointer(&entry), size);
}

static void store(const GString *material, GBytes *image) {
    g_autofree char *path = entry_path(material);
    g_autoptr(GByteArray) entry = g_bytes_unref_to_array(g_bytes_ref(image));
    XXH64_hash_t sum = checksum(material, entry->data, entry->len);
    g_byte_array_append(entry, (const guint8 *)&sum, sizeof sum);
    if (is_private(path) &&
        g_file_set_contents_full(path, (const char *)entry->data, entry->len,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600,
                                 NULL))
        trim(path);
}

GBytes *cache_find_or_build(struct compilation compilation, void *job, GError **error) {
    g_autoptr(GString) material = g_string_new(NULL);
    bool keep = compilation.describe(job, material);
    GBytes *image = keep ? find(material) : NULL;
    if (image)
        return image;
    image = compilation.build(job, keep ? material : NULL, &keep, error);
    // A header edited during the compilation would file the new code under the old key.
    g_autoptr(GString) afterwards = g_string_new(NULL);
    if (image && keep && compilation.describe(job, afterwards) && g_string_equal(material, afterwards))
        store(material, image);
    return image;
}
