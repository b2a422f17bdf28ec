#include "reports/files.h"
#include <errno.h>
#include <glib/gstdio.h>

// The record goes last, so that a reader who finds a new one finds its tables too.
const struct run_file run_files[] = {
    {"results.csv", results_csv, "suite,subject,op,format,from,round,coverage,"},
    {"failures.csv", failures_csv, "suite,subject,op,format,from,round,a,"},
    {"report.html", report_html, "<title>conform: "},
    {"junit.xml", junit_xml, "<property name=\"conform\" "},
    {RECORD_FILE, record_json, "\"conform_version\""},
    {NULL}};

bool files_prepare(const char *folder, GError **error) {
    g_autofree char *probe = g_build_filename(folder, ".conform-XXXXXX", NULL);
    int descriptor = g_mkdir_with_parents(folder, 0777) ? -1 : g_mkstemp(probe);
    if (descriptor < 0)
        return fail(error, FAULT_INPUT,
                    "cannot write to --out %s: %s; name a folder that you can write to or create", folder,
                    g_strerror(errno));
    g_close(descriptor, NULL);
    g_remove(probe);
    return true;
}

bool file_write(const char *folder, const char *name, char *text, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    bool written = g_file_set_contents(path, text, -1, error);
    g_free(text);
    return written;
}

static const struct run_file *run_file_named(const char *name) {
    const struct run_file *file = run_files;
    while (file->name && strcmp(name, file->name) != 0)
        file++;
    return file;
}

bool file_is_replaceable(const char *folder, const char *name, GError **error) {
    enum { HEAD = 1 << 16 };
    const char *mark = run_file_named(name)->mark;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf status;
    if (g_stat(path, &status))
        return true;
    if (!S_ISREG(status.st_mode))
        return fail(error, FAULT_INPUT, "cannot write to --out %s: %s is %s; name another", folder, name,
                    S_ISDIR(status.st_mode) ? "a folder" : "not a plain file");
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    return !status.st_size ||
           (file && memmem(g_mapped_file_get_contents(file), MIN(g_mapped_file_get_length(file), HEAD), mark,
                           strlen(mark))) ||
           fail(error, FAULT_INPUT,
                "%s is not a file of conform's, and would be overwritten; name another folder with --out",
                path);
}

char *file_text_of(const char *name, const struct record *record) {
    const struct run_file *file = run_file_named(name);
    return file->name ? file->draw(record) : NULL;
}
