// Reads cases from text: a line of hex operands and a result, as TestFloat writes them, or CSV with a header.
#pragma once
#include "checks/check.h"
#include <stdio.h>

enum { MOST_CASES = 1 << 18 };

struct cases {
    uint64_t count;
    struct operands operands[MOST_CASES];
    uint64_t lines[MOST_CASES];
    uint64_t results[MOST_CASES]; // in the result's storage width
};

// `name` is for messages. The caller frees the reader with g_free.
struct case_reader *case_reader_new(FILE *in, const char *name, const struct check *check);

// Fewer than MOST_CASES means that the text has ended. Text with no case at all is an error.
bool case_reader_next(struct case_reader *reader, struct cases *cases, GError **error);

enum { LONGEST_DOT = 128 };

// The arrays hold elements in their own width.
struct recorded_dot {
    uint32_t x[LONGEST_DOT], y[LONGEST_DOT], c, d;
    uint64_t n, line;
};

// Returns false at the end of the text, and on an error.
bool case_reader_next_dot(struct case_reader *reader, struct recorded_dot *dot, GError **error);
