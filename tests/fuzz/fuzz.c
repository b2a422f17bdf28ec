// A libFuzzer target for each parser, with the code that uses what it read. FUZZ_TARGET chooses one.
#include "checks/family.h"
#include "checks/terms.h"
#include "cli/options.h"
#include "devices/cpu/object_file.h"
#include "devices/emulated/retarget.h"
#include "devices/includes.h"
#include "devices/opencl/includes.h"
#include "kernels/rows.h"
#include "kernels/source.h"
#include "kernels/suite_file.h"
#include "library/request.h"
#include "operations/formula/arb.h"
#include "operations/formula/enclosure.h"
#include "operations/formula/parse.h"
#include "record/merge.h"
#include "record/waivers.h"
#include "reports/explain.h"
#include "reports/files.h"
#include "reports/history.h"
#include "reports/repro/repro.h"
#include "reports/terminal.h"
#include "streams/marks/marks.h"
#include "streams/tables/batches.h"
#include "sweep/array/arena.h"
#include <elf.h>
#include <getopt.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

static FILE *nowhere;
static int descriptor;
static char path[32]; // of the input, for readers that take a file

static void fuzz_suite(char *text, size_t size) {
    FORMAT_SCOPE;
    g_autoptr(Suite) suite = suite_parse("fuzz.yaml", ".", text, size, NULL);
    for (guint i = 0; suite && i < MIN(suite->subjects->len, 8); i++) {
        const struct subject *subject = &g_array_index(suite->subjects, struct subject, i);
        g_free(source_for_subjects(subject->preamble, &subject, 1, i % 2));
    }
}

static void fuzz_waivers(char *text, size_t size) {
    (void)text, (void)size;
    g_auto(Record) record = {0};
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (!record_read(g_getenv("FUZZ_RUN"), &record, NULL))
        return;
    for (size_t i = 0; i < record.row_count; i++)
        g_ptr_array_add(names, (char *)record.rows[i].subject);
    g_autoptr(Waivers) waivers = waivers_read(path, names, NULL);
    if (waivers)
        waivers_apply(waivers, &record);
}

