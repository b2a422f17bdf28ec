// verify on files as test benches and scripts save them, and on their exception flags.
#include "tests/program.h"
#include <fenv.h>
#include <math.h>

TestSuite(result_files, .init = enter_scratch, .fini = leave_scratch);

#define ADD "--op add --format f16 "
#define WRONG_SUM "0x3c00 (1), 0x4000 (2) gave 0x4201"

static void expect_counts(const char *options, int inputs, int failing) {
    sweep("verify %s", options);
    expect_status(failing ? 1 : 0);
    cr_expect_eq(number(only_subject(), "inputs"), inputs, "%s\n%s", options, last.out);
    cr_expect_eq(number(only_subject(), "failing"), failing, "%s\n%s", options, last.out);
}

static void expect_refused(const char *options, const char *message) {
    conform("verify %s", options);
    expect_status(2);
    expect_in(last.err, message);
}

// Each has 1 + 1, a wrong 1 + 2, and the least number twice.
Test(result_files, every_kind_of_text_gives_the_same_cases) {
    static const char *const files[][3] = {
        {"",
         "// bench\n@0\n3C00_3C00_4000\n/* old:\n3C00_3C00_0000\n# */\n@1f 3C00_4000_4201 /* c */\n0001_0001_0002\n",
         "line 7"},
        {"", "3C00_3C00_4000_00\n3C00_4000_4201_00\n0001_0001_0002_00\n", "line 2"},
        {"", "1.0,1.0,2.0\n1,2,3.002e0\n5.9605e-08,5.960464477539063e-08,1.1920929e-07\n", "line 2"},
        {"", "a,b,result\n0x1p+0,0x1p+0,0x1p+1\n0x1p0,0x1p1,0x1.804p1\n0x1p-24,0x1p-24,0x1p-23\n", "line 3"},
        {"--values rounded", "1 1 2\n1 2 3.002\n6e-08 6e-08 1e-07\n", "line 2"},
        {"--values codes", "15360 15360 16384\n15360 16384 16897\n1 1 2\n", "line 2"},
        {"--values binary",
         "0011110000000000_0011110000000000_0100000000000000\n11110000000000 0b100000000000000 100001000000001\n1 1 10\n",
         "line 2"},
        {"--columns 'a=x,b=Y in,result=z'",
         "z,result,x,y in\n4000,0,3C00,3C00\n4201,4200,3C00,4000\n2,0,1,1\n", "line 3"},
        {"--columns result=c", "a,b,c\n3C00,3C00,4000\n3C00,4000,4201\n1,1,2\n", "line 3"},
        {"--inputs both", "4000\n4201\n0002\n", "line 2"},
        {"--inputs both", "Run 7\ncycle,result,flags\n7,4000,00\n8,4201,00\n9,0002,00\n", "line 4"},
        {"--inputs a --inputs b", "@0 40_00\n@1 42_01\n// last\n00_02\n", "line 2"}};
    put_file("both", "a,b\n0x3C00,0x3C00\n0x3C00,0x4000\n0x0001,0x0001\n");
    put_file("a", "@0\n3c00\n3c00\n0001\n");
    put_file("b", "1.0\n2\n0x1p-24\n");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *options = g_strconcat(ADD, files[i][0], " cases", NULL);
        put_file("cases", files[i][1]);
        expect_counts(options, 3, 1);
        expect_in(last.out, WRONG_SUM);
        expect_in(last.out, files[i][2]);
    }
}

