#pragma once
#include "reports/repro/repro.h"

// The part of a scalar reproducer's `data` that one call works on.
struct call_places {
    int first, count, all;
};

// The body of main for a witness of bias. It counts the input's results again, as the run did.
void append_bias_count(GString *text, const struct repro *r, struct call_places places);
