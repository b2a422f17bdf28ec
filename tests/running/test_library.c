// libconform, in this process.
#include "include/conform.h"
#include "tests/array_faults.h"
#include "tests/program.h"
#include <fenv.h>
#include <mpfr.h>
#include <pthread.h>

TestSuite(library, .init = enter_scratch, .fini = leave_scratch);

// With a context, it is wrong wherever a is 1.
static int add(void *faulty, struct conform_batch *batch) {
    const uint16_t *a = batch->a, *b = batch->b;
    for (size_t i = 0; i < batch->n; i++)
        ((uint16_t *)batch->out)[i] =
            to_bf(bf(a[i]) + bf(b[i])) ^ (faulty && a[i] == 0x3f80 && b[i] == 0x3f80);
    return 0;
}

static int less(void *context, struct conform_batch *batch) {
    (void)context;
    for (size_t i = 0; i < batch->n; i++)
        ((uint8_t *)batch->out)[i] =
            hf(((const uint16_t *)batch->a)[i]) < hf(((const uint16_t *)batch->b)[i]);
    return 0;
}

static int sum(void *thread, struct conform_batch *batch) {
    static float total;
    total = sum_bf(batch->a, 0, batch->n);
    batch->out = &total;
    return !pthread_equal(*(pthread_t *)thread, pthread_self());
}

static int idle(void *status, struct conform_batch *batch) {
    (void)batch;
    return fegetround() == FE_UPWARD ? *(int *)status : 99;
}

static void expect_check(conform_record *record, enum conform_status status, const char *says) {
    cr_expect_eq(conform_status_of(record), status, "%s", conform_text(record, "summary"));
    expect_in(conform_text(record, "summary"), says);
    conform_free(record);
}

Test(library, a_function_is_swept_and_its_record_is_the_programs) {
    expect_check(conform_check("add", "bf16", "quick", "mine", add, NULL), CONFORM_PASS, "PASS  mine");
    expect_check(conform_check("lt", "half", "quick; jobs 1", NULL, less, NULL), CONFORM_PASS, "exact");
    conform_record *record = conform_check("add", "bf16", "quick", "mine", add, "");
    cr_expect_gt(conform_count(record, "gross_error"), 0);
    cr_expect_eq(conform_count(record, "exact") + conform_count(record, "failing"),
                 conform_count(record, "inputs"));
    cr_expect_null(conform_text(record, "other.txt"));
    put_file("run.json", conform_text(record, "run.json"));
    expect_check(record, CONFORM_FAIL, "0x3f80 (1), 0x3f80 (1) gave 0x4001");
    conform("report .");
    expect_status(0);
    expect_in(last.out, "FAIL  mine");
    expect_check(conform_check("add", "bf16", "quick; ulp 1", NULL, add, ""), CONFORM_PASS, "within-ulp");
}

Test(library, a_reduction_is_called_on_the_callers_thread) {
    pthread_t self = pthread_self();
    expect_check(conform_check("sum", "f32", "from bf16; quick", NULL, sum, &self), CONFORM_PASS, "rows");
}

Test(library, trouble_is_a_status_and_the_callers_modes_are_kept) {
    fesetround(FE_UPWARD);
    expect_check(conform_check("add", "f16", "quick", NULL, idle, &(int){7}), CONFORM_ERROR,
                 "the function returned 7");
    expect_check(conform_check("add", "f16", "quick", NULL, idle, &(int){0}), CONFORM_FAIL, "gave 0x5a5a");
    cr_expect_eq(fegetround(), FE_UPWARD);
    expect_check(conform_check("ad", "f16", NULL, NULL, add, NULL), CONFORM_BAD_INPUT, "did you mean 'add'");
    expect_check(conform_check("add", "f16", "flush_input", NULL, add, NULL), CONFORM_BAD_INPUT,
                 "did you mean 'flush_inputs'");
    expect_check(conform_check(NULL, NULL, NULL, NULL, NULL, NULL), CONFORM_BAD_INPUT, "needs an operation");
}

// Negation, with one fault in calls of `least` to `most` elements.
struct negation {
    enum { RIGHT, TAIL, ONE_INPUT, OVERRUN, UNDERRUN, MISALIGNED, WRAPPED_INDEX } fault;
    size_t least, most;
    const char *says;
};

static int negate(void *context, struct conform_batch *batch) {
    const struct negation *n = context;
    const uint16_t *a = batch->a;
    uint16_t *out = batch->out;
    int fault = batch->n >= n->least && batch->n <= n->most ? (int)n->fault : RIGHT;
    for (size_t i = 0; i < (fault == TAIL ? batch->n / 8 * 8 : batch->n); i++)
        out[i] = a[fault == WRAPPED_INDEX ? i % 65536 : i] ^ 0x8000 ^ (fault == ONE_INPUT && a[i] == 0x1234) ^
                 (fault == MISALIGNED && !i && (uintptr_t)a % 16);
    if (fault == OVERRUN || fault == UNDERRUN)
        out[fault == OVERRUN ? (ptrdiff_t)batch->n + 3 : -1] = 0;
    return 0;
}

