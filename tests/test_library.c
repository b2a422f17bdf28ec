// libconform, in this process.
#include "include/conform.h"
#include "tests/array_faults.h"
#include "tests/program.h"
#include <fenv.h>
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
    expect_check(conform_check("sum", "f32", "from bf16, quick", NULL, sum, &self), CONFORM_PASS, "rows");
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

// The stand-in's device memory is the host's.
Test(sweeps, a_function_can_take_its_arrays_on_a_gpu, .init = use_standin_hip) {
    pthread_t self = pthread_self();
    expect_check(conform_check("add", "bf16", "quick; device hip:0", NULL, add, NULL), CONFORM_PASS, "exact");
    expect_check(conform_check("add", "bf16", "quick; device hip:0", NULL, add, ""), CONFORM_FAIL,
                 "gave 0x4001");
    // Its result is in no allocation of the device's.
    expect_check(conform_check("sum", "f32", "from bf16; quick; device hip:0", NULL, sum, &self),
                 CONFORM_ERROR, "HIP could not");
}
