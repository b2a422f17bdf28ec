// With a CUDA toolkit and no GPU: every kernel compiles to a cubin.
#include "devices/nvrtc.h"
#include "kernels/embedded.h"
#include "kernels/source.h"
#include "runner/selftest.h"
#include <criterion/criterion.h>

static struct nvrtc *nvrtc;

static void find_toolkit(void) {
    g_autoptr(GError) error = NULL;
    g_setenv("XDG_CACHE_HOME", SCRATCH "/cache", true);
    nvrtc = nvrtc_open(&error);
    if (!nvrtc)
        cr_skip_test("NO CUBINS WERE COMPILED: %s", error->message);
}

static void close_toolkit(void) {
    nvrtc_close(nvrtc);
}

TestSuite(cubins, .init = find_toolkit, .fini = close_toolkit);

// Frees the source.
static void expect_cubin(char *source, const char *target, const char *const *flags, const char *kernel) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) cubin =
        nvrtc_compile(nvrtc, target, &(struct unit){source, LANGUAGE_CUDA, flags, embedded_gpu_text}, &error);
    cr_assert(cubin, "%s", error ? error->message : "");
    size_t size = 0;
    const char *bytes = g_bytes_get_data(cubin, &size);
    cr_expect(!memcmp(bytes, "\177ELF", 4));
    cr_expect(memmem(bytes, size, kernel, strlen(kernel) + 1), "no %s for %s", kernel, target);
    g_free(source);
}

Test(cubins, screens_and_enumerators) {
    g_autoptr(GArray) checks = selftest_checks();
    for (guint i = 0; i < checks->len; i++) {
        const struct check *check = &g_array_index(checks, struct check, i);
        // The modes after these two share the second one's kernel.
        if (check->contract.round <= ROUND_ZERO)
            expect_cubin(source_for_screen(check_rules(check)), i ? "sm_90" : "sm_75", own_kernel_flags,
                         "conform_screen");
    }
    expect_cubin(source_for_operands(), "sm_90", own_kernel_flags, "conform_operands");
}

static void expect_suite(const char *name, const char *target) {
    g_autoptr(Suite) suite = suite_open(name, NULL);
    g_autoptr(GPtrArray) unit = g_ptr_array_new();
    const struct subject *subjects = (const struct subject *)suite->subjects->data;
    for (guint i = 0; i < suite->subjects->len; i++) {
        g_ptr_array_add(unit, (void *)&subjects[i]);
        if (i + 1 < suite->subjects->len && subjects[i + 1].preamble == subjects[i].preamble)
            continue;
        g_autofree char *last = g_strdup_printf(SUBJECT_SYMBOL, (int)unit->len - 1);
        expect_cubin(source_for_subjects(subjects[i].preamble, (const struct subject *const *)unit->pdata,
                                         (int)unit->len, true),
                     target, (const char *const[]){NULL}, last);
        g_ptr_array_set_size(unit, 0);
    }
}

Test(cubins, suite_cuda) {
    expect_suite("cuda", "sm_90");
    expect_suite("cuda", "sm_75");
}

Test(cubins, plain_c_with_its_usual_headers) {
    expect_suite(SOURCE_ROOT "/tests/faults.yaml", "sm_90");
}
