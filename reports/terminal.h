// What a person reads when a run starts and when it ends.
#pragma once
#include "reports/record.h"
#include <stdio.h>

// The first line names the device.
void print_device(FILE *out, const struct device_info *device);
void print_heading(FILE *out, const struct record *record);
void print_summary(FILE *out, const struct record *record);

// Such as "add bf16" or "convert f32>f16 rz". The caller frees it.
char *check_label(const struct check *check);

// "4,294,967,296"
enum { COUNT_TEXT_SIZE = 28 };
const char *count_text(uint64_t count, char text[COUNT_TEXT_SIZE]);
#define COUNT_TEXT(count) count_text(count, (char[COUNT_TEXT_SIZE]){0})

// "250 ms", "12.5 s", "3 min 20 s", "2 h 05 min"
const char *duration_text(double seconds, char text[COUNT_TEXT_SIZE]);
#define DURATION_TEXT(seconds) duration_text(seconds, (char[COUNT_TEXT_SIZE]){0})