Test(result_files, an_ambiguous_file_is_told_its_cause) {
    static const char *const files[][3] = {
        {"", "8 8 10\n", "whether it is in hex or in decimal; give --values"},
        {"", "0000000000000001 0000000000000000 0000000000000001\n", "--values binary"},
        {"", "0011110000000000 0011110000000000 0100000000000000\n", "--values binary"},
        {"", "15360 15360 16384\n", "--values codes"},
        {"", "1 1 2\n1.5 1 2.5\n", "cases:2: a, '1.5', is not a bit pattern in hex; if the file has numbers"},
        {"", "1.0 0.1 1.1\n", "b, '0.1', is no number of its format; if it is one that was printed"},
        {"", "1.0 2.0 3.0001\n", "the result, '3.0001', is no number of its format"},
        {"--values rounded", "65504 65504 131008\n", "'131008', is no number of its format"},
        {"--values rounded", "0 0 1e-30\n", "'1e-30', is no number of its format"},
        {"--contract fixed_nan", "nan 1.0 nan\n", "does not give the NaN's bits"},
        {"", "lhs,rhs,sum\n3C00,3C00,4000\n", "--columns"},
        {"--columns result=sum", "3C00,3C00,4000\n", "there is none above"},
        {"--columns result=sum", "a,b,result\n3C00,3C00,4000\n", "every column that --columns"},
        {"", "3C00_3C00_4000\n/* 3C00_3C00_0000\n", "cases:2: the comment"},
        {"", "4000\n4000\n", "--inputs"},
        {"--inputs two", "sum\n4000\n4000\n", "cases:1: this is neither a value nor a header; --columns"},
        {"--inputs two", "4000\n", "cases ends after 1 cases, and two has more"},
        {"--inputs two", "4000\n4000\n4000\n", "two ends after 2 cases"},
        {"--inputs two", "@1 4000\n@0 4000\n", "cases:1: this is at the address @1"},
        {"--inputs two", "0x12\n4000\n", "cases:1: 0x here may be"},
        {"--tininess after", "3C00 3C00 4000\n", "has none"},
        {"--tininess after --ulp 1", "3C00 3C00 4000 00\n", "departs from IEEE 754"}};
    put_file("two", "3C00 3C00\n3C00 3C00\n");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *options = g_strconcat(ADD, files[i][0], " cases", NULL);
        put_file("cases", files[i][1]);
        expect_refused(options, files[i][2]);
    }
    put_file("cases", "0 // result\n0\n");
    expect_counts("--op lt --format f16 --inputs two cases", 2, 0);
    put_file("cases", "From runs/*.log\na,b,result\n3C00,3C00,4000\n");
    expect_counts(ADD "cases", 1, 0);
    put_file("cases", "8 8 10\n");
    expect_counts(ADD "--values hex cases", 1, 0);
    expect_counts(ADD "--values decimal cases", 1, 1);
}

// With its x read as a prefix or as 0, each would be right.
Test(result_files, x_and_z_digits_fail_under_any_contract) {
    put_file(
        "cases",
        "0001_0001_0002\n0001_0001_0002\n0001_0001_0002\n0001_0001_0x02\n0001_0001_Z002\n7E00_0001_xxxx\n0001_0001_0002\n");
    expect_counts(ADD "--ulp 1000 cases", 7, 3);
    expect_in(last.out, "on line 4");
    put_file("cases", "0001 0001 0002 0x\n");
    expect_counts(ADD "cases", 1, 1);
    put_file("two", "0001 0001\n0001 0001\n");
    put_file("cases", "0002\n0x02\n");
    expect_counts(ADD "--inputs two cases", 2, 1);
}

static void put_array(const char *name, const char *type, bool fortran, const char *shape, const void *data,
                      size_t size) {
    g_autoptr(GString) file = g_string_new_len("\x93NUMPY\1\0\x76\0", 10);
    g_autofree char *header = g_strdup_printf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }", type,
                                              fortran ? "True" : "False", shape);
    g_string_append_printf(file, "%-117s\n", header);
    g_string_append_len(file, data, (gssize)size);
    cr_assert(g_file_set_contents(name, file->str, (gssize)file->len, NULL));
}

