// The files that a subject opened as it ran: a line for each, with a digest of what it held and its escaped
// path. A list is an interned string, which nobody frees. NULL is the empty list.
#pragma once
#include <stdbool.h>
#include <stdint.h>

const char *reading_of(const char *path, uint64_t digest);

// Stands for whatever could not be watched, and never holds.
const char *reading_of_the_unseen(void);

// Sets `*total` to the union. False, with `*total` unchanged, if the two disagree about a file.
bool readings_add(const char **total, const char *part);

// Whether every file is still as it was.
bool readings_hold(const char *readings, uint64_t (*digest_of_file)(const char *path));
