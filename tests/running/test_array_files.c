// gen, verify and explain, on the cases of array operations.
#include "tests/program.h"

TestSuite(array_files, .init = enter_scratch, .fini = leave_scratch);

#define IOTA "--op iota --format u16 --quick --contract 'longest 20' "
#define TOPK "--op topk --format f16 --case 'pattern=rising m=1 n=3 k=2' "

// Answers gen's cases of iota, with 0 in place `wrong`.
static void write_iotas(const char *name, unsigned wrong, bool binary) {
    conform("gen " IOTA);
    expect_status(0);
    g_auto(GStrv) lines = g_strsplit(last.out, "\n", -1);
    g_autoptr(GString) results = g_string_new(NULL);
    for (char **line = lines; **line; line++) {
        cr_assert(g_str_has_prefix(*line, "case m=1 n="), "%s", *line);
        g_string_append_printf(results, binary ? "%.0s" : "%s\nout", *line);
        for (uint64_t i = 0; i < g_ascii_strtoull(*line + strlen("case m=1 n="), NULL, 10); i++) {
            uint16_t value = i == wrong ? 0 : (uint16_t)i;
            if (binary)
                g_string_append_len(results, (const char *)&value, sizeof value);
            else
                g_string_append_printf(results, " %04X", value);
        }
        g_string_append(results, binary ? "" : "\n");
    }
    cr_assert(g_file_set_contents(name, results->str, (gssize)results->len, NULL));
}

Test(array_files, text_bytes_and_a_compiled_subject_get_one_verdict) {
    sweep(IOTA "--expr 'for (size_t i = 0; i < n; i++) out[i] = i == 17 ? 0 : i'");
    json_int_t inputs = number(only_subject(), "inputs"), failing = number(only_subject(), "failing");
    cr_assert_gt(failing, 0);
    for (int binary = 0; binary < 2; binary++) {
        write_iotas("right", 99, binary);
        sweep("verify " IOTA "%s right", binary ? "--binary" : "");
        expect_status(0);
        write_iotas("wrong", 17, binary);
        sweep("verify " IOTA "%s wrong", binary ? "--binary" : "");
        expect_status(1);
        cr_expect_eq(number(only_subject(), "inputs"), inputs);
        cr_expect_eq(number(only_subject(), "failing"), failing);
    }
    spawn(
        "sh -c 'cat wrong | \"$0\" verify --op iota --format u16 --quick --contract longest=20 --binary -' '" PROGRAM
        "'");
    expect_status(1);
}

// The row is rising, so its last two elements are the answer.
Test(array_files, files_as_people_save_them_give_the_clean_result) {
    static const char *const layouts[] = {
        "out %s %s\nindices 2 1\n", "\xef\xbb\xbfOUT,0x%s,0x%s\r\n\r\n# a note\r\nindices;\"2\";1 // so",
        "case m=1\rx 0 0 0\rout\t%s\t%s\rindices 00000002 00000001 # done\r"};
    conform("gen " TOPK);
    g_auto(GStrv) words = g_strsplit_set(last.out, " \n", -1);
    cr_assert_str_eq(words[4], "x");
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autofree char *results = g_strdup_printf(layouts[i], words[7], words[6]);
        put_file("results.txt", results);
        conform("verify " TOPK "results.txt");
        expect_status(0);
    }
}

Test(array_files, what_cannot_be_judged_is_refused) {
    put_file("short.txt", "out 0\nindices 2 1\n");
    put_file("half.txt", "out 0 0\n");
    put_file("long.txt", "out 0 0\nindices 2 1\nout 0 0\n");
    put_file("decimal.txt", "out 1.5 2\n");
    put_file("swapped.txt", "indices 2 1\nout 0 0\n");
    static const char *const cases[][2] = {
        {"verify " TOPK "short.txt", "short.txt:1: the line has 1 values, and its case has 2"},
        {"verify " TOPK "half.txt", "the text ends after 0 of gen's 1 cases"},
        {"verify " TOPK "long.txt", "long.txt:3: there are more results"},
        {"verify " TOPK "decimal.txt", "'1.5' is not 16 bits in hex"},
        {"verify " TOPK "swapped.txt", "starts with 'out'"},
        {"verify " TOPK "--binary half.txt", "too few bytes"},
        {"verify " TOPK "--binary long.txt", "too many bytes"},
        {"gen " TOPK "--csv", "--csv is for operations on single values"},
        {"gen --op dot --format f16", "--binary"},
        {"gen --op add --format f16 --case n=3", "takes no arrays"},
        {"explain --op add --format f16 --case n=3", "goes with an array operation"},
        {"explain " TOPK "2", "places 0 to 1"},
        {"explain --op topk --format f16 1", "--case"}};
    expect_refusals(cases, G_N_ELEMENTS(cases));
}

Test(array_files, explain_shows_a_case_and_what_a_subject_makes_of_it) {
    conform("explain --op sum --format f16 --case 'pattern=ones m=1 n=3' --expr '*out = x[0]'");
    expect_status(1);
    expect_in(last.out, "x, 1 by 3 in f16: 1 1 1\n");
    expect_in(last.out, "want 0x4200");
}
