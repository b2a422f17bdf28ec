// Numbers, times and users' words as people read them. The caller frees what is returned as char *.
#pragma once
#include <glib.h>
#include <stdint.h>

// "4,294,967,296"
enum { COUNT_TEXT_SIZE = 28 };
const char *count_text(uint64_t count, char text[COUNT_TEXT_SIZE]);
#define COUNT_TEXT(count) count_text(count, (char[COUNT_TEXT_SIZE]){0})

// "250 ms", "12.5 s", "3 min 20 s", "2 h 05 min"
const char *duration_text(double seconds, char text[COUNT_TEXT_SIZE]);
#define DURATION_TEXT(seconds) duration_text(seconds, (char[COUNT_TEXT_SIZE]){0})

// "2026-12-26T06:47:23Z"
char *date_text(int64_t seconds);

// One line of valid UTF-8, with nothing that a terminal would act on, and cut to so many characters.
char *printable(const char *raw, glong widest);
