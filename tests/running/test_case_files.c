// Text for verify, as benches, spreadsheets and people write it.
#include "checks/family.h"
#include "checks/names.h"
#include "streams/cases.h"
#include <criterion/criterion.h>

// "a b=result@line" for each case, or the message.
static char *reading_of(const char *op, const char *format, const char *text, size_t size) {
    static struct cases cases;
    static const struct reading reading;
    struct check check = {.format = format_find(format)};
    parse_operation(op, &check.op, NULL);
    check.from = check_has_cases(&check) ? format_find("f16") : NULL;
    FILE *in = fmemopen((void *)text, size, "r");
    g_autofree struct case_reader *reader = case_reader_new(in, "f", &check, &reading);
    g_autoptr(GError) error = NULL;
    GString *read = g_string_new(NULL);
    struct recorded_dot dot;
    while (check_has_cases(&check) && case_reader_next_dot(reader, &dot, &error))
        g_string_append_printf(read, "%ju terms=%x@%ju ", (uintmax_t)dot.n, dot.d, (uintmax_t)dot.line);
    if (!check_has_cases(&check) && case_reader_next(reader, &cases, &error))
        for (uint64_t i = 0; i < cases.count; i++)
            g_string_append_printf(read, "%jx %jx=%x@%ju ", (uintmax_t)cases.operands[i].a,
                                   (uintmax_t)cases.operands[i].b, ((uint16_t *)cases.results)[i],
                                   (uintmax_t)cases.lines[i]);
    fclose(in);
    return g_strchomp(g_string_free(error ? g_string_assign(read, error->message) : read, false));
}

// A message need only start as given.
static void expect_readings(const char *op, const char *format, const char *const files[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autofree char *read = reading_of(op, format, files[i][0], strlen(files[i][0]));
        cr_expect(g_str_has_prefix(files[i][1], "f:") ? g_str_has_prefix(read, files[i][1])
                                                      : !strcmp(read, files[i][1]),
                  "%s\ngave '%s', not '%s'", files[i][0], read, files[i][1]);
    }
}

#define EXPECT_READINGS(op, format, ...)                                                                     \
    static const char *const files[][2] = {__VA_ARGS__};                                                     \
    expect_readings(op, format, files, G_N_ELEMENTS(files))

Test(case_files, free_text_keeps_its_column) {
    EXPECT_READINGS("add", "f16", {"a,label,b,expected,result\n1,case 1,2,3,4\n", "1 2=4@2"},
                    {"a\tb\tnote\tresult\texpected\n1\t2\t\t4\t3\n", "1 2=4@2"},
                    {"a;b;note;result;expected\n1;2;x, y|z;4;3\n", "1 2=4@2"},
                    {"a,b,note,result\n1,2,\"x,\"\"5\"\",6\",4\n", "1 2=4@2"},
                    {"a,b,note,result\r\n1,2,\"x\r\n7,8,9\",4\r\n5,6,,7", "1 2=4@2 5 6=7@4"},
                    {"a,\"long\nname\",b,result\n1,x,2,4\n", "1 2=4@3"},
                    {"a,b,note,result\n1,2,bug #7 at http://x,4\n1,2,5\" disk,5\n", "1 2=4@2 1 2=5@3"},
                    {"\ta\tb\tresult\n0\t1\t2\t4\n", "1 2=4@2"},
                    {"a,b,expected result,result\n1,2,3,4\n", "1 2=4@2"},
                    {"id,a,b,result\n\"#2\",1,2,4\n", "1 2=4@2"}, {"#,a,b,result\n7,1,2,4\n", "1 2=4@2"},
                    {"cycle a b result\nt7 1 2 4\n", "1 2=4@2"});
}

Test(case_files, comments_titles_and_alignment_are_passed_over) {
    EXPECT_READINGS("add", "f16", {"id,a,b,result # hex\n# so far, so good\nx,1,2,4 # 1, 2\n", "1 2=4@3"},
                    {"id,a,b,result\n\"# a, b\",,,\n\"x\",\"1\",\"2\",\"4\" // y\n", "1 2=4@3"},
                    {"a,b,result\n#1,2,3\n'1','2','4',\n", "1 2=4@3"},
                    {"Output of a run\nSeed,42,,\nid,a,b,result\nx,1,2,4\n", "1 2=4@4"},
                    {"# a b result\n1 2 4 00\n", "1 2=4@2"}, {"# result,a,b\n4,1,2\n", "1 2=4@2"},
                    {"1\t\t2\t\t4\n5\t6\t\t7\n", "1 2=4@1 5 6=7@2"}, {"\t1 2 4\n", "1 2=4@1"},
                    {"a\t\tb\t\tresult\n1\t2\t4\n", "1 2=4@2"}, {"a,b\tresult\n1,2\t4\n", "1 2=4@2"},
                    {"a b 15\n", "a b=15@1"});
}

Test(case_files, joined_files_follow_each_header) {
    EXPECT_READINGS("add", "f16",
                    {"a,b,result\n1,2,3\n1,2,4\n1,2,5\n\357\273\277result,b,a\n6,2,1\n",
                     "1 2=3@2 1 2=4@3 1 2=5@4 1 2=6@6"},
                    {"a,b,got,expected\n1,2,4,3\na;b;expected;got\n1;2;3;5\n", "1 2=4@2 1 2=5@4"},
                    {"4,1,2\nresult,a,b\n", "f:2: this header has cases above it"},
                    {"a,b,result,x\n1,2,3,4\na,b,c,result\n", "f:3: this may be a header"},
                    {"0001,0002,0003\na,b,c\n", "f:2: this may be a header"});
}

