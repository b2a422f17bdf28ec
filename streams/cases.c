#include "streams/cases.h"
#include "enumerators/elements.h"
#include <errno.h>

enum {
    BUFFER = 1 << 18,
    LONGEST_LINE = 4096,
    MOST_FIELDS = 2 * LONGEST_DOT + 3,
    RESULT = 3,
    MOST_TITLE_LINES = 8,
    LONGEST_TEMPLATE = 128
};

struct field_text {
    const char *start;
    int length, digits;
    bool is_hex;
    uint64_t value;
};

// The last case's layout: where its hex digits lay, and what stood between them, line end included.
struct template {
    uint32_t length, span_count, literal_count; // a length of 0 is no template
    struct {
        uint8_t start, end;
    } spans[MOST_FIELDS];
    struct {
        uint8_t place;
        char text;
    } literals[LONGEST_TEMPLATE];
};

struct case_reader {
    FILE *in;
    const char *name;
    const struct check *check;
    uint32_t arity, result_bytes;
    uint64_t most[4]; // of a, b, c and the result
    int column[4];    // and where each is
    int fields;       // in a line; 0 until a header or the first case has set it
    bool has_header, ended, ragged;
    uint64_t line, cases, title_line, titles;
    size_t case_length; // of every case so far, unless ragged
    char *at, *end;
    struct template template;
    uint8_t classes[256];
    char buffer[BUFFER + 1];
};

// A hex digit's class is its value.
enum { BLANK = 16, SEPARATOR, LINE_END, COMMENT, OTHER };

struct case_reader *case_reader_new(FILE *in, const char *name, const struct check *check) {
    struct case_reader *r = g_new0(struct case_reader, 1);
    uint64_t operand = all_bits(check_operand(check)->encoding);
    r->in = in;
    r->name = name;
    r->check = check;
    r->arity = operation_arity(check->op);
    r->result_bytes = storage_bytes(check_result(check));
    r->at = r->end = r->buffer;
    memcpy(r->most, (uint64_t[]){operand, operand, operand, all_bits(check_result(check))}, sizeof r->most);
    memcpy(r->column, (int[]){0, 1, 2, (int)r->arity}, sizeof r->column);
    for (int c = 0; c < 256; c++)
        r->classes[c] = g_ascii_isxdigit(c) ? (uint8_t)g_ascii_xdigit_value((char)c)
                        : c == ' ' || c == '\t' || c == '"' || c == '\'' || c == 0xc2 || c == 0xa0 ? BLANK
                        : c == ',' || c == ';' || c == '|'                                         ? SEPARATOR
                        : c == '\n' || c == '\r'                                                   ? LINE_END
                        : c == '#'                                                                 ? COMMENT
                                                                                                   : OTHER;
    return r;
}

G_GNUC_PRINTF(3, 4) static bool refuse(const struct case_reader *r, GError **error, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *problem = g_strdup_vprintf(format, values);
    va_end(values);
    for (char *c = problem; *c; c++)
        *c = g_ascii_isprint(*c) ? *c : '?';
    return fail(error, FAULT_INPUT, "%s:%ju: %s", r->name, (uintmax_t)MAX(r->line, 1), problem);
}

// Leaves at least one whole line in the buffer, or the rest of the text, with a line end after it.
static bool refill(struct case_reader *r, GError **error) {
    size_t kept = (size_t)(r->end - r->at);
    memmove(r->buffer, r->at, kept);
    r->at = r->buffer;
    r->end = r->buffer + kept + fread(r->buffer + kept, 1, BUFFER - kept, r->in);
    r->ended = r->end < r->buffer + BUFFER;
    *r->end = '\n';
    if (ferror(r->in))
        return fail(error, FAULT_INPUT, "cannot read %s: %s", r->name, g_strerror(errno));
    if (r->line)
        return true;
    r->at += strncmp(r->at, "\xef\xbb\xbf", 3) ? 0 : 3;
    return !memchr(r->at, 0, MIN((size_t)(r->end - r->at), 64)) ||
           refuse(r, error, "this is UTF-16 or binary data; save it as UTF-8 text, or give --binary");
}

