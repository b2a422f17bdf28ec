// Block formats: worked blocks, what the walks hold, and each door.
#include "checks/blocks/quantizer.h"
#include "checks/terms.h"
#include "enumerators/array_cases.h"
#include "sweep/array/arena.h"
#include "tests/program.h"

TestSuite(blocks, .init = enter_scratch, .fini = leave_scratch);

#define BLOCKS_H "--include '" SOURCE_ROOT "/kernels/suites/shared/blocks.h' "
#define TO_MXFP4 "--op quantize --from bf16 --format mxfp4 "
#define RIGHT "quantize_mx(x, n, out, scales, ELEMENT_e2m1)"

static struct check quantize_check(const char *from, const char *format, const char *terms) {
    struct check check = {operation_find("quantize"), format_find(format), format_find(from)};
    cr_assert(check_set_terms(&check, terms, NULL) && check_validate(&check, NULL));
    return check;
}

// Worked out in exact fractions. Each rule takes the scale 0x7f, unless it is among those that take 0x80.
Test(blocks, the_worked_blocks_come_out_under_each_rule) {
    static const struct {
        const char *format;
        float values[3];
        uint32_t codes[2][3];
        const char *taking_0x80;
    } worked[] = {
        {"mxfp8_e4m3", {256, 1, -17}, {{0x78, 0x38, 0xd8}}, ""},
        {"mxfp8_e4m3", {448, 1, 3 / 512.0f}, {{0x7e, 0x38, 0x03}, {0x76, 0x30, 0x02}}, " ceil"},
        {"mxfp8_e4m3", {464, 1 / 512.0f, -19}, {{0x7e, 0x01, 0xda}, {0x76, 0x00, 0xd2}}, " ceil rceil"},
        {"mxfp8_e4m3", {480, 1 / 512.0f, -19}, {{0x7e, 0x01, 0xda}, {0x77, 0x00, 0xd2}}, " ceil rceil tosa"},
        {"mxfp8_e4m3",
         {496, 1 / 512.0f, -19},
         {{0x7e, 0x01, 0xda}, {0x78, 0x00, 0xd2}},
         " ceil even rceil tosa"},
        {"mxfp8_e5m2",
         {61440, 1, -0x1p-16f},
         {{0x7b, 0x3c, 0x81}, {0x78, 0x38, 0x80}},
         " ceil even rceil tosa"},
        {"mxfp4", {5, 0.75f, -2.5f}, {{0x6, 0x2, 0xc}, {0x4, 0x1, 0xa}}, " ceil"},
        {"mxfp4", {6.5f, 0.75f, -2.5f}, {{0x7, 0x2, 0xc}, {0x5, 0x1, 0xa}}, " ceil rceil"},
        {"mxfp4", {7, 0.75f, -2.5f}, {{0x7, 0x2, 0xc}, {0x6, 0x1, 0xa}}, " ceil even rceil tosa"}};
    for (size_t i = 0; i < G_N_ELEMENTS(worked); i++)
        for (enum scale_rule rule = SCALE_FLOOR; rule <= SCALE_TOSA; rule++) {
            struct check check = quantize_check("f32", worked[i].format, "");
            struct quantizer q = quantizer_of(&check, 1);
            g_autofree char *word = g_strconcat(" ", scale_rule_names[rule], NULL);
            uint32_t up = strstr(worked[i].taking_0x80, word) != NULL;
            struct scale_verdict v = judge_scale(&q, f32_bits(worked[i].values[0]), 0x7f + up);
            cr_expect(v.want[rule] == 0x7f + up && !(v.missed >> rule & 1), "block %zu by%s", i, word);
            cr_expect(judge_scale(&q, f32_bits(worked[i].values[0]), 0x80 - up).missed >> rule & 1);
            for (int k = 0; k < 3; k++)
                for (uint32_t code = 0; code < 256; code++) {
                    struct ruling r = judge_code(&q, &v, f32_bits(worked[i].values[k]), code);
                    cr_assert(!r.within && !r.cause == (code == worked[i].codes[up][k]), "block %zu, code %x",
                              i, code);
                }
        }
}

