// Judges results that were made elsewhere, in constant memory. `name` is for messages.
#pragma once
#include "record/record.h"
#include <stdio.h>

struct stream {
    FILE *in;
    const char *name;
    int jobs;
};

// Each sets the row's outcome and coverage, and names the screens in the record.
bool verify_text(struct stream stream, struct record *record, GError **error);

// Little-endian results for the whole space, in its order.
bool verify_binary(struct stream stream, const struct space *space, struct record *record, GError **error);

// Recorded dot products, which also identify the unit that made them.
bool verify_dots(struct stream stream, struct record *record, GError **error);
