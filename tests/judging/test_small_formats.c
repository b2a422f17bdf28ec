// fp8, fp6, fp4, e8m0 and tf32, and matrix units. tests/python holds the formats against ml_dtypes and
// gfloat.
#include "checks/oracle.h"
#include "checks/screen/table.h"
#include "tests/program.h"

TestSuite(small_formats, .init = enter_scratch, .fini = leave_scratch);

#define SMALL "--suite '" SOURCE_ROOT "/tests/small.yaml' "

Test(small_formats, faults_are_caught_and_named) {
    sweep(SMALL "--quick");
    expect_statuses_as_named();
    // Of each sign, the ties at 0.25, 1.25, 2.5 and 5 lie above an even code.
    cr_expect_eq(failing_by(subject_named("wrong ties away"), "tie"), 8);
    cr_expect_eq(number(subject_named("wrong stray bit"), "failing"), 1);
    cr_expect_eq(failing_by(subject_named("wrong saturates"), "overflow"),
                 number(subject_named("wrong saturates"), "failing"));
    expect_in(last.out, "behaves as saturating on all");
    expect_in(last.out, "behaves as swapped lanes on all");
}

Test(sweeps, a_gpu_gives_the_cpus_verdicts_on_small_formats, .init = use_standin_cuda) {
    const char *part = is_long_run() ? "" : "--format e4m3,e2m1";
    sweep(SMALL "--quick %s", part);
    json_auto_t *on_cpu = json_incref(subjects());
    sweep("--device cuda:0 --quick " SMALL "%s", part);
    for (size_t i = 0; i < json_array_size(on_cpu); i++) {
        g_autofree char *want = verdict_text(json_array_get(on_cpu, i));
        g_autofree char *got = verdict_text(json_array_get(subjects(), i));
        cr_expect_str_eq(got, want, "%.600s\n%.600s", got, want);
    }
}

Test(sweeps, one_wrong_fp8_result_in_2_to_the_32) {
    sweep(
        "--op convert --from f32 --format e8m0 --round rz --expr '(a >> 23 & 255) ^ (a == 0x3f851234 | a == 0x40000000)'");
    cr_expect_eq(number(only_subject(), "failing"), 2);
    cr_expect_eq(number(only_subject(), "exact"), (1L << 32) - 2);
}

Test(small_formats, the_examples_that_shipped) {
    static const char *const cases[][2] = {{"--from bf16 --format e2m1 0x4020", "want 0x4 "},
                                           {"--from f32 --format e4m3 0x42fc7ae1", "want 0x70"},
                                           {"--from f32 --format e4m3 4.25", "want 0x48  4 "},
                                           {"--from f32 --format e4m3 0x1a800001", "want 0x00"},
                                           {"--from f32 --format float8_e4m3fn 464", "want 0x7e"},
                                           {"--from f32 --format e4m3 465", "want 0x7f"},
                                           {"--from f32 --format e4m3 465 --saturate", "want 0x7e"},
                                           {"--from f32 --format e5m2 61440", "want 0x7c"},
                                           {"--from f32 --format e4m3fnuz 248", "want 0x80"},
                                           {"--from f32 --format e4m3fnuz -0.0", "want 0x00"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        conform("explain --op convert %s", cases[i][0]);
        expect_in(last.out, cases[i][1]);
    }
}

// The table asks about each class's first member. Its last is the farthest from that.
Test(small_formats, a_class_has_one_answer) {
    for (const struct format *format = formats; format->name; format++)
        for (int mode = 0; mode < 2 * ROUNDING_COUNT; mode++) {
            struct check check = {operation_find("convert"), format, format_find("f32"),
                                  .contract = {.round = mode / 2, .saturate = mode & 1}};
            g_autofree struct table *table =
                check_is_tabled(&check) && (!format->encoding.padding || !mode) ? table_new(&check) : NULL;
            for (uint32_t i = 1; table && i < table->count; i += 2) {
                uint32_t input = ((i / 2 + 1) << table->shift) - 1;
                if (table->answers[table_class(input, table->shift)] !=
                    oracle_answer(&check, operands_of(input, 0, 0)))
                    cr_assert_fail("%s, mode %d, input %x", format->name, mode, input);
            }
        }
}

static const char *unit_text(const char *key) {
    return text(json_object_get(only_subject(), "unit"), key);
}

Test(small_formats, recordings_of_real_gpus_give_their_alignment_bits) {
    static const char *const files[][3] = {
        {"v100", "f16", "23"}, {"a100", "f16", "24"},  {"a100", "bf16", "24"}, {"a100", "tf32", "24"},
        {"h100", "f16", "25"}, {"h100", "bf16", "25"}, {"h100", "e4m3", "13"}};
    if (!g_file_test(SOURCE_ROOT "/../shared/data/tensor-cores", G_FILE_TEST_IS_DIR))
        cr_skip_test("NOT RUN: the recordings are not beside this checkout");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        sweep("verify --op dot --from %2$s --format f32 '" SOURCE_ROOT
              "/../shared/data/tensor-cores/%1$s.%2$s.txt'",
              files[i][0], files[i][1]);
        g_autofree char *bits = g_strdup_printf("F = %s alignment bits, truncated", files[i][2]);
        expect_status(0);
        expect_in(unit_text("text"), bits);
        expect_in(unit_text("text"), "reproduces all 1000 cases");
    }
}

