// Mutants of the array operations and of cmadd, which go through the program and a compiler.
#include "kernels/suite_file.h"
#include "schedule/plan.h"
#include "tests/program.h"

TestSuite(array_mutants, .init = enter_scratch, .fini = leave_scratch);

#define SUM_OF(term) "*out = 0; for (size_t i = 0; i < n; i++) *out += " term

// Right code, and a change that spoils one result of any call.
static const struct {
    const char *terms, *right, *spoil;
} originals[] = {
    {"op: sum, from: u8, format: u32", SUM_OF("x[i]"), "*out ^= 1"},
    {"op: dot, from: i8, format: i32", SUM_OF("x[i] * y[i]"), "*out ^= 1"},
    {"op: argmax, format: f16", "*indices = first_of(x, n, greater_hf)", "*indices = (*indices + 1) % n"},
    {"op: argmin, format: f16", "*indices = first_of(x, n, less_hf)", "*indices = (*indices + 1) % n"},
    {"op: topk, format: f16", "insert_all(x, n, k, out, indices, greater_hf)", "out[k - 1] ^= 0x4000"},
    {"op: sort, format: f16, workspace: 1200", "insert_all(x, n, n, out, workspace, less_hf)",
     "out[n / 2] ^= 0x4000"},
    {"op: argsort, format: f16", "insert_all(x, n, n, 0, indices, less_hf)", "*indices = indices[1]"},
    {"op: iota, format: bf16", "for (size_t i = 0; i < n; i++) out[i] = to_bf(i)", "out[n - 1] ^= 1"},
    {"op: fill_random, format: u32", "for (size_t i = 0; i < n; i++) out[i] = word_at(offset + i, key)",
     "out[n / 3] ^= 1"},
};

static json_int_t calls_of_length(const struct plan *plan, size_t subject, uint64_t n) {
    g_auto(ArrayCases) cases = plan_cases(plan, subject);
    json_int_t calls = 0;
    for (uint64_t i = 0; i < cases.count; i++)
        calls += cases_at(&cases, i).n == n ? (json_int_t)cases_at(&cases, i).m : 0;
    return calls;
}

Test(array_mutants, at_one_length_are_caught_with_their_counts) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) file =
        g_string_new("include: " SOURCE_ROOT "/tests/array_faults.h\nlongest: 300\nsubjects:\n");
    size_t count = G_N_ELEMENTS(originals) * (is_long_run() ? 20 : 1);
    g_autofree int *lengths = g_new(int, count);
    for (size_t i = 0; i < count; i++) {
        size_t k = i % G_N_ELEMENTS(originals);
        lengths[i] = g_rand_int_range(random, 2, 65);
        g_string_append_printf(file, "- {name: mutant %zu, %s, code: '%s; if (n == %d) %s'}\n", i,
                               originals[k].terms, originals[k].right, lengths[i], originals[k].spoil);
    }
    put_file("mutants.yaml", file->str);
    sweep("--quick --suite mutants.yaml");
    g_autoptr(Suite) suite = suite_open("mutants.yaml", NULL);
    g_auto(Plan) plan = {0};
    cr_assert(plan_make(&plan, suite, (struct filters){0},
                        (struct settings){.effort = EFFORT_QUICK, .range = usual_fill_range},
                        &(struct device_info){0}, NULL));
    for (size_t i = 0; i < count; i++) {
        json_int_t failing = number(json_array_get(subjects(), i), "failing"),
                   wanted = calls_of_length(&plan, i, lengths[i]);
        cr_expect(wanted && failing == wanted, "mutant %zu: %lld failing, not %lld", i, failing, wanted);
    }
}

// f16's products and sums of two terms round once through binary64.
Test(array_mutants, of_cmadd_fail_in_the_one_lane_that_is_wrong) {
    put_file(
        "complex.h",
        "static uint32_t fused(uint32_t a, uint32_t b, uint32_t c) { return to_hf((double)hf(a & 0xffff) * hf(b & 0xffff) + hf(c & 0xffff)); }\n"
        "static uint32_t cmadd(uint32_t a, uint32_t b, uint32_t c) {\n"
        "    return fused(a >> 16 ^ 0x8000, b >> 16, fused(a, b, c)) | fused(a >> 16, b, fused(a, b >> 16, c >> 16)) << 16; }\n"
        "static uint32_t spoiled(uint32_t code) { return (code & 0x7fff) > 0x7c00 ? 0 : 0x7e00; }\n");
    static const char *const codes[] = {"cmadd(a, b, c)",
                                        "cmadd(a, b, c) >> 16 << 16 | spoiled(cmadd(a, b, c))",
                                        "(cmadd(a, b, c) & 0xffff) | spoiled(cmadd(a, b, c) >> 16) << 16"};
    for (int i = 0; i < 3; i++) {
        g_autofree char *file = g_strdup_printf(
            "{include: [" SOURCE_ROOT
            "/tests/subjects.h, complex.h], subjects: [{name: m, op: cmadd, format: f16, lanes: 2, code: '%s'}]}",
            codes[i]);
        put_file("mutant.yaml", file);
        sweep("--quick --suite mutant.yaml");
        cr_expect_eq(number(only_subject(), "failing"), i ? number(only_subject(), "inputs") / 2 : 0, "%s",
                     last.out);
        expect_status(!!i);
    }
}
