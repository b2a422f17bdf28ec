// The results of an array family's cases. Cases are judged in any order, and again for a diagnosis, so text
// and pipes are first copied to a temporary file, as bytes.
#include "streams/verify.h"
#include "sweep/array/arena.h"
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define SAME_OPTIONS "give verify the --contract, --quick, --full, --seed and --case that gen had"

struct array_source {
    struct source source;
    struct stream stream;
    FILE *copy;       // NULL where the stream itself is read
    uint64_t *starts; // of each case's results, and then their end
};

static uint64_t result_parts(const struct array_cases *cases, uint64_t number, uint32_t result) {
    struct array_case array_case = cases_at(cases, number);
    return dimensions_elements(case_form(&cases->domain, &array_case).results[result]) *
           parts_of(cases->domain.signature.results[result].encoding);
}

static uint64_t *starts_of(const struct array_cases *cases) {
    const struct signature *s = &cases->domain.signature;
    uint64_t *starts = g_new0(uint64_t, cases_with_closing(cases) + 1);
    for (uint64_t i = 0; i < cases_with_closing(cases); i++) {
        starts[i + 1] = starts[i];
        for (uint32_t j = 0; j < s->result_count; j++)
            starts[i + 1] += result_parts(cases, i, j) * element_bytes(part_of(s->results[j].encoding));
    }
    return starts;
}

// A line may be of any length, so text is read a word at a time.
struct words {
    struct stream stream;
    uint64_t line;
    char word[24]; // cut short if need be, and empty at the end of a line
    bool ended;
};

static bool refuse(const struct words *w, GError **error, char *problem) {
    fail(error, FAULT_INPUT, "%s:%ju: %s", w->stream.name, (uintmax_t)w->line, problem);
    g_free(problem);
    return false;
}

static bool is_line_end(int c) {
    return c == '\n' || c == '\r' || c == EOF;
}

static bool is_separator(int c) {
    return c == ' ' || c == '\t' || c == ',' || c == ';' || c == '"';
}

static bool next_word(struct words *w) {
    FILE *in = w->stream.in;
    size_t length = 0;
    int c = getc_unlocked(in);
    while (is_separator(c))
        c = getc_unlocked(in);
    for (; !is_line_end(c) && !is_separator(c) && c != '#'; c = getc_unlocked(in))
        if (length < sizeof w->word - 1)
            w->word[length++] = (char)(c ? c : '?');
    w->word[length] = '\0';
    for (bool comment = c == '#' || g_str_has_prefix(w->word, "//"); comment && !is_line_end(c);)
        c = getc_unlocked(in);
    ungetc(c, in);
    if (g_str_has_prefix(w->word, "//"))
        w->word[0] = '\0';
    return w->word[0];
}

static void next_line(struct words *w) {
    FILE *in = w->stream.in;
    int c = 0;
    while (!is_line_end(c))
        c = getc_unlocked(in);
    if (c == '\r' && (c = getc_unlocked(in)) != '\n')
        ungetc(c, in);
    w->ended = c == EOF;
    w->line += !w->ended;
}

static bool is_written_by_gen(const struct signature *s, const char *name) {
    return !strcmp(name, "case") || !strcmp(name, "old") || signature_operand(s, name) >= 0;
}

// Passes over blank lines, and those of gen's that a program has copied. False at the end of the text.
static bool find_results(struct words *w, const struct signature *s) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    for (; !w->ended; next_line(w)) {
        next_word(w);
        if (g_str_has_prefix(w->word, byte_order_mark))
            memmove(w->word, w->word + 3, sizeof w->word - 3);
        for (char *c = w->word; *c; c++)
            *c = g_ascii_tolower(*c);
        if (w->word[0] && !is_written_by_gen(s, w->word))
            return true;
    }
    return false;
}

static bool copy_values(struct words *w, struct encoding e, uint64_t count, FILE *copy, GError **error) {
    uint64_t found = 0, bits = 0;
    for (; next_word(w); found++) {
        const char *digits = g_ascii_strncasecmp(w->word, "0x", 2) ? w->word : w->word + 2;
        if (strlen(digits) > 16 || !g_ascii_string_to_unsigned(digits, 16, 0, all_bits(e), &bits, NULL)) {
            g_autofree char *shown = g_strescape(w->word, NULL);
            return refuse(w, error, g_strdup_printf("'%s' is not %u bits in hex", shown, e.width));
        }
        fwrite_unlocked(&bits, element_bytes(e), 1, copy);
    }
    return found == count ||
           refuse(w, error,
                  g_strdup_printf("the line has %ju values, and its case has %ju; " SAME_OPTIONS,
                                  (uintmax_t)found, (uintmax_t)count));
}

