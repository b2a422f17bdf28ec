// Fills and reductions, as users meet them.
#include "tests/program.h"

TestSuite(arrays, .init = enter_scratch, .fini = leave_scratch);

#define ARRAYS "--device cpu --quick --suite '" SOURCE_ROOT "/tests/arrays.yaml' "

static json_t *failing_witness(const char *name, const char *cause) {
    size_t i = 0;
    json_t *w = NULL;
    json_array_foreach (json_object_get(subject_named(name), "witnesses"), i, w)
        if (!strcmp(text(w, "class"), "failing") && !strcmp(text(w, "cause"), cause))
            return w;
    cr_assert_fail("%s has no %s:\n%s", name, cause, last.out);
    return NULL;
}

static void expect_case(const char *name, const char *cause, const char *part) {
    g_autofree char *spaced = g_strconcat(text(failing_witness(name, cause), "case"), " ", NULL);
    cr_expect(strstr(spaced, part), "%s: no '%s' in '%s'", name, part, spaced);
}

Test(arrays, faults_are_caught_and_shrunk_to_their_least_length) {
    sweep(ARRAYS);
    expect_statuses_as_named();
    expect_case("wrong dropped tail", "exact_sum_missed", "m=1 n=17 ");
    expect_case("wrong counted twice", "exact_sum_missed", "m=1 n=1025 ");
    expect_case("wrong overwrites", "exact_sum_missed", "n=1 ");
    expect_case("wrong narrow accumulator", "exact_sum_missed", "n=3 ");
    expect_case("wrong last of a long narrow sum", "exact_sum_missed", "n=4001 ");
    expect_case("wrong assumes alignment", "nan_invented", "misalign=1 ");
    expect_case("wrong changes its input", "changed_input", "n=1 ");
    expect_case("wrong unstable", "tie_order", "m=1 n=2 ");
    expect_case("wrong sticks at NaN", "nan_order", "n=2 ");
    expect_case("wrong loses a zero's sign", "value_not_in_input", "m=1 ");
    expect_case("wrong values not in the input", "value_not_in_input", "n=10 ");
    expect_case("wrong index repeated", "bad_index", "n=2 k=2 ");
    expect_case("wrong 32-bit counter", "gross_error", "n=2 ");
    expect_case("wrong upper bound", "upper_bound_reached", "n=1 ");
    expect_text(failing_witness("wrong upper bound", "upper_bound_reached"), "want", "0x3f7f");
    expect_case("wrong write past the end", "wrote_outside_output", "n=1 ");
    expect_case("wrong 16-bit index", "gross_error", "n=65537 ");
    expect_text(subject_named("right adding"), "across_runs", "same");
}

Test(arrays, a_recorded_case_fails_again_by_itself) {
    sweep(ARRAYS "--subject 'wrong index in f16'");
    json_auto_t *first = json_incref(json_array_get(json_object_get(only_subject(), "witnesses"), 0));
    sweep(ARRAYS "--subject 'wrong index in f16' --case '%s'", text(first, "case"));
    expect_status(1);
    cr_expect_eq(number(only_subject(), "inputs"), 1);
    json_object_set_new(first, "step", json_integer(0)); // it is now the only case
    cr_expect(json_equal(first, json_array_get(json_object_get(only_subject(), "witnesses"), 0)));
}

Test(arrays, the_examples_that_shipped) {
    sweep(ARRAYS "--subject 'wrong narrow accumulator' --case 'pattern=ones n=70000'");
    expect_in(last.out, "is 0x4380 (256), want 0x4789");
    sweep(ARRAYS "--subject 'wrong index in f16' --case 'pattern=close n=99999 position=2709'");
    expect_in(last.out, "(2708), want 0x00000a95 (2709)");
}

Test(arrays, the_published_words_and_draws) {
    static const char *const cases[][2] = {{"u32", "0x5cc8f386, 0x073b54b0, 0xbbce4f64, 0x5ee98452"},
                                           {"f32", "0x3f93fb30, 0x3ea428a7, 0xbed4f872, 0x3f96a3e6"}};
    for (int i = 0; i < 2; i++) {
        conform(
            "--device cpu --op fill_random --format %s --case 'n=4 key=1019827666124465388 offset=12345678901234567890' "
            "--expr 'const uint32_t w[] = {%s}; memcpy(out, w, 16)'",
            cases[i][0], cases[i][1]);
        expect_status(0);
    }
}