// Returns how many fields the line has, not counting empty ones at its end, and leaves `at` on its line end.
static int split_line(struct case_reader *r, struct field_text *fields) {
    const uint8_t *classes = r->classes, *c = (const uint8_t *)r->at;
    int count = 0, filled = 0;
    for (bool open = true;;) {
        uint8_t class = classes[*c];
        if (class == BLANK) {
            c++;
            continue;
        }
        if (class == LINE_END || class == COMMENT || (*c == '/' && c[1] == '/') || count == MOST_FIELDS)
            break;
        if (class == SEPARATOR) {
            if (open)
                fields[count++] = (struct field_text){(const char *)c, .is_hex = false};
            open = true;
            c++;
            continue;
        }
        const uint8_t *start = c, *digits = c += *c == '0' && (c[1] | 32) == 'x' ? 2 : 0;
        uint64_t value = 0;
        for (; (class = classes[*c]) < BLANK; c++)
            value = value << 4 | class;
        bool is_hex = c > digits && c - digits <= 16;
        for (; ((class = classes[*c]) == OTHER && !(*c == '/' && c[1] == '/')) || class < BLANK; c++)
            is_hex = false;
        fields[count++] =
            (struct field_text){(const char *)start, (int)(c - start), (int)(c - digits), is_hex, value};
        filled = count;
        open = false;
    }
    while (classes[*c] != LINE_END)
        c++;
    r->at = (char *)c;
    return filled;
}

static bool is_named(struct field_text field, const char *const *names) {
    for (; *names; names++)
        if ((int)strlen(*names) == field.length &&
            !g_ascii_strncasecmp(field.start, *names, (gsize)field.length))
            return true;
    return false;
}

// A header is a line that names the result's column.
static bool take_header(struct case_reader *r, const struct field_text *fields, int count, GError **error) {
    static const char *const names[4][5] = {{"a"}, {"b"}, {"c"}, {"result", "got", "out", "output"}};
    int column[4] = {-1, -1, -1, -1};
    bool twice = false;
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 4; k++)
            if (is_named(fields[i], names[k])) {
                twice |= column[k] >= 0;
                column[k] = i;
            }
    if (column[RESULT] < 0 || column[0] < 0) {
        r->title_line = r->titles++ ? r->title_line : r->line;
        return true;
    }
    for (uint32_t k = 0; k < r->arity && k < RESULT; k++)
        if (column[k] < 0)
            return refuse(r, error, "the header has no column '%s', and %s takes %u operands", names[k][0],
                          r->check->op->name, r->arity);
    memcpy(r->column, column, sizeof column);
    r->fields = count;
    r->has_header = true;
    r->titles = 0;
    return !twice || refuse(r, error, "the header has two columns for one operand, or for the result");
}

static bool refuse_title(struct case_reader *r, GError **error) {
    r->line = r->title_line;
    return refuse(r, error,
                  "this is neither a case in hex nor a header such as '%.*s,result'; a comment starts with #",
                  2 * (int)r->arity - 1, "a,b,c");
}

static bool check_shape(struct case_reader *r, const struct field_text *fields, int count, GError **error) {
    int needed = (int)r->arity + 1;
    if (r->has_header)
        return count <= r->fields ||
               refuse(r, error, "there are %d columns, and the header has %d", count, r->fields);
    if (r->fields && count != r->fields)
        return refuse(r, error, "there %s %d column%s, and the lines before have %d",
                      count == 1 ? "is" : "are", count, count == 1 ? "" : "s", r->fields);
    if (count < needed || count > needed + 1)
        return refuse(
            r, error,
            "%s needs %u operand%s and a result, then TestFloat's flags or nothing; this line has %d column%s",
            r->check->op->name, r->arity, r->arity == 1 ? "" : "s", count, count == 1 ? "" : "s");
    r->fields = count;
    return count == needed ||
           (fields[needed].is_hex && fields[needed].length <= 4 && fields[needed].value < 32) ||
           refuse(r, error, "the last column, '%.*s', is not TestFloat's flags; is --op %s right?",
                  MIN(fields[needed].length, 40), fields[needed].start, r->check->op->name);
}

