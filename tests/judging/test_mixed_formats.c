// Operations in f32, and those whose operands have formats of their own.
#include "formats/portable.h"
#include "include/conform.h"
#include "tests/program.h"

TestSuite(mixed_formats, .init = enter_scratch, .fini = leave_scratch);

static const char suite[] =
    "format: f32\nslow: true\n"
    "types: {f32: float, f64: double, f16: _Float16, i8: int8_t}\n"
    "subjects:\n"
    "  - {name: right sum, op: add, code: a + b}\n"
    "  - {name: wrong sum, op: add, round: ra, code: a + b}\n"
    "  - {name: right fma, op: fma, code: 'fmaf(a, b, c)'}\n"
    "  - {name: wrong fma, op: fma, code: '(float)((double)a * b + c)'}\n"
    "  - {name: right narrowing, op: convert, from: i64, code: '(float)(int64_t)a'}\n"
    "  - {name: wrong narrowing, op: convert, from: i64, code: '(float)(volatile double){(double)(int64_t)a}'}\n"
    "  - {name: right product, op: mul, from: f16, code: '(float)a * b'}\n"
    "  - {name: right scaling, op: mul, operands: [i8, f32], code: a * b}\n"
    "  - {name: wrong scaling, op: mul, operands: [i8, f32], code: (uint8_t)a * b}\n"
    "  - {name: right arrays, op: sub, operands: [f16, f32], whole_array: true,\n"
    "     code: 'for (size_t i = 0; i < n; i++) out[i] = (float)a[i] - b[i]'}\n"
    "  - {name: wrong arrays, op: sub, operands: [f16, f32], whole_array: true,\n"
    "     code: 'for (size_t i = 0; i < n; i++) out[i] = (float)a[i] - (n > 3 ? b[i] : 0)'}\n";

static void expect_reproduced(const char *subject) {
    conform("repro out '%s' --out again", subject);
    expect_status(0);
    spawn("sh -c 'cc -O2 again/*.c -lm -o program && rm -r again && ./program'");
    expect_status(1);
    expect_in(last.out, ", want 0x");
}

Test(mixed_formats, samples_find_the_usual_faults) {
    put_file("s.yaml", suite);
    sweep("--device cpu --quick --suite s.yaml");
    expect_statuses_as_named();
    expect_text(subject_named("right sum"), "coverage", "sampled");
    cr_expect_gt(failing_by(subject_named("wrong sum"), "tie"), 100);
    expect_in(last.out, "double rounding through f64");
    expect_in(last.out, "[mul i8,f32>f32]");
    g_autofree char *table = file_text("out/results.csv");
    expect_in(table, "right scaling,mul,f32,\"i8,f32\",rn");
    conform("diff out out");
    expect_status(0);
    expect_reproduced("wrong scaling");
    expect_reproduced("wrong arrays");
}

Test(mixed_formats, files_give_each_operand_its_width) {
    conform(
        "gen --op mul --operands e2m1,f32 --format bf16 --domain 'a=[3,3]' --domain 'b=[0.5,0.5]' --answers");
    cr_expect_str_eq(last.out, "5 3F000000 3FC0\n");
    put_file("cases.txt", "5 3F000000 3FC0\n5 3F800000 4040\n5 40000000 40C0\n5 40800000 4141\n");
    conform("verify --op mul --operands e2m1,f32 --format bf16 cases.txt");
    expect_status(1);
    expect_in(last.out, "0x5 (3), 0x40800000 (4) gave 0x4141");
    put_file("wide.txt", "3C00 05 4200\n3C00 05 4200\n3C00 05 4200\n3C00 15 4200\n");
    conform("verify --op mul --operands f16,e2m1 --format f16 wide.txt");
    expect_status(2);
    expect_in(last.err, "has more bits than its format");
    conform("explain --op add --operands bf16,f64 --format f32 1 0x1p-24 --got 1");
    expect_status(0);
    expect_in(last.out, "midway between its neighbours");
}

// It is wrong for one code of its 8-bit operand.
static int scale(void *context, struct conform_batch *batch) {
    (void)context;
    for (size_t i = 0; i < batch->n; i++) {
        uint8_t b = ((const uint8_t *)batch->b)[i];
        ((float *)batch->out)[i] =
            f32_of((uint32_t)((const uint16_t *)batch->a)[i] << 16) * (float)(b == 77 ? 78 : b);
    }
    return 0;
}

Test(mixed_formats, a_function_gets_arrays_of_each_format) {
    conform_record *record =
        conform_check("mul", "f32", "quick; operands bf16, u8; domain a=[1,4]", NULL, scale, NULL);
    cr_expect_eq(conform_count(record, "inputs"), 257 * 256, "%s", conform_text(record, "summary"));
    cr_expect_eq(conform_count(record, "failing"), 257);
    conform_free(record);
}

Test(mixed_formats, what_has_no_meaning_is_refused) {
    static const char *const cases[][2] = {
        {"--op add --format f32 --expr a --operands bf16",
         "add has 2 operands, and 'operands' lists 1 format"},
        {"--op add --format f32 --expr a --operands bf16,", "unknown format ''"},
        {"--op add --format f32 --expr a --operands f16,f16,f16,f16,f16,f16",
         "more formats than any operation takes"},
        {"--op add --format f32 --expr a --operands bf16,f32 --from f16", "--from or --operands, not both"},
        {"--op add --format f32 --expr a --operands f32,c64", "complex formats go with"},
        {"--op add --format f64 --expr a", "not in f64"},
        {"--op convert --from i32 --format f64 --expr a", "must be f32 or a narrower float"},
    };
    expect_refusals(cases, G_N_ELEMENTS(cases));
}
