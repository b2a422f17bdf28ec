// With a vendor's toolkit and no GPU: every kernel compiles to that vendor's machine code.
#include "devices/gpu.h"
#include "kernels/embedded.h"
#include "kernels/source.h"
#include "runner/selftest.h"
#include <criterion/criterion.h>
#include <criterion/parameterized.h>

struct target {
    char name[16];
};

static const struct back_end *back_end;
static struct rtc *rtc;

static void open_toolkit(const char *target) {
    g_autoptr(GError) error = NULL;
    struct device_info info = {0};
    g_strlcpy(info.target, target, sizeof info.target);
    g_setenv("XDG_CACHE_HOME", SCRATCH "/cache", true);
    back_end = g_str_has_prefix(target, "gfx") ? &hip_back_end : &cuda_back_end;
    rtc = back_end == &hip_back_end ? hiprtc_open(&info, &error) : nvrtc_open(&info, &error);
    if (!rtc)
        cr_skip_test("NOTHING WAS COMPILED FOR %s: %s", target, error->message);
}

static void close_toolkit(void) {
    rtc_close(rtc);
}

TestSuite(machine_code, .fini = close_toolkit);

// Frees the source.
static void expect_kernel(char *source, const char *const *flags, const char *kernel) {
    g_autoptr(GError) error = NULL;
    enum language language = back_end == &hip_back_end ? LANGUAGE_HIP : LANGUAGE_CUDA;
    g_autoptr(GBytes) image =
        rtc_compile(rtc, &(struct unit){source, language, flags, embedded_gpu_text}, &error);
    cr_assert(image, "%s", error ? error->message : "");
    size_t size = 0;
    const char *bytes = g_bytes_get_data(image, &size);
    cr_expect(!memcmp(bytes, "\177ELF", 4));
    cr_expect(memmem(bytes, size, kernel, strlen(kernel) + 1), "no %s", kernel);
    g_free(source);
}

static void expect_suite(const char *name) {
    g_autoptr(Suite) suite = suite_open(name, NULL);
    g_autoptr(GPtrArray) unit = g_ptr_array_new();
    const struct subject *subjects = (const struct subject *)suite->subjects->data;
    for (guint i = 0; i < suite->subjects->len; i++) {
        g_ptr_array_add(unit, (void *)&subjects[i]);
        if (i + 1 < suite->subjects->len && subjects[i + 1].preamble == subjects[i].preamble)
            continue;
        g_autofree char *last = g_strdup_printf(SUBJECT_SYMBOL, (int)unit->len - 1);
        expect_kernel(source_for_subjects(subjects[i].preamble, (const struct subject *const *)unit->pdata,
                                          (int)unit->len, true),
                      (const char *const[]){NULL}, last);
        g_ptr_array_set_size(unit, 0);
    }
}

Test(machine_code, screens_and_enumerators) {
    open_toolkit("sm_90");
    g_autoptr(GArray) checks = selftest_checks();
    for (guint i = 0; i < checks->len; i++) {
        const struct check *check = &g_array_index(checks, struct check, i);
        // The modes after these two share the second one's kernel.
        if (check->contract.round <= ROUND_ZERO)
            expect_kernel(source_for_screen(check), back_end->strict_flags, "conform_screen");
    }
    expect_kernel(source_for_operands(), back_end->strict_flags, "conform_operands");
}

Test(machine_code, suite_cuda) {
    open_toolkit("sm_90");
    expect_suite("cuda");
}

Test(machine_code, plain_c_with_its_usual_headers) {
    open_toolkit("sm_90");
    expect_suite(SOURCE_ROOT "/tests/faults.yaml");
}