// The first four are what the gguf package gives, and the NVFP4 blocks are those where two real orders part.
Test(blocks, explain_judges_one_block) {
    static const struct {
        const char *arguments;
        int status;
        const char *says;
    } blocks[] = {
        {"--format q8_0 127 0.5 2.5 -2.5 --got 1,0x7f,0x01,0x03,0xfd", 0, "got 0xfd (-3) for x[3]: exact"},
        {"--format q8_0 127 0.5 2.5 -2.5 --got 1,0x7f,0x01,0x02", 1, "for x[2]: failing: tie"},
        {"--format q4_0 -8 8 0.5 -0.5 --got 1,0x0,0xf,0x9,0x8", 0, "got 0x8 (0) for x[3]: exact"},
        {"--format q4_0 8 -8 --got 1", 1, "for the scale: failing: wrong_scale"},
        {"--format nvfp4 --contract 'tensor_scale 0.0044642859' 9 --got 0x7a", 0, "for the scale: exact"},
        {"--format nvfp4 --contract 'tensor_scale 0.0044642859' 9 --got 0x7b", 0,
         "for the scale: within-ulp"},
        {"--format nvfp4 --contract 'tensor_scale 0.0044642859' 9 --got 0x7c", 1, "wrong_scale"},
        {"--format nvfp4 --contract 'tensor_scale 0.0011160715' 3 0.375 --got 0x7e,0x7,0x1", 0,
         "x[1]: exact"},
        {"--format nvfp4 --contract 'tensor_scale 0.0011160715' 3 0.375 --got 0x7e,0x7,0x2", 0,
         "x[1]: within-ulp"},
        {"--format mxfp4 6.5 0.75", 0, "by ceil, rceil, the scale is 0x80 (2^1)"},
        {"--format mxfp4 --contract 'tie_rule zero' 6 0.75 --got 0x7f,0x7,0x1", 0, "x[1]: exact"},
        {"--format mxfp4 1 nan --got 0x7d", 1, "nan_lost"},
        {"--format mxfp8_e4m3 --contract 'nan_blocks element' 1 nan --got 0x77,0x78,0x7f", 0, "x[1]: exact"},
        {"--format mxfp8_e4m3 --contract 'nan_blocks element' 1 nan --got 0x77,0x78,0x7e", 1,
         "x[1]: failing: nan_lost"},
        {"--format mxfp4 inf 1 --got 0x13,0x7", 0, "any scale passes"},
        {"--format mxfp4 0 --got 0x7f,0x0", 0, "within-ulp: wrong_scale"},
        {"--format mxfp4 0 --got 0xff", 1, "nan_invented"},
        {"--format fp8_block128 0 --got 0,0x7f", 1, "nan_invented"},
        {"--format mxint8 -1.9921875 --got 0x7f,0x80", 0, "x[0]: within-ulp"},
        {"--format mxint8 -1.984375 --got 0x7f,0x80", 1, "x[0]: failing"}};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++) {
        conform("explain --op quantize --from f32 %s", blocks[i].arguments);
        expect_status(blocks[i].status);
        expect_in(last.out, blocks[i].says);
    }
    conform("explain --op dequantize --from mxfp4 --format bf16 0x80 0x7 0x9 --got 12,-1.5");
    expect_status(1);
    expect_in(last.out, "the code 0x9 (-0.5) stands for -1, so out[1] is 0xbf80 (-1)");
    conform("explain " TO_MXFP4 BLOCKS_H "--expr '" RIGHT "; out[1] ^= 1' 6.5 0.75");
    expect_status(1);
    expect_in(last.out, "x[1] = 0x3f40 (0.75) gave 0x3 (1.5) in out[1], want 0x2 (1)");
}

// Marks, for each rule and scale, the elements that were met under it.
static void mark_block(const struct block_format *b, const uint16_t *x, bool *is_largest,
                       uint8_t (*met)[1 << 16]) {
    struct encoding f16 = format_find("f16")->encoding;
    uint32_t largest = largest_of(f16, x, 0, b->length);
    struct scale_range ranges[SCALE_RULES];
    is_largest[largest] = true;
    if ((largest & 0x7fff) > largest_code(f16))
        return;
    scales_by_rules((struct scaling){b, 1}, b->rules, narrow_value(f16, largest), ranges);
    for (enum scale_rule rule = SCALE_FLOOR; rule <= SCALE_TOSA; rule++)
        for (uint32_t i = 0; i < b->length; i++)
            met[ranges[rule].want][x[i]] |= (uint8_t)(1 << rule);
}

Test(blocks, the_walk_holds_what_its_label_says) {
    struct check check = quantize_check("f16", "mxfp8_e4m3", "");
    const struct block_format *b = check.format->block;
    g_auto(ArrayCases) cases =
        cases_plan(array_domain_of(&check, 3), DEPTH_STANDARD, usual_fill_range, false);
    g_autofree bool *is_largest = g_new0(bool, 1 << 16);
    g_autofree void *marks = g_malloc0(256 << 16);
    uint8_t(*met)[1 << 16] = marks;
    struct arena arena = {0};
    cr_expect_eq(cases.factoring, FACTORING_BY_SCALE);
    for (uint64_t i = 0; i < cases.count; i++) {
        struct array_case t = cases_at(&cases, i);
        cr_assert(case_validate(&cases.domain, &t, NULL));
        arena_fill(&arena, &check, &t, 3);
        for (uint64_t start = 0; start < t.n; start += b->length)
            mark_block(b, (const uint16_t *)arena_arrays(&arena).operands[0] + start, is_largest, met);
    }
    arena_clear(&arena);
    uint32_t missing = 0;
    for (uint32_t size = 1; size < 0x7c00; size++) {
        missing += !is_largest[size] + !is_largest[size | 0x8000];
        for (enum scale_rule rule = SCALE_FLOOR; rule <= SCALE_TOSA; rule++) {
            struct scaling s = {b, 1};
            uint32_t scale = scale_by_rule(s, rule, narrow_value(check.from->encoding, size)).want;
            bool is_last = size == 0x7bff ||
                           scale != scale_by_rule(s, rule, narrow_value(check.from->encoding, size + 1)).want;
            for (uint32_t x = 0; x <= size && is_last; x++)
                missing += !((met[scale][x] & met[scale][x | 0x8000]) >> rule & 1);
        }
    }
    cr_expect_eq(missing, 0);
}

