#include "reports/files.h"
#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

// The record goes last, so that a reader who finds a new one finds its tables too.
static const struct {
    const char *name;
    char *(*draw)(const struct record *);
} files[] = {{"results.csv", results_csv},
             {"failures.csv", failures_csv},
             {"report.html", report_html},
             {"junit.xml", junit_xml},
             {"run.json", record_json}};

static const char RECORD[] = "run.json", CHECKPOINT[] = "checkpoint.json";

static bool folder_has(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool folder_has_record(const char *folder) {
    return folder_has(folder, RECORD) || folder_has(folder, CHECKPOINT);
}

static bool read_from(const char *place, bool checkpoint, struct record *record, GError **error) {
    g_autofree char *path =
        !g_file_test(place, G_FILE_TEST_IS_DIR) &&
                (g_str_has_suffix(place, ".json") || g_file_test(place, G_FILE_TEST_EXISTS))
            ? g_strdup(place)
            : g_build_filename(place, checkpoint ? CHECKPOINT : RECORD, NULL);
    return record_read_file(path, record, error);
}

bool record_read(const char *place, struct record *record, GError **error) {
    return read_from(place, folder_has(place, CHECKPOINT), record, error);
}

bool record_read_finished(const char *place, struct record *record, GError **error) {
    return read_from(place, folder_has(place, CHECKPOINT) && !folder_has(place, RECORD), record, error) &&
           (!record->unfinished ||
            fail(error, FAULT_INPUT, "the run in %s is unfinished; finish it with --resume", place));
}

bool checkpoint_write(const char *folder, const struct record *record, GError **error) {
    return file_write(folder, CHECKPOINT, record_json(record), error);
}

char *checkpoint_set_aside(const char *folder) {
    g_autofree char *path = g_build_filename(folder, CHECKPOINT, NULL);
    g_autofree char *aside = g_build_filename(folder, "checkpoint.old.json", NULL);
    return g_rename(path, aside) ? NULL : g_steal_pointer(&aside);
}

bool files_prepare(const char *folder, GError **error) {
    g_autofree char *probe = g_build_filename(folder, ".conform-XXXXXX", NULL);
    int descriptor = g_mkdir_with_parents(folder, 0777) ? -1 : g_mkstemp(probe);
    if (descriptor < 0)
        return fail(error, FAULT_INPUT,
                    "cannot write to --out %s: %s; name a folder that you can write to or create", folder,
                    g_strerror(errno));
    g_close(descriptor, NULL);
    g_remove(probe);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(folder, files[i].name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            return fail(error, FAULT_INPUT, "cannot write to --out %s: %s is a folder; name another", folder,
                        files[i].name);
    }
    return true;
}

bool file_write(const char *folder, const char *name, char *text, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    bool written = g_file_set_contents(path, text, -1, error);
    g_free(text);
    return written;
}

// Nothing is replaced until everything is written, so a full disk leaves an earlier run whole.
static bool write_together(const char *folder, const struct record *record, size_t count, GError **error) {
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func(g_free);
    bool written = true;
    for (size_t i = 0; written && i < count; i++) {
        g_autofree char *text = files[i].draw(record);
        g_ptr_array_add(drafts, g_strdup_printf("%s/.%s.%d", folder, files[i].name, getpid()));
        written = g_file_set_contents_full(drafts->pdata[i], text, -1,
                                           G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0666,
                                           error);
    }
    for (guint i = 0; i < drafts->len; i++) {
        g_autofree char *path = g_build_filename(folder, files[i].name, NULL);
        written = written && (!g_rename(drafts->pdata[i], path) ||
                              fail(error, FAULT_SYSTEM, "cannot write %s: %s", path, g_strerror(errno)));
        g_remove(drafts->pdata[i]);
    }
    return written;
}

bool files_write_reports(const char *folder, const struct record *record, GError **error) {
    return write_together(folder, record, G_N_ELEMENTS(files) - 1, error);
}

bool files_write(const char *folder, const struct record *record, GError **error) {
    g_autofree char *checkpoint = g_build_filename(folder, CHECKPOINT, NULL);
    if (!write_together(folder, record, G_N_ELEMENTS(files), error))
        return false;
    g_remove(checkpoint);
    return true;
}

char *file_text_of(const char *name, const struct record *record) {
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (!strcmp(name, files[i].name))
            return files[i].draw(record);
    return NULL;
}