static bool copy_text(struct stream stream, const struct array_cases *cases, FILE *copy, GError **error) {
    const struct signature *s = &cases->domain.signature;
    struct words w = {stream, .line = 1};
    for (uint64_t i = 0; i < cases_with_closing(cases); i++)
        for (uint32_t j = 0; j < s->result_count; j++, next_line(&w)) {
            const char *name = s->results[j].parameter.name;
            if (!find_results(&w, s))
                return refuse(&w, error,
                              g_strdup_printf("the text ends after %ju of gen's %ju cases; " SAME_OPTIONS,
                                              (uintmax_t)i, (uintmax_t)cases_with_closing(cases)));
            if (strcmp(w.word, name) != 0)
                return refuse(&w, error, g_strdup_printf("expected a line that starts with '%s'", name));
            if (!copy_values(&w, part_of(s->results[j].encoding), result_parts(cases, i, j), copy, error))
                return false;
        }
    return !find_results(&w, s) ||
           refuse(&w, error, g_strdup("there are more results than gen has cases; " SAME_OPTIONS));
}

// One byte too many shows that a pipe is too long.
static void copy_bytes(FILE *in, uint64_t wanted, FILE *copy) {
    char piece[1 << 14];
    size_t size = 0;
    for (uint64_t left = wanted + 1; (size = fread(piece, 1, MIN(sizeof piece, left), in)); left -= size)
        fwrite(piece, 1, size, copy);
}

static int descriptor_of(const struct array_source *f) {
    return fileno(f->copy ? f->copy : f->stream.in);
}

static bool read_case(const struct sweep *sweep, const struct array_case *array_case, struct arena *arena,
                      GError **error) {
    const struct array_source *f = (const struct array_source *)sweep->source;
    uint64_t at = f->starts[array_case->number];
    for (const struct region *r = arena->layout.results; r < arena->layout.results + MOST_RESULTS;
         at += r++->size)
        if (pread(descriptor_of(f), arena->bytes + r->start, r->size, (off_t)at) != (ssize_t)r->size)
            return fail(error, FAULT_INPUT, "cannot read all of %s", f->stream.name);
    return true;
}

static void close_source(struct source *source) {
    struct array_source *f = (struct array_source *)source;
    g_free(f->starts);
    if (f->copy)
        fclose(f->copy);
}

static bool make_copy(struct array_source *f, const struct array_cases *cases, bool binary, GError **error) {
    f->copy = tmpfile();
    if (!f->copy)
        return fail(error, FAULT_SYSTEM, "cannot make a temporary file: %s", g_strerror(errno));
    if (binary)
        copy_bytes(f->stream.in, f->starts[cases_with_closing(cases)], f->copy);
    bool copied = binary || copy_text(f->stream, cases, f->copy, error);
    if (ferror(f->stream.in)) {
        g_clear_error(error);
        return fail(error, FAULT_INPUT, "cannot read %s: %s", f->stream.name, g_strerror(errno));
    }
    return copied && ((!fflush(f->copy) && !ferror(f->copy)) ||
                      fail(error, FAULT_SYSTEM, "cannot write a temporary file: %s", g_strerror(errno)));
}

struct source *array_source_open(struct stream stream, const struct array_cases *cases, bool binary,
                                 GError **error) {
    struct array_source f = {{.call = read_case, .close = close_source}, stream, .starts = starts_of(cases)};
    uint64_t wanted = f.starts[cases_with_closing(cases)];
    struct stat status = {0};
    if (((binary && stream_is_file(stream)) || make_copy(&f, cases, binary, error)) &&
        ((!fstat(descriptor_of(&f), &status) && (uint64_t)status.st_size == wanted) ||
         fail(error, FAULT_INPUT,
              "%s holds too %s bytes: the results of gen's %ju cases take %ju; " SAME_OPTIONS, stream.name,
              (uint64_t)status.st_size < wanted ? "few" : "many", (uintmax_t)cases_with_closing(cases),
              (uintmax_t)wanted)))
        return g_memdup2(&f, sizeof f);
    close_source(&f.source);
    return NULL;
}
