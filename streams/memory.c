#include "streams/memory.h"

// The end of the address that the text starts with, or else its start.
static const char *read_address(struct memory *m, struct span text) {
    const char *c = text.start + 1;
    uint64_t address = 0;
    for (; c < text.end && (g_ascii_isxdigit(*c) || *c == '_'); c++)
        address = *c == '_' ? address : address << 4 | (uint64_t)g_ascii_xdigit_value(*c);
    if (c == text.start + 1 || (c < text.end && !g_ascii_isspace(*c) && *c != '/'))
        return text.start;
    m->has_address = true;
    m->address = address;
    return c;
}

// No value has such a letter, and a title may well name a path with a star in it.
static bool is_prose(char c) {
    return g_ascii_isalpha(c) && !g_ascii_isxdigit(c) && !strchr("xzpin", g_ascii_tolower(c));
}

struct span memory_words(struct memory *m, struct span line, uint64_t number) {
    char *out = m->text;
    bool has_word = false;
    m->has_address = m->late_address = false;
    m->has_comment = m->comment_line;
    while (line.start < line.end) {
        const char *c = line.start, *next = c;
        if (m->comment_line) {
            m->comment_line = span_starts(line, "*/") ? 0 : m->comment_line;
            next += m->comment_line ? 1 : 2;
        } else if (span_starts(line, "/*")) {
            m->comment_line = number;
            m->has_comment = true;
            next += 2;
        } else if (*c == '#' || span_starts(line, "//") || is_prose(*c)) {
            out = mempcpy(out, c, span_length(line));
            break;
        } else if (*c == '@' && (out == m->text || g_ascii_isspace(out[-1]))) {
            next = read_address(m, line);
            m->late_address |= has_word;
        }
        has_word |= next == c && !g_ascii_isspace(*c);
        *out++ = (char)(next > c ? ' ' : *c);
        line.start = MAX(next, c + 1);
    }
    *out = '\0';
    return (struct span){m->text, out};
}

void memory_part_fields(struct memory *m) {
    g_strdelimit(m->text, "_", ' ');
}

bool memory_check_end(const struct memory *m, struct lines *lines, GError **error) {
    if (!m->comment_line)
        return true;
    lines->number = m->comment_line;
    return lines_refuse(lines, error, "the comment that /* opens here is never closed");
}
