// The text of Verilog's $readmemh and $readmemb, which has addresses and /* comments */ beside its words.
#pragma once
#include "streams/lines.h"

struct memory {
    uint64_t comment_line;         // on which the open comment began, or 0
    bool has_address, has_comment; // in the last line
    bool late_address;             // it came after a word
    uint64_t address;
    char text[LONGEST_LINE + 1];
};

// The line with blanks for those. It lasts until the next call.
struct span memory_words(struct memory *memory, struct span line, uint64_t number);

// Puts a blank for each _ in that text.
void memory_part_fields(struct memory *memory);

// A comment that never closes may have hidden cases.
bool memory_check_end(const struct memory *memory, struct lines *lines, GError **error);
