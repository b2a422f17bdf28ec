// Reads cases from text: a line of operands and a result, as TestFloat writes them, or CSV with a header.
#pragma once
#include "checks/check.h"
#include "streams/reading.h"
#include "streams/value.h"
#include <stdio.h>

enum { MOST_CASES = 1 << 18 };

// A case's mark has TestFloat's flags in its lowest bits.
enum { ALL_FLAGS = 31, MARK_HAS_FLAGS = 32, MARK_UNKNOWN = 64 };

static inline uint8_t mark_of(struct value value, int column) {
    return value.kind == VALUE_UNKNOWN ? MARK_UNKNOWN
           : column == COLUMN_FLAGS    ? (uint8_t)(MARK_HAS_FLAGS | value.bits)
                                       : 0;
}

struct cases {
    uint64_t count;
    struct operands operands[MOST_CASES];
    uint64_t lines[MOST_CASES];
    uint64_t results[MOST_CASES]; // in the result's storage width
    uint8_t marks[MOST_CASES];
};

// `name` is for messages. The caller frees the reader with g_free.
struct case_reader *case_reader_new(FILE *in, const char *name, const struct check *check,
                                    const struct reading *reading);

// Fewer than MOST_CASES means that the text has ended. Text with no case at all is an error.
bool case_reader_next(struct case_reader *reader, struct cases *cases, GError **error);

// At the end: refuses text that was read as hex and may as well have been something else.
bool case_reader_check_notation(const struct case_reader *reader, GError **error);

enum { LONGEST_DOT = 128 };

// The arrays hold elements in their own width.
struct recorded_dot {
    uint32_t x[LONGEST_DOT], y[LONGEST_DOT], c, d;
    uint64_t n, line;
};

// Returns false at the end of the text, and on an error.
bool case_reader_next_dot(struct case_reader *reader, struct recorded_dot *dot, GError **error);
