#include "streams/tables/batches.h"
#include "streams/tables/npy.h"
#include "streams/tables/table.h"
#include <errno.h>
#include <unistd.h>

struct batches {
    struct stream stream;
    struct domain domain;
    struct case_reader *reader;       // of text that has whole cases; otherwise there are tables
    GPtrArray *tables, *files, *maps; // the results' table is the last
    uint64_t rows, kept;
};

struct gen_table {
    struct table table;
    struct space space;
    uint64_t row;
};

static bool is_gen(const char *path) {
    return !strcmp(path, "gen");
}

static bool next_of_gen(struct table *table, struct table_row *row, GError **error) {
    (void)error;
    struct gen_table *t = (struct gen_table *)table;
    if (t->row == t->space.count)
        return false;
    struct operands x = space_operands(&t->space, t->row);
    *row = (struct table_row){{x.a, x.b, x.c}, .address = t->row++};
    return true;
}

static void add_gen(struct batches *b, struct space space) {
    struct gen_table t = {{next_of_gen, {"gen, with this --quick and --seed,"}}, space};
    g_ptr_array_add(b->tables, g_memdup2(&t, sizeof t));
}

static bool is_npy(FILE *in) {
    char start[sizeof NPY_MAGIC] = "";
    return pread(fileno(in), start, sizeof start - 1, 0) > 0 && !strcmp(start, NPY_MAGIC);
}

static bool map_array(struct batches *b, FILE *in, const char *name, struct npy *array, GError **error) {
    g_autoptr(GError) problem = NULL;
    GMappedFile *map = g_mapped_file_new_from_fd(fileno(in), false, &problem);
    if (!map) {
        fail(error, FAULT_INPUT, "cannot read %s: %s", name, problem->message);
        return false;
    }
    g_ptr_array_add(b->maps, map);
    return npy_parse(array, g_mapped_file_get_contents(map), g_mapped_file_get_length(map), name, error);
}

static bool add_table(struct batches *b, struct table_request request, FILE *in, GError **error) {
    struct npy array;
    struct table *table = !is_npy(in) ? text_table_new(request, in)
                          : map_array(b, in, request.name, &array, error)
                              ? npy_table_new(request, &array, error)
                              : NULL;
    if (table)
        g_ptr_array_add(b->tables, table);
    return table;
}

static bool add_inputs(struct batches *b, struct table_request whole, struct space space, GError **error) {
    char *const *paths = whole.reading->inputs;
    int count = (int)g_strv_length((char **)paths);
    if (count != 1 && count != whole.operands)
        return fail(error, FAULT_INPUT, "give one --inputs with all operands, or one for each of the %d",
                    whole.operands);
    if (count == 1 && is_gen(*paths)) {
        add_gen(b, space);
        return true;
    }
    for (int i = 0; i < count; i++) {
        FILE *in = fopen(paths[i], "rb");
        if (!in)
            return fail(error, FAULT_INPUT, "cannot read %s: %s", paths[i], g_strerror(errno));
        g_ptr_array_add(b->files, in);
        struct table_request request = {paths[i], whole.check, whole.reading, i, whole.operands / count};
        if (!add_table(b, request, in, error))
            return false;
    }
    return true;
}

static bool add_tables(struct batches *b, struct space space, GError **error) {
    struct stream s = b->stream;
    struct table_request whole = {s.name, s.check, s.reading, 0, (int)check_arity(s.check), true},
                         results = {s.name, s.check, s.reading, .has_result = true};
    struct npy array;
    if (s.reading->inputs)
        return add_inputs(b, whole, space, error) && add_table(b, results, s.in, error);
    if (!map_array(b, s.in, s.name, &array, error))
        return false;
    if (array.count != space.count || reading_has_names(s.reading))
        return add_table(b, whole, s.in, error);
    if (npy_table_fits(&whole, &array))
        return fail(
            error, FAULT_INPUT,
            "%s may have whole cases, or a result for each of gen's; give --inputs gen, or number the "
            "columns, as in --columns a=1,result=2",
            s.name);
    add_gen(b, space);
    return add_table(b, results, s.in, error);
}