Test(library, a_function_meets_short_odd_and_long_calls) {
    static const struct negation faults[] = {
        {TAIL, 1, SIZE_MAX, "element 0 with n = 1"}, {TAIL, 43, 43, "with n = 43"},
        {OVERRUN, 5, 5, "n = 5 wrote outside"},      {OVERRUN, 65536, 65536, "n = 65536 wrote outside"},
        {UNDERRUN, 2, 2, "n = 2 wrote outside"},     {MISALIGNED, 16, SIZE_MAX, "element 0 with"},
        {WRAPPED_INDEX, 1, SIZE_MAX, "n = 1048639"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        expect_check(conform_check("neg", "f16", "quick", NULL, negate, (void *)&faults[i]), CONFORM_FAIL,
                     faults[i].says);
    expect_check(conform_check("neg", "f16", NULL, NULL, negate, &(struct negation){RIGHT}), CONFORM_PASS,
                 "all 65,536 inputs: exact");
    conform_record *record =
        conform_check("neg", "f16", NULL, NULL, negate, &(struct negation){ONE_INPUT, 1, 3});
    cr_expect_eq(conform_count(record, "inputs"), 65536);
    cr_expect_eq(conform_count(record, "failing"), 1);
    expect_in(conform_text(record, "run.json"), "\"distinct_failing\": 1,");
    expect_check(record, CONFORM_FAIL, "gave 0x9235");
}

// Its short calls lose the sign of -0 + -0, which is one pair in 2^32.
static int add_with_careless_tail(void *context, struct conform_batch *batch) {
    add(context, batch);
    for (size_t i = 0; i < batch->n && batch->n < 8; i++)
        ((uint16_t *)batch->out)[i] *= ((uint16_t *)batch->out)[i] != 0x8000;
    return 0;
}

Test(library, short_calls_meet_special_values) {
    expect_check(conform_check("add", "bf16", "quick", NULL, add_with_careless_tail, NULL), CONFORM_FAIL,
                 "gave 0x0000");
    if (is_long_run())
        expect_check(conform_check("add", "bf16", NULL, NULL, add_with_careless_tail, NULL), CONFORM_FAIL,
                     "gave 0x0000");
}

// It sets its modes once, as a library does that starts lazily.
static int lazy_sum(void *calls, struct conform_batch *batch) {
    if (!(*(int *)calls)++) {
        fesetround(FE_DOWNWARD);
        mpfr_set_emax(2);
    }
    return add(NULL, batch);
}

Test(library, modes_that_a_call_sets_stay_with_the_function) {
    // Rounding down, x + -x is -0.
    expect_check(conform_check("add", "bf16", "quick", NULL, lazy_sum, &(int){0}), CONFORM_FAIL,
                 "gave 0x8000");
    cr_expect_eq(fegetround(), FE_DOWNWARD);
    cr_expect_eq(mpfr_get_emax(), 2);
}

Test(library, options_that_disagree_are_refused) {
    static const char *const options[][3] = {
        {"add", "ulp 1; ulp 2", "given twice"}, {"add", "seed 1; seed 2", "given twice"},
        {"add", "quick; full", "not both"},     {"add", "case n=3", "array operation"},
        {"sum", "case n=3 n=4", "given twice"}, {"sum", "case m=3", "has a length"}};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        expect_check(conform_check(options[i][0], "bf16", options[i][1], NULL, add, NULL), CONFORM_BAD_INPUT,
                     options[i][2]);
    expect_check(conform_check("neg", "f16", "quick; device cpu; quick; device cpu", NULL, negate,
                               &(struct negation){RIGHT}),
                 CONFORM_PASS, "exact");
}

// The stand-in's device memory is the host's.
Test(sweeps, a_function_can_take_its_arrays_on_a_gpu, .init = use_standin_hip) {
    pthread_t self = pthread_self();
    expect_check(conform_check("add", "bf16", "quick; device hip:0", NULL, add, NULL), CONFORM_PASS, "exact");
    expect_check(conform_check("add", "bf16", "quick; device hip:0", NULL, add, ""), CONFORM_FAIL,
                 "gave 0x4001");
    expect_check(conform_check("add", "bf16", "quick; device hip:0", NULL, add_with_careless_tail, NULL),
                 CONFORM_FAIL, "gave 0x0000");
    // Its result is in no allocation of the device's.
    expect_check(conform_check("sum", "f32", "from bf16; quick; device hip:0", NULL, sum, &self),
                 CONFORM_ERROR, "HIP could not");
}
