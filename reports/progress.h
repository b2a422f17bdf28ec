// A bar on a terminal; in a log, a line now and then.
#pragma once
#include <stdint.h>
#include <stdio.h>

struct progress {
    FILE *out;
    int64_t began, drawn; // microseconds; `began` waits for the first result, so compiling does not count
};

void progress_draw(struct progress *progress, uint64_t done, uint64_t total, const char *doing);
void progress_clear(const struct progress *progress);