// Operands of four bits and small exponents, which every format holds, so the bf16 unit answers for all.
static const char recorder[] =
    "#include \"simulated_unit.h\"\n#include <stdio.h>\n#include <stdlib.h>\n"
    "int main(void) {\n"
    "    for (int line = 0; line < 300; line++) {\n"
    "        uint16_t x[2 * BLOCK];\n"
    "        for (int i = 0; i < 2 * BLOCK; i++) {\n"
    "            unsigned sign = rand() % 2, fraction = rand() % 8, exponent = rand() % 14;\n"
    "            x[i] = sign << 15 | (exponent - 6 + 127) << 7 | fraction << 4;\n"
    "            unsigned field = exponent - 6 + (1 << (E - 1)) - 1;\n"
    "            printf(\"%x \", ((sign << E | field) << 3 | fraction) << (F - 3));\n"
    "        }\n"
    "        float sum = from_bits(0x3c000000 + rand() % 0x8000000);\n"
    "        printf(\"%x \", to_bits(sum));\n"
    "        unit_dot(x, x + BLOCK, BLOCK, &sum);\n"
    "        printf(\"%x\\n\", to_bits(sum));\n"
    "    }\n"
    "}\n";

Test(small_formats, recordings_of_a_simulated_unit_give_its_alignment_bits) {
    static const struct {
        const char *format;
        int exponent_bits, fraction_bits, alignment_bits;
    } units[] = {{"f16", 5, 10, 23}, {"bf16", 8, 7, 25}, {"tf32", 8, 23, 24}, {"e4m3", 4, 3, 13}};
    put_file("recorder.c", recorder);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        g_autofree char *build =
            g_strdup_printf("cc -I'" SOURCE_ROOT
                            "/tests' -DBLOCK=8 -DNEAREST=0 -DFLUSH=0 -DE=%d -DF=%d -DBITS=%d recorder.c -lm",
                            units[i].exponent_bits, units[i].fraction_bits, units[i].alignment_bits);
        g_autofree char *bits = g_strdup_printf("F = %d alignment bits, truncated", units[i].alignment_bits);
        spawn(build);
        expect_status(0);
        spawn("./a.out");
        put_file("recording", last.out);
        sweep("verify --op dot --from %s --format f32 --contract 'kept_bits %d' recording", units[i].format,
              MIN(units[i].alignment_bits, 23));
        expect_status(0);
        expect_in(unit_text("text"), bits);
        expect_in(unit_text("text"), "reproduces all 300 cases");
    }
}

#define UNIT                                                                                                 \
    "--op dot --from bf16 --format f32 --quick --include '" SOURCE_ROOT                                      \
    "/tests/simulated_unit.h' --expr 'unit_dot(x, y, n, out)' "

Test(sweeps, simulated_units_pass_and_are_identified) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < (is_long_run() ? 8 : 4); round++) {
        int block = 1 << g_rand_int_range(random, 1, 6), bits = g_rand_int_range(random, 12, 31),
            nearest = round & 1, flush = round >> 1 & 1;
        sweep(
            UNIT
            "--cflags '-DBLOCK=%d -DBITS=%d -DNEAREST=%d -DFLUSH=%d' --contract 'adds; identify; longest 300; kept_bits %d%s'",
            block, bits, nearest, flush, bits, flush ? "; flush_inputs; flush_results" : "");
        g_autofree char *model =
            g_strdup_printf("block=%d bits=%d%s%s", block, bits, nearest ? " nearest=true" : "",
                            flush ? " flush_inputs=true flush_results=true" : "");
        expect_status(0);
        cr_expect_str_eq(unit_text("model"), model, "%s, not %s", unit_text("text"), model);
        // Flushing, or rounding to nearest, can hide whether there is a floor.
        cr_expect(!strstr(unit_text("text"), "open") || g_str_has_suffix(unit_text("text"), "open: floor"),
                  "%s", unit_text("text"));
    }
}

Test(small_formats, one_bit_from_a_stated_model_fails) {
    static const char unit[] = UNIT
        "--cflags '-DBLOCK=16 -DBITS=25 -DNEAREST=0 -DFLUSH=0' --contract 'adds; longest 70; kept_bits 23; model block=16";
    sweep("%s bits=25'", unit);
    expect_status(0);
    sweep("%s bits=24'", unit);
    cr_expect_gt(failing_by(only_subject(), "unlike_the_model"), 0);
}

// Intel's description of VDPBF16PS, and the instruction where the CPU has it.
Test(small_formats, the_order_and_flushing_of_vdpbf16ps) {
    static const char model[] = "block=1 nearest=true flush_inputs=true flush_results=true high_first=true";
    put_file("pairs.h", "static float kept(float x) { return fabsf(x) < 0x1p-126f ? 0 : x; }\n");
    sweep(
        "--op dot --from bf16 --format f32 --quick " SUBJECTS_H
        "--include pairs.h --contract 'adds; identify; longest 128; flush_inputs; flush_results' "
        "--expr 'for (size_t i = 0; i < n + n %% 2; i++) if ((i ^ 1) < n) *out = kept(fmaf(kept(bf(x[i ^ 1])), kept(bf(y[i ^ 1])), kept(*out)))'");
    expect_status(0);
    cr_expect_str_eq(unit_text("model"), model, "%s", unit_text("text"));
    sweep("--suite cpu --subject _mm_dpbf16_ps");
    if (!strcmp(text(only_subject(), "status"), "skipped"))
        cr_skip_test("NOT RUN ON THE INSTRUCTION: this CPU has no AVX512-BF16");
    expect_status(0);
    cr_expect_str_eq(unit_text("model"), model, "%s", unit_text("text"));
}