Test(blocks, the_built_in_subjects_pass) {
    sweep("--device cpu --op quantize,dequantize %s",
          is_long_run() ? "" : "--quick --format mxfp6_e3m2,nvfp4,q4_0");
    expect_status(0);
    cr_expect_eq(json_array_size(subjects()), is_long_run() ? 20 : 6);
}

Test(blocks, a_whole_walk_is_labelled_and_a_part_is_not) {
    sweep("--device cpu --format mxfp4");
    expect_status(0);
    expect_text(subject_named("quantize_mx"), "coverage", "factored");
    expect_text(subject_named("dequantize_mx"), "walked", "every code under every scale, in every position");
    expect_in(last.out, "every largest magnitude, and every element under every scale that can hold it");
    sweep("--device cpu --subject dequantize_mx --format mxfp4 --shard 0/2");
    expect_text(only_subject(), "coverage", "sampled");
}

// It follows `floor` in short calls and `ceil` in long ones, so that each shard alone has a rule that fits.
#define TWO_RULES                                                                                                     \
    "--quick " TO_MXFP4 BLOCKS_H "--expr '" RIGHT "; for (size_t b = 0; n > 4096 && b < n / 32; b++) { "              \
    "float a = block_amax(x + 32 * b, 32); if (block_bits(a) << 9 && a >= 0x1p-125f && a < INFINITY) { scales[b]++; " \
    "for (size_t i = 32 * b; i < 32 * b + 32; i++) "                                                                  \
    "out[i] = to_element(block_widen(x[i]) / from_e8m0(scales[b]), ELEMENT_e2m1); } }' "

Test(blocks, one_rule_must_hold_across_shards) {
    sweep(TWO_RULES "--jobs 2");
    expect_status(1);
    cr_expect_eq(failing_by(only_subject(), "wrong_scale"), number(only_subject(), "failing"));
    expect_in(last.out, "scale rule: ceil, but for");
    g_autofree char *whole = verdict_text(only_subject());
    for (int i = 0; i < 3; i++)
        conform(TWO_RULES "--jobs 1 --shard %d/3 --out part%d", i, i);
    conform("merge part2 part0 part1 --out merged");
    expect_status(1);
    json_auto_t *record = json_load_file("merged/run.json", 0, NULL);
    g_autofree char *merged = verdict_text(json_array_get(json_object_get(record, "subjects"), 0));
    cr_expect_str_eq(merged, whole);
}

Test(blocks, a_required_rule_is_held_and_the_real_one_named) {
    sweep("--quick " TO_MXFP4 BLOCKS_H "--contract 'scale_rule rceil' --expr '" RIGHT "'");
    expect_status(1);
    expect_in(last.out, "scale rule: floor, where the contract says rceil");
    expect_in(last.out, "behaves as following the scale rule floor on all");
}

Test(blocks, a_failure_gets_a_map_a_reproducer_a_waiver_and_a_diff) {
    const char *wrong = "--quick " TO_MXFP4 BLOCKS_H "--expr '" RIGHT
                        "; for (size_t i = 0; i < n; i++) out[i] -= (out[i] == 3)'";
    conform("--quick " TO_MXFP4 BLOCKS_H "--expr '" RIGHT "' --out before");
    sweep("%s", wrong);
    expect_status(1);
    expect_in(last.out, "want 0x3 (1.5); the block's largest is");
    expect_in(text(json_array_get(json_object_get(only_subject(), "witnesses"), 0), "case"), " n=32");
    g_autofree char *page = file_text("out/report.html");
    expect_in(page, "\"codes\":[\"-6\",\"-4\"");
    conform("repro out '*' --out repro");
    expect_status(0);
    spawn("sh -c 'cc -w repro/*.c -lm -o alone && ./alone'");
    expect_status(1);
    expect_in(last.out, "got 0x2, want 0x3");
    conform("diff before out");
    expect_status(1);
    put_file(
        "waivers.yaml",
        "- {op: quantize, format: mxfp4, subject: '**', cause: [wrong_neighbour, gross_error, tie], ticket: T-1, reason: known}");
    conform("%s --waivers waivers.yaml", wrong);
    expect_status(0);
}

