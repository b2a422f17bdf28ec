// libconform shares a thread, and that thread's current GPU, with its caller.
#include "include/conform.h"
#include "tests/program.h"
#include <dlfcn.h>

TestSuite(gpu_caller, .fini = leave_scratch);

static void *driver;
#define DRIVER(name, ...) ((int (*)(__VA_ARGS__))dlsym(driver, #name))

static void load_driver(void) {
    g_setenv("STANDIN_GPUS", "2", true);
    driver = dlopen(STANDIN "/lib/libcuda.so.1", RTLD_NOW);
    cr_assert(driver);
}

// It leaves GPU 0 current, which the stand-in does for either vendor.
static int negate(void *status, struct conform_batch *batch) {
    for (size_t i = 0; i < batch->n; i++)
        ((uint16_t *)batch->out)[i] = ((const uint16_t *)batch->a)[i] ^ 0x8000;
    return DRIVER(hipSetDevice, int)(0) + *(int *)status;
}

static int count_up(void *status, struct conform_batch *batch) {
    for (size_t i = 0; i < batch->n; i++)
        ((int32_t *)batch->out)[i] = (int32_t)i;
    return DRIVER(hipSetDevice, int)(0) + *(int *)status;
}

static void expect_verdict(conform_record *record, enum conform_status status) {
    cr_expect_eq(conform_status_of(record), status, "%s", conform_text(record, "summary"));
    conform_free(record);
}

Test(gpu_caller, a_cuda_context_is_given_back_and_released, .init = use_standin_cuda) {
    load_driver();
    int own = 0, active = 1;
    void *current = NULL;
    DRIVER(cuCtxSetCurrent, void *)(&own);
    expect_verdict(conform_check("neg", "f16", "device cuda:1", NULL, negate, &(int){0}), CONFORM_PASS);
    expect_verdict(conform_check("neg", "f16", "device cuda:1", NULL, negate, &(int){7}), CONFORM_ERROR);
    expect_verdict(
        conform_check("iota", "i32", "quick; longest 64; device cuda:1", NULL, count_up, &(int){0}),
        CONFORM_PASS);
    DRIVER(cuCtxGetCurrent, void **)(&current);
    cr_expect_eq(current, &own);
    DRIVER(cuDevicePrimaryCtxGetState, int, unsigned *, int *)(101, &(unsigned){0}, &active);
    cr_expect_not(active);
}

// The stand-in's memory is the host's. `most` is how many terms it takes in.
static int add_up(void *most, struct conform_batch *batch) {
    float total = -0.0f;
    for (size_t i = 0; i < MIN(batch->n, *(size_t *)most); i++)
        total += ((const float *)batch->a)[i];
    *(float *)batch->out = total;
    return 0;
}

Test(gpu_caller, a_reduction_on_a_gpu_gets_its_verdict, .init = use_standin_cuda) {
    static const char options[] = "quick; longest 64; device cuda:0";
    load_driver();
    expect_verdict(conform_check("sum", "f32", options, NULL, add_up, &(size_t){64}), CONFORM_PASS);
    expect_verdict(conform_check("sum", "f32", options, NULL, add_up, &(size_t){63}), CONFORM_FAIL);
}

Test(gpu_caller, a_hip_device_is_given_back, .init = use_standin_hip) {
    load_driver();
    int current = -1;
    expect_verdict(conform_check("neg", "f16", "device hip:1", NULL, negate, &(int){0}), CONFORM_PASS);
    DRIVER(hipGetDevice, int *)(&current);
    cr_expect_eq(current, 0);
    DRIVER(hipSetDevice, int)(1);
    expect_verdict(conform_check("neg", "f16", "device hip:0", NULL, negate, &(int){0}), CONFORM_PASS);
    DRIVER(hipGetDevice, int *)(&current);
    cr_expect_eq(current, 1);
}
