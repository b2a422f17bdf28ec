#include "record/store.h"

static bool folder_has(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool folder_has_record(const char *folder) {
    return folder_has(folder, RECORD_FILE) || folder_has(folder, CHECKPOINT_FILE);
}

static bool read_from(const char *place, bool checkpoint, struct record *record, GError **error) {
    g_autofree char *path =
        !g_file_test(place, G_FILE_TEST_IS_DIR) &&
                (g_str_has_suffix(place, ".json") || g_file_test(place, G_FILE_TEST_EXISTS))
            ? g_strdup(place)
            : g_build_filename(place, checkpoint ? CHECKPOINT_FILE : RECORD_FILE, NULL);
    return record_read_file(path, record, error);
}

bool record_read(const char *place, struct record *record, GError **error) {
    return read_from(place, folder_has(place, CHECKPOINT_FILE), record, error);
}

bool record_read_finished(const char *place, struct record *record, GError **error) {
    return read_from(place, folder_has(place, CHECKPOINT_FILE) && !folder_has(place, RECORD_FILE), record,
                     error) &&
           (!record->unfinished ||
            fail(error, FAULT_INPUT, "the run in %s is unfinished; finish it with --resume", place));
}