static void close_file(void *file) {
    fclose(file);
}

struct batches *batches_open(struct stream s, struct space space, GError **error) {
    struct batches opened = {s,
                             check_domain(s.check, 0),
                             NULL,
                             g_ptr_array_new_with_free_func(g_free),
                             g_ptr_array_new_with_free_func(close_file),
                             g_ptr_array_new_with_free_func((GDestroyNotify)g_mapped_file_unref)};
    struct batches *b = g_memdup2(&opened, sizeof opened);
    for (uint32_t k = check_arity(s.check); k < COLUMN_RESULT && !*error; k++)
        if (s.reading->names[k])
            fail(error, FAULT_INPUT, "--columns names %s, and %s has no such operand", column_names[k],
                 s.check->op->name);
    if (!s.reading->inputs && !is_npy(s.in))
        b->reader = case_reader_new(s.in, s.name, s.check, s.reading);
    if (*error || !(b->reader || add_tables(b, space, error)))
        g_clear_pointer(&b, batches_free);
    return b;
}

void batches_free(struct batches *b) {
    g_free(b->reader);
    g_ptr_array_unref(b->tables);
    g_ptr_array_unref(b->files);
    g_ptr_array_unref(b->maps);
    g_free(b);
}

// Rows pair off in order, so the tables must end together, and memories must agree on every address.
static bool next_row(struct batches *b, struct table_row *row, GError **error) {
    const struct table *ended = NULL, *going = NULL;
    *row = (struct table_row){0};
    for (guint i = 0; i < b->tables->len; i++) {
        struct table *t = b->tables->pdata[i];
        uint64_t address = row->address;
        bool found = t->next(t, row, error);
        if (*error)
            return false;
        if (found && going && address != row->address)
            return fail(error, FAULT_INPUT,
                        "%s:%ju: this is at the address @%jx, and its partner in %s is at @%jx",
                        t->request.name, (uintmax_t)row->line, (uintmax_t)row->address, going->request.name,
                        (uintmax_t)address);
        *(found ? &going : &ended) = t;
    }
    if (ended && going)
        return fail(error, FAULT_INPUT, "%s ends after %ju cases, and %s has more", ended->request.name,
                    (uintmax_t)b->rows, going->request.name);
    b->rows += !ended;
    return !ended;
}

bool batches_next(struct batches *b, struct cases *cases, GError **error) {
    if (b->reader)
        return case_reader_next(b->reader, cases, error) &&
               (cases->count == MOST_CASES || case_reader_check_notation(b->reader, error));
    uint32_t bytes = storage_bytes(check_result(b->stream.check));
    struct table_row row;
    for (cases->count = 0; cases->count < MOST_CASES && next_row(b, &row, error);) {
        struct operands x = operands_of(row.bits[0], row.bits[1], row.bits[2]);
        if (b->domain.limited && !domain_holds(&b->domain, x))
            continue;
        cases->operands[cases->count] = x;
        cases->lines[cases->count] = row.line;
        cases->marks[cases->count] = row.mark;
        store_bits(cases->results, bytes, cases->count++, row.bits[COLUMN_RESULT]);
    }
    b->kept += cases->count;
    return !*error && (b->kept || fail(error, FAULT_INPUT, "%s: there are no cases in it%s", b->stream.name,
                                       b->rows ? " that lie in the domain" : ""));
}

uint64_t batches_revision(struct stream stream, bool by_contents) {
    uint64_t revision = stream_revision(stream, by_contents), options = reading_digest(stream.reading);
    for (char *const *path = stream.reading->inputs; revision && path && *path; path++) {
        // Opening a pipe here would take it from its reader.
        stream.in = !is_gen(*path) && g_file_test(*path, G_FILE_TEST_IS_REGULAR) ? fopen(*path, "rb") : NULL;
        uint64_t other = stream.in ? stream_revision(stream, by_contents) : is_gen(*path);
        revision = other ? scrambled(scrambled(revision) + other) | 1 : 0;
        g_clear_pointer(&stream.in, fclose);
    }
    return revision && options ? scrambled(revision ^ scrambled(options)) | 1 : revision;
}
