// Two implementations are compared, from every door.
#include "include/conform.h"
#include "tests/program.h"

TestSuite(against, .init = enter_scratch, .fini = leave_scratch);

#define NEG "--format bf16 --expr 'a ^ 0x8000' "
// Wrong at 1 and 2, by one code.
#define TWO_FAULTS "'(a ^ 0x8000) + (a == 0x3f80 || a == 0x4000)'"

static json_int_t side(const char *count, size_t which) {
    return json_integer_value(
        json_array_get(json_object_get(json_object_get(only_subject(), "sides"), count), which));
}

static json_t *first_witness_of(const json_t *subject) {
    return json_array_get(json_object_get(subject, "witnesses"), 0);
}

Test(against, counts_the_inputs_that_differ_with_no_operation) {
    sweep(NEG "--against " TWO_FAULTS);
    expect_status(1);
    expect_text(only_subject(), "op", "any_unary");
    cr_expect_eq(number(only_subject(), "inputs"), 65536);
    cr_expect_eq(failing_by(only_subject(), "differs"), 2);
    expect_text(first_witness_of(only_subject()), "a", "0x3f80");
    expect_text(first_witness_of(only_subject()), "got", "0xbf80");
    expect_text(first_witness_of(only_subject()), "want", "0xbf81");
}

Test(against, any_nan_equals_any_nan_but_the_zeros_differ) {
    sweep("--format bf16 --expr a --against '(a & 0x7fff) > 0x7f80 ? 0x7fc0 : a'");
    expect_status(0);
    sweep("--format bf16 --expr a --against 'a == 0x8000 ? 0 : a'");
    cr_expect_eq(failing_by(only_subject(), "differs"), 1);
}

Test(against, says_which_side_is_right) {
    sweep(NEG "--op neg --against " TWO_FAULTS);
    expect_status(1);
    expect_in(last.out, "the subject is right");
    cr_expect(side("exact", 0) == 2 && side("exact", 1) == 0);
    cr_expect(side("failing", 0) == 0 && side("failing", 1) == 2);
    sweep("--format bf16 --op neg --against 'a ^ 0x8000' --expr " TWO_FAULTS);
    expect_text(first_witness_of(only_subject()), "right", "other");
    g_autofree char *csv = file_text("out/failures.csv");
    expect_in(csv, ",other,");
}

// The two differ on every finite input but the zeros, which is more than the screens' tile.
Test(against, judges_both_sides_where_most_inputs_differ) {
    put_file("two.h", "#define PLAIN(a) (((a) & 0x7fff) - 1u >= 0x7f7f)\n");
    sweep(
        "--format bf16 --op neg --include two.h --expr '(a ^ 0x8000) ^ (!PLAIN(a) && a < 0x8000 ? 0x8000 : 0)' "
        "--against '(a ^ 0x8000) ^ (!PLAIN(a) && a > 0x8000 ? 0x8000 : 0)'");
    cr_expect_eq(failing_by(only_subject(), "differs"), 2L * 0x7f7f);
    cr_expect(side("exact", 0) == 0x7f7f && side("exact", 1) == 0x7f7f);
    cr_expect(side("failing", 0) == 0x7f7f && side("failing", 1) == 0x7f7f);
}

Test(against, each_side_has_its_own_flags_and_state) {
    put_file("k.h", "static unsigned calls;\n");
    sweep(
        "--format e4m3 --expr '(a + b) & 0x7e ^ (a == 3 && b == 5 ? K : 0)' --cflags -DK=0 --against-cflags -DK=2");
    expect_status(1);
    expect_text(only_subject(), "op", "any_binary");
    cr_expect_eq(failing_by(only_subject(), "differs"), 1);
    expect_in(text(json_object_get(last.record, "environment"), "against"), "-DK=2");
    sweep("--format bf16 --jobs 1 --include k.h --expr '++calls & 0xff' --against-device cpu");
    expect_status(0);
}

Test(against, a_second_side_that_breaks_is_an_error_and_the_next_subject_runs) {
    put_file("s.yaml", "format: bf16\ncode: a\nsubjects:\n"
                       "- {name: crashes, against: 'a == 7 ? *(volatile int *)0 : a'}\n"
                       "- {name: hangs, against: '({ while (a == 7) { __asm__ volatile(\"\"); } a; })'}\n"
                       "- {name: does not compile, against: 'no_such_thing'}\n"
                       "- {name: same, against: 'a + 0'}\n- {name: judged, op: abs}\n");
    sweep("--suite s.yaml --timeout 2");
    expect_status(3);
    expect_in(text(subject_named("crashes"), "note"), "the second implementation: its process crashed");
    expect_in(text(subject_named("hangs"), "note"), "no progress");
    expect_in(text(subject_named("does not compile"), "note"), "no_such_thing");
    expect_text(subject_named("same"), "status", "pass");
    cr_expect_eq(failing_by(subject_named("judged"), "differs"), 0);
    expect_text(subject_named("judged"), "status", "fail");
}

