// Text, a line at a time, in constant memory.
#pragma once
#include "support/error.h"
#include <stdint.h>
#include <stdio.h>

enum { LONGEST_LINE = 4096, LINES_BUFFER = 1 << 18 };

// It lies in a buffer, and has no terminator.
struct span {
    const char *start, *end;
};

struct lines {
    FILE *in;
    const char *name;
    uint64_t number; // of the line at `at`
    bool ended;      // the buffer has all the rest
    char *at, *end;
    char buffer[LINES_BUFFER + 1];
};

void lines_begin(struct lines *lines, FILE *in, const char *name);
bool lines_refill(struct lines *lines, GError **error);

// Leaves a whole line in the buffer, or the rest of the text.
static inline bool lines_fill(struct lines *lines, GError **error) {
    return lines->ended || lines->end - lines->at > LONGEST_LINE + 2 || lines_refill(lines, error);
}

// The line at `at`, without its line end.
bool lines_peek(const struct lines *lines, struct span *line, GError **error);

// That line and those after it, as far as its open quotation runs. False if it never closes.
bool lines_peek_quoted(const struct lines *lines, struct span *line);

// Moves past what was peeked at.
void lines_pass(struct lines *lines, struct span line);

// Fails with the name, the line's number and the message.
bool lines_refuse(const struct lines *lines, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

static inline size_t span_length(struct span span) {
    return (size_t)(span.end - span.start);
}

static inline bool span_has(struct span span, char c) {
    return memchr(span.start, c, span_length(span));
}

static inline bool span_starts(struct span span, const char *prefix) {
    return span_length(span) >= strlen(prefix) && !memcmp(span.start, prefix, strlen(prefix));
}
