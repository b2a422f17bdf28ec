// What a person reads when a run starts and when it ends.
#pragma once
#include "record/diff.h"
#include "reports/words.h"
#include <stdio.h>

// The first line names the device.
void print_device(FILE *out, const struct device_info *device);
void print_heading(FILE *out, const struct record *record);
void print_row(FILE *out, const struct row *row);
void print_summary(FILE *out, const struct record *record);
void print_diff(FILE *out, const struct diff *diff);

// What `print` writes, as text. The caller frees it.
char *printed(void (*print)(FILE *, const void *), const void *what);
