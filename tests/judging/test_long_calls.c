// Whole-array subjects on long arrays, and subjects that answer differently when they run again.
#include "tests/program.h"

TestSuite(long_calls, .init = enter_scratch, .fini = leave_scratch);

static void put_suite(const char *terms, const char *result) {
    g_autofree char *suite =
        g_strdup_printf("{include: " SOURCE_ROOT "/tests/subjects.h, whole_array: true, %s,\n"
                        " subjects: [{name: mine, code: 'for (size_t i = 0; i < n; i++) out[i] = %s'}]}",
                        terms, result);
    put_file("s.yaml", suite);
}

Test(long_calls, an_input_counts_once_in_each_of_three_passes) {
    put_suite("op: neg, format: f16", "a[i] ^ 0x8000 ^ (a[i] == 0x1234) ^ (a[i] == 0x4321 && n > 65536)");
    sweep("--device cpu --suite s.yaml");
    cr_expect_eq(number(only_subject(), "inputs"), 3 << 16);
    cr_expect_eq(number(only_subject(), "failing"), 3 + 1);
    expect_in(last.out, "4 gross_error");
    json_t *second = json_array_get(json_object_get(only_subject(), "witnesses"), 1);
    expect_text(second, "a", "0x4321");
    cr_expect_gt(number(second, "length"), 65536);
}

// The usual call is one ulp off, which is allowed, and the long one is exact or two off.
Test(long_calls, an_input_keeps_its_worst_result) {
    put_suite("op: convert, from: u8, format: f16, ulp: 1",
              "to_hf(a[i]) + (a[i] != 77 && a[i] != 99 ? 0 : n < 4096 ? 1 : a[i] == 77 ? 0 : 2)");
    sweep("--device cpu --suite s.yaml");
    cr_expect_eq(number(only_subject(), "failing"), 1, "%s", last.out);
    cr_expect_eq(number(only_subject(), "exact"), 3 * 254);
}

Test(long_calls, shards_and_threads_leave_no_trace) {
    put_suite("op: convert, from: f32, format: bf16",
              "n > 4096 && i % 1001 == 0 ? chop_bf(a[i]) : to_bf(a[i])");
    sweep("--device cpu --quick --jobs 1 --suite s.yaml");
    expect_status(1);
    g_autofree char *whole = verdict_text(only_subject());
    for (int i = 0; i < 3; i++)
        conform("--device cpu --quick --jobs 2 --suite s.yaml --shard %d/3 --out part%d", i, i);
    conform("merge part0 part1 part2 --out merged");
    last.record = json_load_file("merged/run.json", 0, NULL);
    g_autofree char *merged = verdict_text(only_subject());
    cr_expect_str_eq(merged, whole);
}

// With -DMENDED, no call is long enough for the fault.
Test(long_calls, the_reproducer_makes_a_long_call) {
    static const char *const faults[] = {"a[LONG && i > n / 2 ? i - n / 2 : i] ^ 0x8000",
                                         "(LONG && (size_t)out % 64 ? out[n] = 0 : 0, a[i] ^ 0x8000)"};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        put_suite("op: neg, format: f16, prelude: '#define LONG (n > 70000 && !MENDED)', flags: -DMENDED=0",
                  faults[i]);
        sweep("--device cpu --suite s.yaml");
        conform("repro out mine");
        for (int mended = 0; mended < 2; mended++) {
            g_autofree char *build =
                g_strdup_printf("cc -DMENDED=%d out/repro/mine_neg_f16.c -o mine -lm", mended);
            spawn(build);
            expect_status(0);
            spawn("./mine");
            expect_status(!mended);
        }
    }
}

// A widened result's bits come from running the subject again.
Test(long_calls, a_second_run_neither_hides_a_wrong_result_nor_drops_one) {
    put_file("s.yaml", "{include: " SOURCE_ROOT
                       "/tests/subjects.h, op: convert, from: f32, format: bf16, widened: true, ulp: 1,\n"
                       " prelude: 'static int calls[2];', subjects: [\n"
                       "{name: at first, code: '!calls[0]++ ? 0x40400000 : a'},\n"
                       "{name: later, code: '!calls[1]++ ? a + 0x10000 : 0x40400000'}]}");
    static const char *const names[] = {"at first", "later"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        conform("explain --device cpu --suite s.yaml --subject '%s' 0x3f800000", names[i]);
        expect_status(1);
        expect_in(last.out, "gave 0x40400000");
    }
}
