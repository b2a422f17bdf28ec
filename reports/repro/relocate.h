#pragma once
#include "record/record.h"

// A project may have been moved or copied since its run. This points the paths in the record's flags and
// preambles at where those files are now, and makes them absolute. `folder` is where the record was found.
void record_relocate(struct record *record, const char *folder);