Test(arrays, the_range_is_the_users_to_choose) {
    static const char planted[] =
        "--device cpu --quick --op fill_random --format u32 --include '" SOURCE_ROOT "/tests/array_faults.h' "
        "--expr 'for (size_t i = 0; i < n; i++) out[i] = word_at(offset + i, key) ^ (key == 77 && offset + i == 5999999)'";
    sweep("%s --key 77 --offset 5000000 --count 999999", planted);
    expect_status(0);
    sweep("%s --key 77 --offset 5000000 --count 1000000", planted);
    cr_expect_eq(number(only_subject(), "failing"), 1);
    expect_in(last.out, "n=1 key=77 offset=5999999'");
}

Test(arrays, bits_that_change_are_reported) {
    put_file(
        "s.yaml",
        "{op: sum, format: f32, longest: 5000, subjects: [\n"
        "{name: by turns, code: 'static int turn; turn++; *out = 0; for (size_t i = 0; i < n; i++) *out += x[turn & 1 ? i : n - 1 - i]'},\n"
        "{name: by address, code: '*out = 0; for (size_t i = 0; i < n; i++) *out += x[(size_t)x % 256 ? i : n - 1 - i]'}]}");
    sweep("--device cpu --suite s.yaml");
    expect_status(0);
    expect_text(subject_named("by turns"), "across_runs", "different");
    expect_text(subject_named("by address"), "across_runs", "same");
    expect_text(subject_named("by address"), "across_launches", "different");
}

Test(arrays, bad_cases_and_contracts_are_refused) {
    static const char *const cases[][2] = {
        {ARRAYS "--subject 'right iota' --case 'pattern=ones n=3'", "another kind of operation"},
        {ARRAYS "--subject 'right top-k' --case 'pattern=few n=3 k=4'", "k lies between"},
        {ARRAYS "--subject 'right iota' --case 'n=2^40'", "n takes a whole number"},
        {ARRAYS "--subject 'right iota' --case 'lenght=3'", "unknown name"},
        {ARRAYS "--subject 'right iota' --key 5", "fill_random"},
        {"--op sum --format i8 --expr 1", "give both"},
        {"--op sum --format f16 --from f32 --expr 1", "accumulator"},
        {"--op sum --format f16 --ulp 1 --expr 1", "no ulp"},
        {"--op add --format c64 --expr 1", "complex"}};
    expect_refusals(cases, G_N_ELEMENTS(cases));
}

Test(sweeps, kernels_in_waves_of_32_and_64, .init = use_standin_hip) {
    for (int i = 0; i < 2; i++) {
        g_setenv("STANDIN_TARGET", i ? "gfx90a" : "gfx1100", true);
        sweep("--device hip:0 --quick --suite '" SOURCE_ROOT "/tests/kernels.yaml' %s",
              i ? "" : "--op sum,argmax");
        expect_statuses_as_named();
    }
    expect_case("wrong fill depends on the grid", "gross_error", "n=65 threads=64 blocks=1 ");
    expect_case("wrong second block overwrites", "exact_sum_missed", "n=65 threads=64 blocks=2 ");
}

Test(sweeps, a_gpu_screens_a_long_fill_itself, .init = use_standin_cuda) {
    static const char fill[] =
        "--op fill_random --format bf16 --include '" SOURCE_ROOT "/tests/array_faults.h' "
        "--case 'n=2^25 key=1019827666124465388 threads=64 blocks=1' --expr 'for (size_t i = threadIdx.x; i < n; i += 64) "
        "out[i] = to_bf(draw_at(offset + i, key, low, high))";
    g_setenv("STANDIN_LOG", "log", true);
    sweep("--device cuda:0 %s'", fill);
    expect_status(0);
    g_autofree char *log = file_text("log");
    cr_expect(g_str_has_suffix(log, "download 8\n"), "%s", log);
    sweep("--device cuda:0 %s ^ (i == 30000000)'", fill);
    cr_expect_eq(number(only_subject(), "failing"), 1);
    sweep("--device cuda:0 %s; out[n] = 0'", fill);
    cr_expect_gt(failing_by(only_subject(), "wrote_outside_output"), 0);
}
