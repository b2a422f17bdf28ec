// A bar on a terminal; in a log, a line now and then.
#pragma once
#include <stdint.h>
#include <stdio.h>

struct progress_bar {
    FILE *out;
    int64_t began, drawn; // microseconds; `began` waits for the first result, so compiling does not count
};

void progress_bar_draw(struct progress_bar *progress, uint64_t done, uint64_t total, const char *doing);
void progress_bar_clear(const struct progress_bar *progress);