static bool refuse_value(const struct case_reader *r, struct field_text field, int k, GError **error) {
    const char *what = (const char *[]){"a", "b", "c", "the result"}[k];
    if (!field.length)
        return refuse(r, error, "%s is missing", what);
    return refuse(r, error,
                  field.is_hex ? "%s, '%.*s', has more bits than its format"
                               : "%s, '%.*s', is not a bit pattern in hex",
                  what, MIN(field.length, 40), field.start);
}

static void add_case(struct case_reader *r, struct cases *cases, struct operands x, uint64_t result) {
    cases->operands[cases->count] = x;
    cases->lines[cases->count] = r->line;
    store_bits(cases->results, r->result_bytes, cases->count++, result);
    r->cases++;
}

static bool take_case(struct case_reader *r, const struct field_text *fields, int count, struct cases *cases,
                      GError **error) {
    uint64_t values[4] = {0};
    if (!check_shape(r, fields, count, error))
        return false;
    for (int k = 0; k < 4; k = k + 1 == (int)r->arity ? RESULT : k + 1) {
        struct field_text field = r->column[k] < count ? fields[r->column[k]] : (struct field_text){0};
        if (!field.is_hex || field.value > r->most[k])
            return refuse_value(r, field, k, error);
        values[k] = field.value;
    }
    add_case(r, cases, operands_of(values[0], values[1], values[2]), values[RESULT]);
    return true;
}

static void make_template(struct case_reader *r, const char *start, const struct field_text *fields,
                          int count) {
    struct template *t = &r->template;
    uint32_t length = (uint32_t)(r->at - start), place = 0;
    t->length = t->literal_count = 0;
    t->span_count = (uint32_t)count;
    if (length > LONGEST_TEMPLATE || r->at[-1] != '\n')
        return;
    for (int i = 0; i <= count; i++) {
        uint32_t end = i < count ? (uint32_t)(fields[i].start + fields[i].length - start) : length;
        uint32_t digits = i < count && fields[i].is_hex ? (uint32_t)fields[i].digits : 0;
        for (; place < end - digits; place++, t->literal_count++) {
            t->literals[t->literal_count].place = (uint8_t)place;
            t->literals[t->literal_count].text = start[place];
        }
        if (i < count) {
            t->spans[i].start = (uint8_t)place;
            t->spans[i].end = (uint8_t)end;
        }
        place = end;
    }
    t->length = length;
}

// Programs write every line alike, and such a line needs no search for its fields. Any other is left unread.
static bool read_like_last(struct case_reader *r, struct cases *cases) {
    const struct template *t = &r->template;
    const uint8_t *line = (const uint8_t *)r->at;
    uint64_t values[MOST_FIELDS], misfit = 0;
    if (!t->length || r->end - r->at < (ptrdiff_t)t->length)
        return false;
    for (uint32_t i = 0; i < t->literal_count; i++)
        misfit |= line[t->literals[i].place] ^ (uint8_t)t->literals[i].text;
    uint32_t seen = 0;
    for (uint32_t i = 0; i < t->span_count; i++) {
        uint64_t value = 0;
        for (const uint8_t *c = line + t->spans[i].start, *end = line + t->spans[i].end; c < end; c++) {
            seen |= r->classes[*c];
            value = value << 4 | r->classes[*c];
        }
        values[i] = value;
    }
    struct operands x = {values[r->column[0]], r->arity > 1 ? values[r->column[1]] : 0,
                         r->arity > 2 ? values[r->column[2]] : 0};
    uint64_t result = values[r->column[RESULT]];
    bool has_flags = !r->has_header && t->span_count > r->arity + 1;
    if (misfit || seen >= BLANK || (x.a | x.b | x.c) > r->most[0] || result > r->most[RESULT] ||
        (has_flags && values[r->arity + 1] >= 32))
        return false;
    r->at += t->length;
    r->line++;
    add_case(r, cases, x, result);
    return true;
}