Test(blocks, results_made_elsewhere_are_verified) {
    put_file("bench.c", "#include <stdio.h>\n#include \"" SOURCE_ROOT "/kernels/suites/shared/blocks.h\"\n"
                        "int main(int wrong, char **names) { uint16_t x[64]; uint8_t out[64], scales[2];\n"
                        "  if (!fread(x, sizeof x, 1, stdin)) return 1;\n"
                        "  quantize_mx(x, 64, out, scales, ELEMENT_e2m1); scales[1] += 3 * (wrong > 1);\n"
                        "  fwrite(out, 1, 64, stdout); fwrite(scales, 1, 2, stdout); }");
    spawn("cc -w bench.c -o bench");
    for (int wrong = 0; wrong < 2; wrong++) {
        const char *terms = TO_MXFP4 "--binary --case 'pattern=mixed n=64'";
        g_autofree char *line =
            g_strdup_printf("sh -c \"'" PROGRAM "' gen %s | tail -c 128 | ./bench %s >results\"", terms,
                            wrong ? "wrong" : "");
        spawn(line);
        conform("verify %s results", terms);
        expect_status(wrong);
        expect_in(last.out, wrong ? "wrong_scale" : "scale rule: floor");
    }
}

Test(blocks, gpu_subjects_pass_on_the_stand_in, .init = use_standin_cuda) {
    put_file("blocks.yaml", "{language: cuda, import: shared/blocks, threads: 32, longest: 256}");
    sweep("--device cuda:0 --suite blocks.yaml --format %s --case 'pattern=mixed n=256 threads=32 blocks=3'",
          is_long_run() ? "bf16" : "nvfp4,q8_0");
    expect_status(0);
}

Test(blocks, selftest_holds_the_screen) {
    for (int i = 0; i < 2; i++) {
        g_setenv("CONFORM_ISA", i ? "plain" : "", true);
        conform("selftest --device cpu --op quantize %s", is_long_run() ? ""
                                                          : i           ? "--format mxint8,nvfp4"
                                                                        : "--format mxfp4,q4_0");
        expect_status(0);
        expect_in(last.out, "selftest passed");
    }
}

Test(blocks, what_cannot_be_judged_is_refused) {
    static const char *const cases[][2] = {
        {TO_MXFP4 "--expr 0 --case n=33", "n must be whole blocks, and a block has 32 elements"},
        {TO_MXFP4 "--expr 0 --contract 'longest 100'", "no whole number of blocks"},
        {TO_MXFP4 "--expr 0 --contract 'scale_rule flor'", "did you mean 'floor'"},
        {TO_MXFP4 "--expr 0 --contract 'scale_rule nearest'", "mxfp4 has no scale_rule 'nearest'"},
        {TO_MXFP4 "--expr 0 --contract 'packing low'", "low_first"},
        {TO_MXFP4 "--expr 0 --contract 'tensor_scale 2'", "goes with nvfp4"},
        {TO_MXFP4 "--expr 0 --ulp 1", "'ulp' does not go with quantize"},
        {TO_MXFP4 "--expr 0 --round ro", "rounds with rn"},
        {TO_MXFP4 "--expr 0 --case 'pattern=given n=32 values=0x10000'", "more bits than its format"},
        {TO_MXFP4 "--expr 0 --case 'pattern=ties n=32 variant=7'", "scale rules"},
        {TO_MXFP4 "--expr 0 --case 'pattern=elements n=32 largest=0x7f80'", "a finite number"},
        {"--op quantize --from bf16 --format q8_0 --expr 0 --contract 'packing halves'", "4-bit elements"},
        {"--op quantize --format mxfp4 --expr 0", "needs a source format"},
        {"--op quantize --from bf16 --format e2m1 --expr 0", "e2m1 is not one. Choices: mxfp4"},
        {"--op quantize --from e4m3 --format mxfp4 --expr 0", "bf16, f16 or f32, not e4m3"},
        {"--op convert --from bf16 --format mxfp4 --expr 0", "mxfp4 is a block format"},
        {"--op dequantize --from mxfp8 --format bf16 --expr 0", "did you mean 'mxfp8_e4m3'"},
        {"--op dequantize --from mxfp5 --format bf16 --expr 0", "did you mean 'mxfp4'"},
        {"explain --op quantize --from bf16 --format nvfp4 1 2 3 4 5 6 7 8 9 1 2 3 4 5 6 7 8",
         "a block is 16 elements"}};
    expect_refusals(cases, G_N_ELEMENTS(cases));
}
