// A record as a file, and in a run's folder. docs/files.md describes it.
#pragma once
#include "record/record.h"
#include <jansson.h>

enum { RECORD_VERSION = 1 };
#define RECORD_FILE "run.json"
#define CHECKPOINT_FILE "checkpoint.json"

// Arguments and compilers' messages can hold any bytes, and JSON cannot.
json_t *json_text(const char *raw);

// `place` is a record's file, or a run's folder. A folder can hold a finished run and a later one that is
// not: the first of these takes the later, and the second the finished one.
bool record_read(const char *place, struct record *record, GError **error);
bool record_read_finished(const char *place, struct record *record, GError **error);
bool record_read_file(const char *path, struct record *record, GError **error);
bool folder_has_record(const char *folder);

char *record_json(const struct record *record);
