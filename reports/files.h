// What --out holds. docs/files.md describes each file.
#pragma once
#include "reports/record.h"
#include <jansson.h>

enum { RECORD_VERSION = 1 };

// Arguments and compilers' messages can hold any bytes, and JSON cannot.
json_t *json_text(const char *raw);

// `place` is a record's file, or a run's folder. A folder can hold a finished run and a later one that is
// not: the first of these takes the later, and the second the finished one.
bool record_read(const char *place, struct record *record, GError **error);
bool record_read_finished(const char *place, struct record *record, GError **error);
bool record_read_file(const char *path, struct record *record, GError **error);
bool folder_has_record(const char *folder);

// An unfinished run keeps its record apart, so that it harms no finished one. files_write removes it.
bool checkpoint_write(const char *folder, const struct record *record, GError **error);

// Gives a checkpoint a name that no run writes to. Returns that path, or NULL if there was none.
char *checkpoint_set_aside(const char *folder);

char *record_json(const struct record *record);
char *report_html(const struct record *record);
char *junit_xml(const struct record *record);
char *results_csv(const struct record *record);
char *failures_csv(const struct record *record);

// Creates the folder and proves it writable, so that a long run is not lost at its end.
bool files_prepare(const char *folder, GError **error);

// Each file appears whole or not at all. The reports are all but run.json.
bool files_write_reports(const char *folder, const struct record *record, GError **error);
bool files_write(const char *folder, const struct record *record, GError **error);

// The text of one of those files, by its name; NULL if there is none such.
char *file_text_of(const char *name, const struct record *record);

// Takes the text.
bool file_write(const char *folder, const char *name, char *text, GError **error);
