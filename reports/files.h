// What --out holds. docs/files.md describes each file.
#pragma once
#include "reports/record.h"

char *record_json(const struct record *record);
char *results_csv(const struct record *record);
char *failures_csv(const struct record *record);

// Creates the folder and proves it writable, so that a long run is not lost at its end.
bool files_prepare(const char *folder, GError **error);

// Each file appears whole or not at all.
bool files_write(const char *folder, const struct record *record, GError **error);
