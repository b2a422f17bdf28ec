#include "streams/template.h"

// The 0 of 0x is no digit.
static bool is_digit(struct span text, const char *c) {
    return g_ascii_isxdigit(*c) && !(*c == '0' && c + 1 < text.end && (c[1] | 32) == 'x');
}

static bool starts_run(struct span text, const char *c) {
    return is_digit(text, c) && (c == text.start || !is_digit(text, c - 1));
}

void template_make(struct template *t, struct span line) {
    if (!t->digits[0])
        for (int c = 0; c < 256; c++)
            t->digits[c] = g_ascii_isxdigit(c) ? (uint8_t)g_ascii_xdigit_value((char)c) : NOT_A_DIGIT;
    t->run_count = t->literal_count = 0;
    // A line that ends in \r may have its \n still to come.
    t->length =
        span_length(line) <= LONGEST_TEMPLATE && line.end[-1] == '\n' ? (uint32_t)span_length(line) : 0;
    for (uint32_t place = 0; place < t->length; place++) {
        if (starts_run(line, line.start + place))
            t->runs[t->run_count++].start = (uint8_t)place;
        if (is_digit(line, line.start + place)) {
            t->runs[t->run_count - 1].end = (uint8_t)(place + 1);
        } else {
            t->literals[t->literal_count].place = (uint8_t)place;
            t->literals[t->literal_count++].text = line.start[place];
        }
    }
}

// Cells lose only separators, blanks and quotes, so their runs are the line's.
uint32_t run_of_cell(const struct cells *cells, int place) {
    uint32_t runs = 0;
    for (const struct cell *cell = cells->at; cell < cells->at + place; cell++)
        for (const char *c = cell->text.start; c < cell->text.end; c++)
            runs += starts_run(cell->text, c);
    return runs;
}
