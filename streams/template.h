// Programs write every line alike. A line that differs from the last only in its hex digits has the same
// cells, so it needs no parsing.
#pragma once
#include "streams/cells.h"

enum { LONGEST_TEMPLATE = 128, NOT_A_DIGIT = 16 };

struct template {
    uint32_t length, run_count, literal_count; // a length of 0 is no template
    struct {
        uint8_t start, end;
    } runs[LONGEST_TEMPLATE]; // of hex digits
    struct {
        uint8_t place;
        char text;
    } literals[LONGEST_TEMPLATE];
    uint8_t digits[256]; // each character's value
};

// `line` has its line end. One that is too long gives no template.
void template_make(struct template *template, struct span line);

// Which run holds the digits of a cell that is hex, in the line that a template was made from.
uint32_t run_of_cell(const struct cells *cells, int place);

// Gives the value of each run, if the text starts with a line that fits.
static inline bool template_read(const struct template *t, struct span text,
                                 uint64_t values[LONGEST_TEMPLATE]) {
    const uint8_t *line = (const uint8_t *)text.start;
    uint32_t misfit = 0, seen = 0;
    if (!t->length || span_length(text) < t->length)
        return false;
    for (uint32_t i = 0; i < t->literal_count; i++)
        misfit |= line[t->literals[i].place] ^ (uint8_t)t->literals[i].text;
    for (uint32_t i = 0; i < t->run_count; i++) {
        uint64_t value = 0;
        for (const uint8_t *c = line + t->runs[i].start, *end = line + t->runs[i].end; c < end; c++) {
            seen |= t->digits[*c];
            value = value << 4 | t->digits[*c];
        }
        values[i] = value;
    }
    return !misfit && seen < NOT_A_DIGIT;
}