Test(result_files, arrays_of_any_order_and_shape_give_the_same_cases) {
    static const uint16_t rows[] = {0x3c00, 0x3c00, 0x4000, 0x3c00, 0x4000, 0x4201},
                          columns[] = {0x3c00, 0x3c00, 0x3c00, 0x4000, 0x4000, 0x4201},
                          swapped[] = {0x003c, 0x003c, 0x0040, 0x003c, 0x0040, 0x0142};
    static const float singles[] = {1, 1, 2, 1, 2, 0x1.804p1f}, unrounded[] = {1, 2, 3.0001f};
    static const int64_t wide[] = {0x3c00, 0x3c00, 0x4000, 0x3c00, 0x4000, 0x4201};
    put_array("0.npy", "<f2", false, "2, 3", rows, sizeof rows);
    put_array("1.npy", ">u2", false, "2, 1, 3", swapped, sizeof swapped);
    put_array("2.npy", "<V2", true, "2, 3", columns, sizeof columns);
    put_array("3.npy", "<i2", false, "3, 2", columns, sizeof columns);
    put_array("4.npy", "<f4", false, "2, 3", singles, sizeof singles);
    put_array("wide.npy", "<i8", false, "2, 3", wide, sizeof wide);
    put_array("a.npy", "<f2", false, "2,", columns, 4);
    put_array("b.npy", "<f2", false, "1, 2", columns + 2, 4);
    put_array("r.npy", "<f2", true, "2, 1", columns + 4, 4);
    static const char *const options[] = {ADD "0.npy",
                                          ADD "1.npy",
                                          ADD "2.npy",
                                          ADD "3.npy",
                                          ADD "4.npy",
                                          ADD "--values codes wide.npy",
                                          ADD "--columns a=1,b=2,result=3 0.npy",
                                          ADD "--inputs a.npy --inputs b.npy r.npy"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        expect_counts(options[i], 2, 1);
        expect_in(last.out, WRONG_SUM);
    }
    expect_refused(ADD "wide.npy", "may be bit patterns or numbers");
    expect_refused("--op add --format bf16 0.npy", "row 2: the result, '3.002', is no number");
    put_array("bad.npy", "<f4", false, "1, 3", unrounded, sizeof unrounded);
    expect_refused(ADD "bad.npy", "is no number of its format");
    put_array("bad.npy", "<f2", false, "4, 3", rows, sizeof rows);
    expect_refused(ADD "bad.npy", "cut short");
    put_array("bad.npy", "|O", false, "2, 3", rows, sizeof rows);
    expect_refused(ADD "bad.npy", "dtype");

    uint8_t negated[256];
    for (int i = 0; i < 256; i++)
        negated[i % 16 * 16 + i / 16] = (uint8_t)(i ^ 0x80);
    put_array("all.npy", "|u1", true, "16, 16", negated, sizeof negated);
    expect_counts("--op neg --format e5m2 all.npy", 256, 0);
    expect_text(only_subject(), "coverage", "exhaustive");
    put_array("all.npy", "|u1", false, "128, 2", negated, sizeof negated);
    expect_refused("--op neg --format e5m2 all.npy", "give --inputs gen");
}

// 0x387ff000 is 2^-14 - 2^-26, which is tiny, and rounds to 2^-14 even with no bound on the exponent.
Test(result_files, either_rule_for_tininess_must_hold_throughout) {
#define NARROW "--op convert --from f32 --format f16 "
    put_file("before", "387FF000 0400 03\nB87FF000 8400 03\n387FE001 0400 03\n");
    put_file("after", "387FF000 0400 01\nB87FF000 8400 01\n387FE001 0400 03\n");
    put_file("mixed", "387FF000 0400 01\nB87FF000 8400 03\n");
    expect_counts(NARROW "before", 3, 0);
    expect_in(last.out, "tininess is detected before rounding, as on line 1");
    expect_counts(NARROW "after", 3, 0);
    expect_in(last.out, "tininess is detected after rounding");
    expect_counts(NARROW "--tininess after before", 3, 2);
    expect_counts(NARROW "--tininess before after", 3, 2);
    expect_counts(NARROW "mixed", 2, 1);
    expect_in(last.out, "on line 2");
    expect_counts(NARROW "--ignore-flags mixed", 2, 0);
    expect_counts(NARROW "--ulp 1 mixed", 2, 0);
    expect_in(last.out, "flags were not judged");
}

