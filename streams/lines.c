#include "streams/lines.h"
#include "streams/tables/npy.h"
#include <errno.h>

void lines_begin(struct lines *lines, FILE *in, const char *name) {
    lines->in = in;
    lines->name = name;
    lines->number = 1;
    lines->at = lines->end = lines->buffer;
}

bool lines_refill(struct lines *lines, GError **error) {
    size_t kept = (size_t)(lines->end - lines->at);
    memmove(lines->buffer, lines->at, kept);
    lines->at = lines->buffer;
    lines->end = lines->buffer + kept + fread(lines->buffer + kept, 1, LINES_BUFFER - kept, lines->in);
    lines->ended = lines->end < lines->buffer + LINES_BUFFER;
    *lines->end = '\0';
    return !ferror(lines->in) ||
           fail(error, FAULT_INPUT, "cannot read %s: %s", lines->name, g_strerror(errno));
}

bool lines_peek(const struct lines *lines, struct span *line, GError **error) {
    *line = (struct span){lines->at, lines->at + strcspn(lines->at, "\r\n")};
    if (span_length(*line) > LONGEST_LINE)
        return lines_refuse(lines, error, "the line is over %d bytes long", LONGEST_LINE);
    if (!*line->end && line->end < lines->end && span_starts(*line, NPY_MAGIC))
        return lines_refuse(lines, error,
                            "a .npy array must be a file, and of an operation on single values");
    if (!*line->end && line->end < lines->end && span_starts(*line, "PK\3\4"))
        return lines_refuse(lines, error,
                            "this is a zip archive, as .npz and .xlsx are; save it as .npy or CSV");
    if (!*line->end && line->end < lines->end)
        return lines_refuse(lines, error, "%s",
                            lines->number > 1
                                ? "this line has a NUL byte, so the file is damaged or is not UTF-8 text"
                                : "this is UTF-16 or binary data; save it as UTF-8 text, or give --binary");
    // Files that were joined have a byte-order mark each.
    line->start += span_starts(*line, "\xef\xbb\xbf") ? 3 : 0;
    return true;
}

bool lines_peek_quoted(const struct lines *lines, struct span *line) {
    bool open = false;
    const char *c = line->start;
    for (; *c && c - lines->at <= LONGEST_LINE && (open || (*c != '\r' && *c != '\n')); c++)
        open ^= *c == '"';
    if (open || c - lines->at > LONGEST_LINE || (!*c && c < lines->end))
        return false;
    line->end = c;
    return true;
}

void lines_pass(struct lines *lines, struct span line) {
    for (const char *c = line.start; (c += strcspn(c, "\r\n")) < line.end; c++)
        lines->number += *c == '\n' || c[1] != '\n';
    lines->number++;
    lines->at += line.end - lines->at + (line.end == lines->end ? 0 : 1 + !strncmp(line.end, "\r\n", 2));
}

bool lines_refuse(const struct lines *lines, GError **error, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *problem = g_strdup_vprintf(format, values);
    va_end(values);
    for (char *c = problem; *c; c++)
        *c = g_ascii_isprint(*c) ? *c : '?';
    return fail(error, FAULT_INPUT, "%s:%ju: %s", lines->name, (uintmax_t)lines->number, problem);
}
