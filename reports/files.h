// What --out holds. docs/files.md describes each file.
#pragma once
#include "record/store.h"

// `mark` is in the first lines of every such file, and tells it from another program's of the same name.
extern const struct run_file {
    const char *name;
    char *(*draw)(const struct record *);
    const char *mark;
} run_files[];

char *report_html(const struct record *record);
char *junit_xml(const struct record *record);
char *results_csv(const struct record *record);
char *failures_csv(const struct record *record);

// Creates the folder and proves it writable.
bool files_prepare(const char *folder, GError **error);

// Whether the folder's file with the name of a run's file is absent, empty or conform's own.
bool file_is_replaceable(const char *folder, const char *name, GError **error);

// The text of one of those files, by its name; NULL if there is none such.
char *file_text_of(const char *name, const struct record *record);

// Takes the text.
bool file_write(const char *folder, const char *name, char *text, GError **error);