// Returns how many fields the next line has, or -1 on an error.
static int take_line(struct case_reader *r, struct field_text *fields, GError **error) {
    const char *start = r->at;
    int count = split_line(r, fields);
    size_t length = (size_t)(r->at - start);
    bool unfinished = r->at == r->end;
    r->at += unfinished ? 0 : 1 + (*r->at == '\r' && r->at[1] == '\n' && r->at + 1 < r->end);
    r->line++;
    if (length > LONGEST_LINE)
        return refuse(r, error, "the line is over %d bytes long", LONGEST_LINE) - 1;
    if (count && unfinished && r->cases > 1 && !r->ragged && length < r->case_length)
        return refuse(r, error, "the text ends in the middle of this line") - 1;
    r->ragged |= count && r->cases && length != r->case_length;
    r->case_length = count ? length : r->case_length;
    return count;
}

static bool read_line(struct case_reader *r, struct cases *cases, GError **error) {
    struct field_text fields[MOST_FIELDS];
    const char *start = r->at;
    int count = take_line(r, fields, error);
    if (count <= 0)
        return !count;
    if (!r->fields) {
        bool all_hex = true;
        for (int i = 0; i < count; i++)
            all_hex &= fields[i].is_hex;
        if (!all_hex && r->titles < MOST_TITLE_LINES)
            return take_header(r, fields, count, error);
        if (r->titles)
            return refuse_title(r, error);
    }
    make_template(r, start, fields, count);
    return take_case(r, fields, count, cases, error);
}

bool case_reader_next(struct case_reader *r, struct cases *cases, GError **error) {
    for (cases->count = 0; cases->count < MOST_CASES;) {
        if (!r->ended && r->end - r->at <= LONGEST_LINE + 2 && !refill(r, error))
            return false;
        if (r->at == r->end)
            return r->cases ||
                   (r->titles ? refuse_title(r, error) : refuse(r, error, "there are no cases in it"));
        if (!read_like_last(r, cases) && !read_line(r, cases, error))
            return false;
    }
    return true;
}

static bool take_dot(struct case_reader *r, const struct field_text *fields, int count,
                     struct recorded_dot *dot, GError **error) {
    uint32_t bytes = element_bytes(check_operand(r->check)->encoding);
    if (count % 2 || count < 4 || (r->fields && count != r->fields))
        return refuse(
            r, error,
            "a dot product is k values of a, k of b, c and the result, with one k from 1 to %d; this line has %d columns",
            LONGEST_DOT, count);
    int n = (r->fields = count) / 2 - 1;
    for (int i = 0; i < count; i++) {
        if (!fields[i].is_hex || fields[i].value > r->most[i < 2 * n ? 0 : RESULT])
            return refuse_value(r, fields[i], i < 2 * n ? i / n : i - 2 * n + 2, error);
        if (i < 2 * n)
            store_bits(i < n ? dot->x : dot->y, bytes, (uint64_t)(i % n), fields[i].value);
    }
    dot->c = (uint32_t)fields[count - 2].value;
    dot->d = (uint32_t)fields[count - 1].value;
    dot->n = (uint64_t)n;
    dot->line = r->line;
    r->cases++;
    return true;
}

bool case_reader_next_dot(struct case_reader *r, struct recorded_dot *dot, GError **error) {
    struct field_text fields[MOST_FIELDS];
    int count = 0;
    while (!count) {
        if (!r->ended && r->end - r->at <= LONGEST_LINE + 2 && !refill(r, error))
            return false;
        if (r->at == r->end)
            return !r->cases && refuse(r, error, "there are no cases in it");
        count = take_line(r, fields, error);
    }
    return count > 0 && take_dot(r, fields, count, dot, error);
}
