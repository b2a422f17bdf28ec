// Keeps track of which inputs a file has, in constant memory.
#pragma once
#include "record/record.h"

void given_begin(struct given *given);

// Sorts the list and drops its repeats, or drops the list if it is still too long.
void given_settle(struct given *given);

static inline void given_add(struct given *given, uint64_t key) {
    given->digest += scrambled(key);
    if (given->inputs && g_array_append_val(given->inputs, key)->len == 2 * MOST_LISTED)
        given_settle(given);
}