Test(against, a_gpu_is_compared_with_the_cpu) {
    use_standin_cuda();
    put_file("s.yaml", "portable: true\nformat: bf16\nprelude: |\n"
                       "  #ifdef __CUDACC_RTC__\n  #define ODD 0x1234\n  #else\n  #define ODD -1\n  #endif\n"
                       "subjects:\n- {name: one, op: neg, code: '(a ^ 0x8000) + ((int)a == ODD)'}\n"
                       "- {name: total, op: sum, code: 'out[0] = 0'}\n");
    for (int turn = 0; turn < 2; turn++) {
        sweep("--suite s.yaml --device %s --against-device %s", turn ? "cpu" : "cuda:0",
              turn ? "cuda:0" : "cpu");
        expect_status(1);
        cr_expect_eq(failing_by(subject_named("one"), "differs"), 1);
        expect_text(first_witness_of(subject_named("one")), "right", turn ? "subject" : "other");
        expect_text(subject_named("total"), "status", "skipped");
    }
}

Test(against, shards_waivers_and_reproducers_work) {
    static const char run[] =
        "--op add --format e4m3 --expr 'a + b & 0x7e' --against '(a + b & 0x7e) ^ 2 * (a == b)' ";
    sweep("%s", run);
    g_autofree char *whole = verdict_text(only_subject());
    cr_expect_eq(failing_by(only_subject(), "differs"), 256);
    conform("%s --shard 0/2 --out s0", run);
    conform("%s --shard 1/2 --out s1", run);
    conform("merge s0 s1 --out merged");
    json_auto_t *record = json_load_file("merged/run.json", 0, NULL);
    g_autofree char *merged = verdict_text(json_array_get(json_object_get(record, "subjects"), 0));
    cr_expect_str_eq(merged, whole);
    conform("repro merged 'a + b & 0x7e' --out r");
    expect_status(0);
    spawn("sh -c 'cc r/*.c -o repro && ./repro'");
    expect_status(1);
    put_file("w.yaml", "- {subject: '*', cause: differs, reason: known, ticket: T-1, expires: 2999-01-01}\n");
    sweep("%s --waivers w.yaml", run);
    expect_status(0);
}

Test(against, shards_of_another_second_side_do_not_merge) {
    put_file("k.h", "#define K 0\n#define L 0\n");
    put_file("s.yaml", "{format: bf16, include: k.h, code: a + K, against: a + L}\n");
    conform("--suite s.yaml --shard 0/2 --out s0");
    put_file("k.h", "#define K 0\n#define L 1\n");
    conform("--suite s.yaml --shard 1/2 --out s1");
    conform("merge s0 s1 --out out");
    expect_status(2);
}

Test(against, explain_and_verify_compare_too) {
    conform("explain --op neg " NEG "--against " TWO_FAULTS " 2");
    expect_status(1);
    expect_in(last.out, "the subject is right");
    conform("explain " NEG "--against " TWO_FAULTS " 3");
    expect_status(0);
    put_file("results.txt", "3f80 bf80\n4040 c040\n");
    sweep("verify --op neg --format bf16 --against " TWO_FAULTS " results.txt");
    expect_status(1);
    cr_expect(number(only_subject(), "inputs") == 2 && failing_by(only_subject(), "differs") == 1);
    cr_expect_eq(number(first_witness_of(only_subject()), "line"), 1);
}

// With a context, the last result of a call of odd length is wrong.
static int negate(void *wrong_tail, struct conform_batch *batch) {
    for (size_t i = 0; i < batch->n; i++)
        ((uint16_t *)batch->out)[i] = ((const uint16_t *)batch->a)[i] ^ 0x8000;
    if (wrong_tail && batch->n % 2)
        ((uint16_t *)batch->out)[batch->n - 1] = 0x1234;
    return 0;
}

Test(against, the_library_compares_functions_in_calls_of_any_length) {
    conform_record *same = conform_compare("any_unary", "f16", NULL, "f", negate, NULL, negate, NULL);
    cr_expect(conform_status_of(same) == CONFORM_PASS && conform_count(same, "exact") == 65536);
    conform_record *tail = conform_compare("any_unary", "f16", "quick", "f", negate, &last, negate, NULL);
    cr_expect(conform_status_of(tail) == CONFORM_FAIL && conform_count(tail, "differs") > 0);
    conform_record *alone = conform_check("neg", "f16", "against a", "f", negate, NULL);
    cr_expect_eq(conform_status_of(alone), CONFORM_BAD_INPUT);
    conform_free(same);
    conform_free(tail);
    conform_free(alone);
}

Test(against, refusals_name_the_cause) {
    static const char *const cases[][2] = {
        {"--format bf16 --against a", "--against goes with --expr"},
        {"--format bf16 --op any_unary --expr a", "needs 'against'"},
        {"--format bf16 --op sum --expr 'out[0] = 0' --against 'out[0] = 1'", "takes arrays"},
        {NEG "--against 'a +'", "--against does not compile"},
        {NEG "--against-device nowhere", "nowhere"},
        {"verify --op neg --format bf16 --against-device cpu -", "the code of --against"},
    };
    expect_refusals(cases, G_N_ELEMENTS(cases));
}
