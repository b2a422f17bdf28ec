#include "reports/out_folder.h"
#include "reports/files.h"
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

struct out_folder {
    char *path, *lock_path;
    int lock;
    bool owns_checkpoint;
};

static bool is_same_file(const GStatBuf *a, const char *path) {
    GStatBuf b;
    return !g_stat(path, &b) && a->st_dev == b.st_dev && a->st_ino == b.st_ino;
}

// A record lock works over NFS, ends with its process, and is not inherited by workers. Its holder removes
// the file, so whoever locked a removed one tries again.
static bool take_lock(struct out_folder *folder, GError **error) {
    for (;;) {
        struct flock whole = {.l_type = F_WRLCK};
        GStatBuf locked;
        int lock = g_open(folder->lock_path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (lock < 0)
            return fail(error, FAULT_INPUT,
                        "cannot lock %s: %s; remove that file if no run is using its folder",
                        folder->lock_path, g_strerror(errno));
        // Any other error is a file system without locks, which must not stop the run.
        if (fcntl(lock, F_SETLK, &whole) && (errno == EAGAIN || errno == EACCES)) {
            close(lock);
            return fail(error, FAULT_INPUT,
                        "another run is using %s; wait for it, or name another folder with --out",
                        folder->path);
        }
        if (!fstat(lock, &locked) && is_same_file(&locked, folder->lock_path)) {
            folder->lock = lock;
            return true;
        }
        close(lock);
    }
}

static bool has_only_own_files(const char *folder, GError **error) {
    for (const struct run_file *file = run_files; file->name; file++)
        if (!file_is_replaceable(folder, file->name, error))
            return false;
    return true;
}

struct out_folder *out_folder_open(const char *path, bool resuming, GError **error) {
    g_autoptr(OutFolder) folder = g_new(struct out_folder, 1);
    *folder =
        (struct out_folder){g_strdup(path), g_build_filename(path, ".conform.lock", NULL), -1, resuming};
    return files_prepare(path, error) && take_lock(folder, error) && has_only_own_files(path, error)
               ? g_steal_pointer(&folder)
               : NULL;
}

void out_folder_close(struct out_folder *folder) {
    if (folder->lock >= 0) {
        g_remove(folder->lock_path);
        close(folder->lock);
    }
    g_free(folder->path);
    g_free(folder->lock_path);
    g_free(folder);
}

bool out_folder_holds(const char *path, const char *place) {
    g_autofree char *record = g_build_filename(path, RECORD_FILE, NULL);
    g_autofree char *checkpoint = g_build_filename(path, CHECKPOINT_FILE, NULL);
    g_autofree char *inside = g_build_filename(place, RECORD_FILE, NULL);
    GStatBuf given, given_inside;
    return (!g_stat(place, &given) && (is_same_file(&given, path) || is_same_file(&given, record) ||
                                       is_same_file(&given, checkpoint))) ||
           (!g_stat(inside, &given_inside) && is_same_file(&given_inside, record));
}

bool checkpoint_set_aside(struct out_folder *folder, char **aside, GError **error) {
    g_autofree char *path = g_build_filename(folder->path, CHECKPOINT_FILE, NULL);
    if (!folder->owns_checkpoint && g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autofree char *unused = g_build_filename(folder->path, "checkpoint.old.json", NULL);
        for (int number = 2; g_file_test(unused, G_FILE_TEST_EXISTS); number++) {
            g_free(unused);
            unused = g_strdup_printf("%s/checkpoint.old.%d.json", folder->path, number);
        }
        if (g_rename(path, unused))
            return fail(error, FAULT_SYSTEM, "cannot keep the unfinished run as %s: %s", unused,
                        g_strerror(errno));
        if (aside)
            *aside = g_steal_pointer(&unused);
    }
    folder->owns_checkpoint = true;
    return true;
}

bool checkpoint_write(struct out_folder *folder, const struct record *record, GError **error) {
    return checkpoint_set_aside(folder, NULL, error) &&
           file_write(folder->path, CHECKPOINT_FILE, record_json(record), error);
}

// Nothing is replaced until everything is written, so a full disk leaves an earlier run whole. A file of
// someone else's may have appeared while the run was going.
static bool write_together(const char *folder, const struct record *record, bool with_record,
                           GError **error) {
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func(g_free);
    bool written = has_only_own_files(folder, error);
    for (const struct run_file *file = run_files;
         written && file->name && (with_record || file->draw != record_json); file++) {
        g_autofree char *text = file->draw(record);
        g_ptr_array_add(drafts, g_strdup_printf("%s/.%s.%d", folder, file->name, getpid()));
        written = g_file_set_contents_full(drafts->pdata[drafts->len - 1], text, -1,
                                           G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0666,
                                           error);
    }
    for (guint i = 0; i < drafts->len; i++) {
        g_autofree char *path = g_build_filename(folder, run_files[i].name, NULL);
        written = written && (!g_rename(drafts->pdata[i], path) ||
                              fail(error, FAULT_SYSTEM, "cannot write %s: %s", path, g_strerror(errno)));
        g_remove(drafts->pdata[i]);
    }
    return written;
}

bool files_write_reports(struct out_folder *folder, const struct record *record, GError **error) {
    return write_together(folder->path, record, false, error);
}

bool files_write(struct out_folder *folder, const struct record *record, GError **error) {
    g_autofree char *checkpoint = g_build_filename(folder->path, CHECKPOINT_FILE, NULL);
    if (!checkpoint_set_aside(folder, NULL, error) || !write_together(folder->path, record, true, error))
        return false;
    g_remove(checkpoint);
    return true;
}