Test(case_files, nothing_is_dropped_or_guessed) {
    EXPECT_READINGS("add", "f16", {"a,b,c\n1,2,3\n", "f:1: this may be a header"},
                    {"A1 B1 C1\n", "f:1: this may be a header"}, {"a,b,acc\n", "f:1: this may be a header"},
                    {"id,a,b,result\n1,1,2,3\n#2,1,2,4\n", "f:3: this may be a comment"},
                    {"id,a,b,result\n1,1,2,3\n//2,1,2,xx\n", "f:3: this may be a comment"},
                    {"id a b result\n1 1 2 3\n#2 1 2 4\n", "f:3: this may be a comment"},
                    {"result,a,b\n3,1,2\n#N/A,1,2\n", "f:3: the result, '#N/A', is not"},
                    {"a,b,result,got\n1,2,3,4\n", "f:1: the header has two columns"},
                    {"a\tb\tresult\texpected\n1\t2\t\t3\n", "f:2: the result is missing"},
                    {"1\t2\t\t00\n", "f:1: the result is missing"},
                    {"a,b,result,expected\n1,2,3\n", "f:2: there are 3 columns, and the header has 4"},
                    {"a,b,result\n1,2,3,4\n", "f:2: there are 4 columns"},
                    {"a,b,label,expected,result,note\n1,2,x,y,3,4,\n", "f:2: there are 7 columns"},
                    {"a b label expected result\n1 2 case 1 3 4\n", "f:2: there are 6 columns"},
                    {"x,1,2,4\nid,a,b,result\ny,1,2,3\n", "f:1: this looks like a case"},
                    {"a,b,result,note\n1,2,3,\"x\n1,2,4,y\n", "f:2: a quotation mark"},
                    {"a,b,result,note\n1,2,3,\"x\n1,2,4,\"y\" \"\n", "f:2: a quotation mark"},
                    {"```csv\n1,2,3\n```\n", "f:1: remove the"}, {"1,5;2,5\n", "f:1: this is neither"},
                    {"a,b,result\n1,2,3.00E+00\n", "f:2: the result, '3.00"});
}

Test(case_files, small_formats_have_values_that_look_like_names) {
    EXPECT_READINGS("add", "e4m3", {"A0 B0 B2\n", "a0 b0=b2@1"}, {"a,b,result\nA,B,C\n", "a b=c@2"},
                    {"9 B C\nA B C\n", "9 b=c@1 a b=c@2"});
}

Test(case_files, a_recording_may_have_a_header) {
    EXPECT_READINGS(
        "dot", "f32",
        {"a0,a1,b0,b1,c,d\n1,2,3,4,5,6\nA0,A1,B0,B1,C,D\n1,2,3,4,5,7\n", "2 terms=6@2 2 terms=7@4"},
        {"a0,b0,a1,b1,c,d\n1,2,3,4,5,6\n", "f:1: a dot product's header"},
        {"1\t\t3\t\t5\t6\n", "f:1: a is missing"}, {"BC00 BC00 BF800000 C0000000\n", "1 terms=c0000000@1"});
}

Test(case_files, a_nul_byte_is_refused_wherever_it_is) {
    static const char damaged[] = "1 2 3\n# \0\0 2 4\n", wide[] = "\xff\xfe"
                                                                  "1\0 \0";
    g_autofree char *late = reading_of("add", "f16", damaged, sizeof damaged - 1);
    g_autofree char *early = reading_of("add", "f16", wide, sizeof wide - 1);
    cr_expect(g_str_has_prefix(late, "f:2: this line has a NUL"), "%s", late);
    cr_expect(g_str_has_prefix(early, "f:1: this is UTF-16"), "%s", early);
}

// Runs of like lines take the template's path, and the others libcsv's.
Test(case_files, any_table_gives_back_what_was_written) {
    static const char *const notes[] = {"",       "ok",       "face 0xbad", "\"a,b;c|d\t\"\"1\"\"\"",
                                        "no. #3", "\"x\n5\"", "10x"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        char separator = ",;\t|"[round % 4];
        int order[] = {0, 1, 2, 3, 4}, line = 2;
        for (int i = 1; i < 5; i++) {
            int k = g_rand_int_range(random, 0, i + 1), moved = order[k];
            order[k] = order[i];
            order[i] = moved;
        }
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(GString) wanted = g_string_new(NULL);
        for (int i = 0; i < 5; i++)
            g_string_append_printf(text, "%s%c",
                                   (const char *[]){"a", "b", "result", "expected", "note"}[order[i]],
                                   i < 4 ? separator : '\n');
        const char *note = "";
        for (int row = 0; row < 40; row++) {
            uint32_t values[4];
            note = row % 5 ? note : notes[g_rand_int_range(random, 0, G_N_ELEMENTS(notes))];
            for (int i = 0; i < 4; i++)
                values[i] = g_rand_int(random) & 0xffff;
            for (int i = 0; i < 5; i++) {
                if (order[i] == 4)
                    g_string_append(text, note);
                else
                    g_string_append_printf(text,
                                           round % 3   ? "%04X"
                                           : round % 2 ? "0x%x"
                                                       : "\"%x\"",
                                           values[order[i]]);
                g_string_append_c(text, i < 4 ? separator : '\n');
            }
            g_string_append_printf(wanted, "%s%x %x=%x@%d", row ? " " : "", values[0], values[1], values[2],
                                   line);
            line += strchr(note, '\n') ? 2 : 1;
        }
        expect_readings("add", "f16", (const char *const[][2]){{text->str, wanted->str}}, 1);
    }
}
