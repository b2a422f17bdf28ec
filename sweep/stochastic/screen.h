// The screen for stochastic rounding. It classes each result as a neighbour or not, and counts the neighbours
// of each repeated input.
#pragma once
#include "sweep/screen.h"

struct repeated_counts {
    atomic_uint_fast64_t toward, away;
};

// Where an audited sweep's counts go: for each pass, `count` of them, from the repeated input `first` on.
struct count_table {
    struct repeated_counts *counts;
    uint64_t first, count;
};

void stochastic_screen_count_into(struct screen *screen, struct count_table table);