static void fuzz_record(char *text, size_t size) {
    (void)text, (void)size;
    g_auto(Record) record = {0};
    g_auto(Record) other = {0};
    g_auto(Record) merged = {0};
    if (!record_read(path, &record, NULL) || !record_read(g_getenv("FUZZ_RUN"), &other, NULL))
        return;
    static const char *const names[] = {"results.csv", "failures.csv", "report.html", "junit.xml",
                                        "run.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_free(file_text_of(names[i], &record));
    print_heading(nowhere, &record);
    print_summary(nowhere, &record);
    g_auto(Diff) diff = diff_records(&other, &record);
    print_diff(nowhere, &diff);
    g_autoptr(History) history = history_new();
    history_add(history, &other);
    history_add(history, &record);
    g_free(history_html(history));
    merge_shards((char *const[]){path, NULL}, &merged, NULL);
    for (const struct row *row = record.rows; row < record.rows + record.row_count; row++) {
        g_auto(Repro) repro = {0};
        if (sum_of_causes(row->outcome.failing) && repro_make(&repro, &record, row, 0, NULL))
            g_free(bug_report(&repro));
    }
}

static void fuzz_cases(char *text, size_t size) {
    static const char *const checks[][3] = {{"add", "f16"},
                                            {"lt", "bf16"},
                                            {"fma", "e2m1"},
                                            {"neg", "e4m3"},
                                            {"convert", "f16", "f64"},
                                            {"convert", "i64", "f16"},
                                            {"dot", "f32", "f16"},
                                            {"dot", "f32", "e4m3"}};
    static struct cases cases;
    for (size_t i = 0; size && i < G_N_ELEMENTS(checks); i++) {
        struct check check = {.format = format_find(checks[i][1]),
                              .from = checks[i][2] ? format_find(checks[i][2]) : NULL};
        parse_operation(checks[i][0], &check.op, NULL);
        FILE *in = fmemopen(text, size, "r");
        struct reading reading = {size % 2 ? NOTATION_UNSTATED : size / 2 % (NOTATION_ROUNDED + 1),
                                  .names[COLUMN_RESULT] = size % 7 ? NULL : "sum"};
        g_autofree struct case_reader *reader = case_reader_new(in, "fuzz", &check, &reading);
        struct recorded_dot dot;
        while (check_has_cases(&check) ? case_reader_next_dot(reader, &dot, NULL)
                                       : case_reader_next(reader, &cases, NULL) && cases.count == MOST_CASES)
            continue;
        fclose(in);
    }
}

// The input is a table or an array of whole cases, or of results, or of each operand and the results too.
static void fuzz_tables(char *text, size_t size) {
    (void)text;
    static const char *const checks[][3] = {
        {"neg", "e2m1"}, {"add", "f16"}, {"lt", "bf16"}, {"convert", "i8", "f32"}};
    static struct cases cases;
    char *const *const inputs[] = {NULL, (char *const[]){"gen", NULL}, (char *const[]){path, NULL},
                                   (char *const[]){path, path, NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(checks) * G_N_ELEMENTS(inputs); i++) {
        const char *const *names = checks[i / G_N_ELEMENTS(inputs)];
        struct check check = {operation_find(names[0]), format_find(names[1]),
                              names[2] ? format_find(names[2]) : NULL};
        struct reading reading = {size % 2 ? NOTATION_UNSTATED : size / 2 % (NOTATION_ROUNDED + 1),
                                  .names[COLUMN_RESULT] = size % 7 ? NULL : "2",
                                  .inputs = inputs[i % G_N_ELEMENTS(inputs)]};
        g_autoptr(GError) error = NULL;
        g_autofree char *note = NULL;
        struct stream stream = {fopen(path, "rb"), "fuzz", &check, NULL, &reading, &note};
        struct marks marks = marks_for(stream);
        struct batches *batches = batches_open(stream, check_space(&check, DEPTH_QUICK, 0), &error);
        if (batches && batches_next(batches, &cases, &error) && marks_take(&marks, &cases, &error)) {
            g_autofree struct outcome *outcome = g_new0(struct outcome, 1);
            g_autoptr(GArray) failures = NULL;
            outcome->exact = cases.count;
            marks_judge(&marks, &cases, 0, (struct part){.outcome = outcome, .failures = &failures});
            g_assert(outcome_inputs(outcome) == marks.total);
        }
        g_clear_pointer(&batches, batches_free);
        fclose(stream.in);
    }
}

// A word a line, the program's name first.
static void fuzz_options(char *text, size_t size) {
    (void)size;
    g_auto(GStrv) words = g_strsplit(text, "\n", -1);
    struct options options;
    struct check check;
    if (!*words)
        return;
    // optind 0 would restart getopt, but options_parse reads it first.
    optind = 0;
    (void)getopt(1, words, "-");
    bool parsed = options_parse(&options, (int)g_strv_length(words), words, NULL) &&
                  check_of_options(&options, "fuzz", &check, NULL) && !check_has_cases(&check);
    for (char **value = options.arguments; parsed && value && *value; value++) {
        uint64_t bits = 0;
        bool rounded = false;
        if (parse_value(*value, operand_encoding(&check, 0), &bits, &rounded, NULL))
            explain_input(nowhere, &check, operands_of(bits, bits, bits));
    }
    options_clear(&options);
}

static void fuzz_includes(char *text, size_t size) {
    (void)size;
    g_auto(GStrv) options = g_strsplit(text, " ", 4);
    g_autoptr(GString) material = g_string_new(NULL);
    includes_describe(text, (const char *const *)options, material);
}

// A subject's code, as the two readers that look into it see it.
static void fuzz_code(char *text, size_t size) {
    (void)size;
    use_of_m(text);
    g_free(opencl_include_headers(text, (const char *[]){"cases", NULL}, NULL));
}

static void fuzz_object(char *text, size_t size) {
    g_autoptr(GBytes) file = g_bytes_new(text, size);
    GPtrArray *const lists[] = {object_exports(file), object_imports(file), object_names(file, DT_NEEDED)};
    for (size_t k = 0; k < G_N_ELEMENTS(lists); k++) {
        for (guint i = 0; i < lists[k]->len; i++)
            g_assert(strlen(lists[k]->pdata[i]) < size);
        g_ptr_array_unref(lists[k]);
    }
    object_initialisers(file);
}

static void fuzz_ir(char *text, size_t size) {
    (void)size;
    g_free(retarget(text, NULL));
}

// The first line is the operation, the second its format, and the rest the library's options.
static void fuzz_request(char *text, size_t size) {
    FORMAT_SCOPE;
    g_auto(GStrv) lines = g_strsplit(text, "\n", 3);
    g_auto(Request) request = {0};
    g_autoptr(GError) error = NULL;
    if (g_strv_length(lines) == 3)
        g_assert(request_read(&request, lines[0], lines[1], lines[2], size % 5 ? NULL : "other", &error) ==
                 !error);
}

// The results of one case of top-k, as text or as bytes.
static void fuzz_results(char *text, size_t size) {
    (void)size;
    struct check check = {operation_find("topk"), format_find("f16")};
    g_auto(ArrayCases) cases =
        cases_of_one(array_domain_of(&check, 0), (struct array_case){PATTERN_bits, 1, 3, 2}, false);
    struct array_case array_case = cases_at(&cases, 0);
    struct stream stream = {fopen(path, "rb"), "fuzz", &check, NULL, &(struct reading){0}};
    struct sweep sweep = {&check, array_source_open(stream, &cases, *text == '\x80', NULL), {1}};
    struct arena arena = {0};
    arena_fill(&arena, &check, &array_case, 0);
    g_assert(!sweep.source || sweep.source->call(&sweep, &array_case, &arena, NULL));
    arena_clear(&arena);
    g_clear_pointer(&sweep.source, source_free);
    fclose(stream.in);
}

// The first line is the formula, and the rest its parameters. What parses is enclosed at a few inputs too.
static void fuzz_formula(char *text, size_t size) {
    static const uint16_t codes[] = {0, 1, 0x3f80, 0xbf00, 0x4049, 0xc2c8, 0x7f7f, 0xff80, 0x7fc0};
    g_auto(GStrv) lines = g_strsplit(text, "\n", 2);
    g_autoptr(GError) error = NULL;
    g_autoptr(Formula) formula = *lines ? formula_parse(lines[0], operand_names, lines[1], &error) : NULL;
    g_assert(!*lines || (!formula != !error && arb_open(NULL)));
    for (size_t i = 0; formula && i < 3; i++) {
        struct formula_input input = {0};
        struct enclosure first, second;
        for (size_t k = 0; k < 3; k++)
            input.variables[k] = real_decode(format_find("bf16")->encoding,
                                             codes[(size + 3 * i + k * k) % G_N_ELEMENTS(codes)]);
        formula_enclose(formula, &input, 0, &first);
        formula_enclose(formula, &input, 200, &second);
        // Both hold the true value.
        g_assert(!mpfr_greater_p(first.low, second.high) && !mpfr_greater_p(second.low, first.high));
        g_assert(first.unknown || second.unknown || !mpfr_nan_p(first.low) == !mpfr_nan_p(second.low));
    }
}

static const struct target {
    const char *name;
    void (*run)(char *text, size_t size);
} targets[] = {{"suite", fuzz_suite},     {"waivers", fuzz_waivers},
               {"record", fuzz_record},   {"cases", fuzz_cases},
               {"options", fuzz_options}, {"includes", fuzz_includes},
               {"formula", fuzz_formula}, {"tables", fuzz_tables},
               {"code", fuzz_code},       {"object", fuzz_object},
               {"ir", fuzz_ir},           {"request", fuzz_request},
               {"results", fuzz_results}, {0}},
  *target = targets;

static void set_up(void) {
    while (target->name && g_strcmp0(target->name, g_getenv("FUZZ_TARGET")))
        target++;
    g_assert(target->name);
    // GLib only warns of a broken precondition.
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    nowhere = fopen("/dev/null", "w");
    descriptor = memfd_create("input", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static json_t *mutate_value(json_t *value, GRand *random) {
    size_t size = json_is_array(value) ? json_array_size(value) : json_object_size(value);
    size_t chosen = size ? g_rand_int(random) % size : 0;
    if (size && g_rand_int_range(random, 0, 40)) {
        void *member = json_object_iter(value);
        for (size_t i = 0; member && i < chosen; i++)
            member = json_object_iter_next(value, member);
        if (member)
            json_object_iter_set_new(value, member, mutate_value(json_object_iter_value(member), random));
        else
            json_array_set_new(value, chosen, mutate_value(json_array_get(value, chosen), random));
        return json_incref(value);
    }
    char text[256] = "";
    if (json_is_string(value)) {
        g_strlcpy(text, json_string_value(value), sizeof text);
        text[LLVMFuzzerMutate((uint8_t *)text, strlen(text), sizeof text - 1)] = 0;
        return json_text(text);
    }
    uint64_t extreme = (UINT64_C(1) << g_rand_int_range(random, 0, 64)) - g_rand_int_range(random, 0, 3);
    return json_is_integer(value) ? json_integer((json_int_t)extreme)
           : json_is_real(value)
               ? json_real(ldexp(g_rand_double_range(random, -1, 1), g_rand_int_range(random, -1074, 1023)))
           : json_is_boolean(value) ? json_boolean(json_is_false(value))
                                    : json_null();
}

// Changing a record's bytes would mostly test Jansson, so most changes are to one value. Half are in a
// subject.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    json_auto_t *root =
        target->run == fuzz_record && seed % 9 ? json_loadb((char *)data, size, 0, NULL) : NULL;
    if (!root)
        return LLVMFuzzerMutate(data, size, most);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    json_t *subjects = json_object_get(root, "subjects");
    json_decref(mutate_value(subjects && seed % 2 ? subjects : root, random));
    return MIN(json_dumpb(root, (char *)data, most, JSON_COMPACT), most);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!nowhere)
        set_up();
    g_autofree char *text = memcpy(g_malloc0(size + 1), data, size);
    if (ftruncate(descriptor, 0) || pwrite(descriptor, data, size, 0) != (ssize_t)size)
        abort();
    target->run(text, size);
    return 0;
}