Test(result_files, flags_follow_the_standard_for_compares_integers_and_tables) {
    put_file("cases", "7E00 3C00 0 10\n7D00 3C00 0 10\n3C00 4000 1 00\n3C00 7E00 0 00\n");
    expect_counts("--op lt --format f16 cases", 4, 1);
    put_file("cases", "3E00 02 01\n4000 02 00\n5C00 7F 10\n7E00 00 10\n4100 02 00\n5C00 7F 05\n");
    expect_counts("--op convert --from f16 --format i8 cases", 6, 2);
    put_file(
        "cases",
        "fflags,a,b,result\n08,3C00,0000,7C00\n00,7C00,0000,7C00\n10,0000,0000,7E00\n00,3C00,4200,3555\n");
    expect_counts("--op div --format f16 cases", 4, 1);
    put_file("cases", "flags,a,b,result\nok,3C00,4200,3555\n");
    expect_counts("--op div --format f16 cases", 1, 0);
}

static float hard_float(GRand *random) {
    static const uint32_t exponents[] = {0, 0, 1, 1, 2, 63, 64, 126, 127, 127, 128, 190, 253, 254, 254, 255},
                          fractions[] = {0, 0, 1, 0x400000, 0x7fffff, 0x7ffffe};
    uint32_t pick = g_rand_int(random);
    uint32_t bits = (pick & 1u << 31) | exponents[pick % 16] << 23 |
                    (pick >> 4 & 3 ? fractions[(pick >> 8) % 6] : g_rand_int(random) >> 9);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void append_float(GString *text, float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    g_string_append_printf(text, "%08X ", bits);
}

Test(result_files, the_processors_own_flags_pass_and_any_changed_one_fails) {
    enum { CASES = 4000 };
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD},
                     flags[] = {FE_INEXACT, FE_UNDERFLOW, FE_OVERFLOW, FE_DIVBYZERO, FE_INVALID};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int k = 0; k < 12; k++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = 0; i < CASES; i++) {
            volatile float a = hard_float(random), b = hard_float(random);
            fesetround(modes[k % 4]);
            feclearexcept(FE_ALL_EXCEPT);
            volatile float result = k < 4 ? a + b : k < 8 ? a * b : a / b;
            int raised = 0;
            for (int bit = 0; bit < 5; bit++)
                raised |= !!fetestexcept(flags[bit]) << bit;
            fesetround(FE_TONEAREST);
            append_float(text, a);
            append_float(text, b);
            append_float(text, result);
            // Underflow is left alone, since a change there might choose the other rule.
            g_string_append_printf(text, "%02X\n",
                                   raised ^ (i % 100 ? 0 : (const int[]){1, 4, 8, 16}[i / 100 % 4]));
        }
        put_file("cases", text->str);
        g_autofree char *options = g_strdup_printf("--op %s --format f32 --round %s cases",
                                                   (const char *[]){"add", "mul", "div"}[k / 4],
                                                   (const char *[]){"rn", "rz", "rd", "ru"}[k % 4]);
        expect_counts(options, CASES, CASES / 100);
    }
}

// The rule shows only in the first batch, and the case that breaks it only in the second.
Test(result_files, shards_agree_on_the_rule_and_know_their_files) {
    enum { FILLER = 1 << 18 };
    g_autoptr(GString) inputs = g_string_new("387FF000\n");
    g_autoptr(GString) results = g_string_new("0400 03\n");
    for (int i = 0; i < FILLER; i++) {
        g_string_append(inputs, "3F800000\n");
        g_string_append(results, i == 7 ? "3xx0 00\n" : "3C00 00\n");
    }
    put_file("inputs", g_string_append(inputs, "387FF000\n")->str);
    put_file("results", g_string_append(results, "0400 01\n")->str);
    for (int i = 0; i < 2; i++)
        conform("verify " NARROW "--inputs inputs results --shard %d/2 --out part%d", i, i);
    conform("merge part0 part1 --out both");
    expect_status(1);
    expect_in(last.out, "262,146 inputs: 2 fail");
    conform("verify " NARROW "--inputs inputs results --ignore-flags --shard 1/2 --out lax");
    conform("merge part0 lax --out mixed");
    expect_status(2);
}
