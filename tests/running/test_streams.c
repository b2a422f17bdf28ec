// gen and verify.
#include "tests/program.h"

TestSuite(streams, .init = enter_scratch, .fini = leave_scratch);

#define ADD "--op add --format f16 "

static void shell(const char *script) {
    g_setenv("CONFORM", PROGRAM, true);
    put_file("script.sh", script);
    spawn("bash -o pipefail script.sh");
}

Test(streams, testfloats_cases_pass_as_they_are_and_fail_in_another_mode) {
    static const char *const files[][2] = {
        {"f16_add.rnear_even", ADD},
        {"f16_div.rnear_even", "--op div --format f16"},
        {"f16_lt.rnear_even", "--op lt --format f16"},
        {"f16_mulAdd.rnear_even", "--op fma --format f16"},
        {"f16_sqrt.rnear_even", "--op sqrt --format f16"},
        {"f16_sub.rmin", "--op sub --format f16 --round rd"},
        {"f32_to_bf16.rnear_even", "--op convert --from f32 --format bf16"},
        {"f32_to_f16.rminMag", "--op convert --from f32 --format f16 --round rz"},
        {"f64_to_f16.rnear_even", "--op convert --from f64 --format f16"}};
    if (!g_file_test(SOURCE_ROOT "/../shared/data/testfloat", G_FILE_TEST_IS_DIR))
        cr_skip_test("NOT RUN: TestFloat's cases are not beside this checkout");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        sweep("verify %s '" SOURCE_ROOT "/../shared/data/testfloat/%s.txt'", files[i][1], files[i][0]);
        expect_status(0);
        cr_expect_geq(number(only_subject(), "exact"), 400);
    }
    conform("verify --op sub --format f16 '" SOURCE_ROOT "/../shared/data/testfloat/f16_sub.rmin.txt'");
    expect_status(1);
    expect_in(last.out, "behaves as rounding down on all 2,020");
}

Test(streams, files_as_people_save_them_give_the_clean_result) {
    static const char *const variants[] = {
        "3C00 3C00 4000\n3C00 4000 4201\n0001 0001 0002\n",
        "3c00 3c00 4000 00\r\n3c00 4000 4201 01\r\n0001 0001 0002 00",
        "\357\273\2770x3C00\t0X3c00\t0x4000\n\n\n0x3c00\t0x4000\t0x4201 // wrong\n# so far\n0x1\t0x1\t0x2\n\n",
        "3C00;3C00;4000\r3C00;4000;4201\r1;1;2\r;;\r",
        "a,b,result\n3C00,3C00,4000\n3C00, 4000, 4201\n0001,0001,0002\n",
        "Adder run 7,,,\n\n\"Got\",\"cycle\",\"B\",\"A\"\n\"4000\",t1,3C00,3C00\n4201,,4000,3C00\n0002,t3,0001,0001\n,,,\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        put_file("cases", variants[i]);
        sweep("verify " ADD "cases");
        expect_status(1);
        cr_expect_eq(number(only_subject(), "inputs"), 3, "variant %zu", i);
        cr_expect_eq(number(only_subject(), "failing"), 1, "variant %zu", i);
        expect_in(last.out, "0x3c00 (1), 0x4000 (2) gave 0x4201");
    }
    expect_in(last.out, " on line 5");
}

Test(streams, a_bad_file_is_refused_with_its_line) {
    static const char *const files[][2] = {
        {"", "cases:1: there are no cases"},
        {"a,b,result\n# none\n", "cases:2: there are no cases"},
        {"3C00 3C00\n", "cases:1: add needs 2 operands and a result"},
        {"3C00 3C00 4000 00\n3C00 4000 01\n", "cases:2: there are 3 columns"},
        {"3C00 3C00 4000\n3C00 3C00 ----\n", "cases:2: the result, '----', is not a bit pattern"},
        {"3C00 3C00 4000\nxxxx 3C00 xxxx\n", "cases:2: a, 'xxxx', has x or z digits"},
        {"3C00 3C00 4000\n13C00 3C00 4000\n", "cases:2: a, '13C00', has more bits"},
        {"3C00 3C00 3C00 4000\n", "cases:1: the last column"},
        {"a,b,result\n3C00,,4000\n", "cases:2: b is missing"},
        {"a,result\n3C00,4000\n", "cases:1: the header has no column 'b'"},
        {"1.0 1.0 2.0\n3C00 3C00 4000\n", "cases:2: a, '3C00', is not a decimal"},
        {"3C00 3C00 4000\n3C00 3C00 4000\n3C00 3C00 40", "cases:3: the text ends in the middle"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        put_file("cases", files[i][0]);
        conform("verify " ADD "cases");
        expect_status(2);
        expect_in(last.err, files[i][1]);
    }
    shell("head -c 99999 /dev/zero | tr '\\0' 1 | \"$CONFORM\" verify " ADD "-");
    expect_in(last.err, "standard input:1: the line is over");
}

Test(streams, gen_lays_text_out_as_testfloat_does) {
    shell("\"$CONFORM\" gen " ADD "| head -n 12 | tail -n 2");
    cr_expect_str_eq(last.out, "0000 000A\n0000 000B\n");
    shell("\"$CONFORM\" gen --op neg --format bf16 --csv --answers | head -n 2");
    cr_expect_str_eq(last.out, "a,result\n0x0000,0x8000\n");
}

Test(streams, results_come_back_as_text_or_binary) {
    // Negation that is wrong once, by a program that knows nothing of conform.
    put_file("model.c",
             "#include <stdio.h>\nint main(void) { unsigned short a; while (fread(&a, 2, 1, stdin))"
             "{ a = a == 0x1234 ? 0 : a ^ 0x8000; fwrite(&a, 2, 1, stdout); } }");
    shell(
        "cc model.c -o model && \"$CONFORM\" gen --op neg --format f16 --binary | ./model >all.u16 && head -c 1000 all.u16 >short.u16");
    expect_status(0);
    sweep("verify --op neg --format f16 all.u16");
    expect_text(only_subject(), "coverage", "exhaustive");
    cr_expect_eq(number(only_subject(), "exact"), 65535);
    conform("verify --op neg --format f16 short.u16");
    expect_status(2);
    static const struct {
        const char *source;
        int status;
    } pipes[] = {{"all.u16", 1}, {"short.u16", 2}, {"all.u16 short.u16", 2}, {"/dev/null", 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(pipes); i++) {
        g_autofree char *script =
            g_strdup_printf("cat %s | \"$CONFORM\" verify --op neg --format f16 --binary -", pipes[i].source);
        shell(script);
        expect_status(pipes[i].status);
    }
    shell("\"$CONFORM\" gen --op neg --format f16 --answers | \"$CONFORM\" verify --op neg --format f16 -");
    expect_in(last.out, "all 65,536 inputs: exact");
}

Test(streams, long_text_gives_what_a_sweep_gives) {
    sweep("--op convert --from f32 --format bf16 --quick " SUBJECTS_H "--expr 'chop_bf(from_bits(a))'");
    json_auto_t *swept = json_incref(only_subject());
    shell("\"$CONFORM\" gen --op convert --from f32 --format bf16 --quick --round rz --answers >cases");
    sweep("verify --op convert --from f32 --format bf16 cases");
    static const char *const keys[] = {"inputs", "causes", "max_ulp", "diagnosis", "histogram", "map"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        cr_expect(json_equal(json_object_get(swept, keys[i]), json_object_get(only_subject(), keys[i])), "%s",
                  keys[i]);
    cr_expect_eq(json_array_size(json_object_get(swept, "witnesses")),
                 json_array_size(json_object_get(only_subject(), "witnesses")));
}
