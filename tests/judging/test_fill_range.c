// Random fills that promise only a range.
#include "tests/program.h"

TestSuite(fill_range, .init = enter_scratch, .fini = leave_scratch);

// The generator has a state of its own, and ignores the key.
static const char suite[] =
    "flags: -O1\n"
    "op: fill_random\n"
    "format: bf16\n"
    "longest: 5000\n"
    "interval: [0, 1]\n"
    "prelude: |\n"
    "  static uint64_t state;\n"
    "  static float unit(void) { return ((state = state * 6364136223846793005u + 1) >> 40) * 0x1p-24f; }\n"
    "  static uint32_t bits(float f) { uint32_t x; memcpy(&x, &f, 4); return x; }\n"
    "  static uint16_t nearest(float f) { return (bits(f) + 0x8000) >> 16; }\n"
    "  #define EACH(value) for (size_t i = 0; i < n; i++) out[i] = (value)\n"
    "subjects:\n"
    "  - {name: right chopped, only_range: open_high, code: EACH(bits(unit()) >> 16)}\n"
    "  - {name: right rounded, only_range: closed, code: EACH(nearest(unit()))}\n"
    "  - {name: right flipped, only_range: open_low, code: EACH(nearest(1 - unit()))}\n"
    "  - {name: right f64, only_range: open, format: f64, types: {f64: double}, code: EACH(unit() + 0x1p-25)}\n"
    "  - {name: right inexact end, only_range: closed, interval: [-0.3, 0.3], code: EACH(nearest(low + unit() * (high - low)))}\n"
    "  - {name: right as the poison, only_range: open, format: f16, interval: [0, 255], code: EACH(0x5a5a)}\n"
    "  - {name: wrong rounded, only_range: open_high, code: EACH(nearest(unit()))}\n"
    "  - {name: wrong minus zero, only_range: open, code: 'EACH(i == 77 ? 0x8000 : 0x3f00)'}\n"
    "  - {name: wrong nan, only_range: closed, code: 'EACH(i == 300 ? 0x7fc0 : 0x3f00)'}\n"
    "  - {name: wrong negative, only_range: closed, code: EACH(nearest(unit() - 0.5f))}\n"
    "  - {name: wrong nothing, only_range: closed, code: (void)0}\n"
    "  - {name: wrong tail, only_range: open, format: f16, interval: [0, 255], code: 'for (size_t i = 1; i < n; i++) out[i - 1] = 1'}\n";

Test(fill_range, ends_nans_and_unwritten_elements) {
    put_file("fills.yaml", suite);
    sweep("--suite fills.yaml --device cpu --quick --count 100000");
    expect_statuses_as_named();
    static const char *const causes[][2] = {{"wrong rounded", "upper_bound_reached"},
                                            {"wrong minus zero", "lower_bound_reached"},
                                            {"wrong nan", "nan_invented"},
                                            {"wrong negative", "out_of_range"},
                                            {"wrong nothing", "not_written"},
                                            {"wrong tail", "not_written"}};
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        cr_expect_eq(failing_by(subject_named(causes[i][0]), causes[i][1]),
                     number(subject_named(causes[i][0]), "failing"), "%s\n%s", causes[i][0], last.out);
    cr_expect_gt(number(subject_named("right inexact end"), "within_ulp"), 0);
    conform("repro out 'wrong rounded' --out again");
    spawn("sh -c 'cd again && cc *.c -o wrong && ./wrong'");
    expect_status(1);
    expect_in(last.out, "got 0x3f80, which is not in the interval");
    spawn("sh -c 'cd again && sed -i s/+.0x8000// *.c && cc *.c -O2 -o mended && ./mended'");
    expect_status(0);
}

Test(fill_range, what_has_no_range_is_refused) {
    static const char *const cases[][2] = {
        {"--op fill_random --format u32 --expr 0 --contract 'only_range open'", "this format has none"},
        {"--op iota --format f32 --expr 0 --contract 'only_range open'", "goes with fill_random"},
        {"--op fill_random --format bf16 --expr 0 --contract 'only_range open; interval 1, 1.001'",
         "no number in"},
        {"--op fill_random --format f32 --expr 0 --contract 'only_range closed; half_open'", "contradicts"}};
    expect_refusals(cases, G_N_ELEMENTS(cases));
}
