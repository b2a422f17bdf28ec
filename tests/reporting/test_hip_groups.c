// The faults that docs/findings.md lists for ROCm 6.4, as the groups of a real run.
#include "devices/toolkit.h"
#include "tests/program.h"
#include "tests/toolkit.h"

TestSuite(hip_groups, .init = enter_scratch, .fini = leave_scratch);

// One for each row of that page's tables, and one for clang's fault. Each matches
// "SUBJECT|FROM|FORMAT|CAUSE".
static const char *const faults[] = {
    "^__hgt2\\|\\|bf16",
    "^__hisnan2\\|\\|bf16",
    "\\|f64\\|bf16\\|",
    "\\|[iu]32\\|bf16\\|",
    "^__float2half_r[zdu]\\|",
    "\\|b?f16\\|[iu]\\d+\\|",
    "^__hip_bfloat162 operator[<>]",
    "2 operator!=|^__hbneu2\\|\\|bf16",
    "^__h(ne|ne2|bne2)\\|",
    "^__half2? operator[<>]=",
    "^__hb(equ|ltu|leu|gtu|geu)2\\|\\|f16",
    "^__h(min|max)2?\\|\\|bf16\\|nan_",
    "^__h(min|max)\\|\\|f16\\|sign_of_zero",
    "^__h(min|max)_nan\\|\\|f16\\|nan_payload",
    "^__hisinf\\|",
    "\\|f32\\|e\\dm\\d\\w*\\|(wrong_neighbour|gross_error)",
    "NOSAT.*\\|e\\dm\\d\\w*\\|overflow",
    "\\|e5m2\\|\\w+\\|(gross_error|overflow)",
    "\\|e\\dm\\d\\w*\\|[iu]64\\|nan_lost",
    "^__hip_cvt_halfraw_to_fp8.*SATFINITE.*fnuz\\|nan_lost",
    "\\|u32\\|f16\\|",
};

// A bit for each.
static uint32_t faults_of(const json_t *member) {
    const json_t *subject = json_array_get(subjects(), (size_t)number(member, "subject")), *cause = NULL;
    const char *from = json_string_value(json_object_get(subject, "from"));
    uint32_t found = 0;
    size_t i = 0;
    json_array_foreach (json_object_get(member, "causes"), i, cause) {
        g_autofree char *line = g_strjoin("|", text(subject, "subject"), from ? from : "",
                                          text(subject, "format"), json_string_value(cause), NULL);
        for (size_t k = 0; k < G_N_ELEMENTS(faults); k++)
            found |= (uint32_t)g_regex_match_simple(faults[k], line, 0, 0) << k;
    }
    return found;
}

Test(hip_groups, they_are_few_and_no_two_faults_share_one) {
    only_in_long_run();
    g_autofree char *version = toolkit_name(LANGUAGE_HIP, NULL);
    if (!version)
        do_without(LANGUAGE_HIP, "its toolkit was not found");
    if (g_strcmp0(version, "HIP 6.4.43484"))
        cr_skip_test("NOT RUN: this needs HIP 6.4.43484, and found %s", version);
    sweep("--suite hip --quick");
    expect_status(1);
    const json_t *groups = json_object_get(last.record, "groups"), *group = NULL, *member = NULL;
    cr_expect_leq(json_array_size(groups), 40, "%s", last.out);
    uint32_t all = 0;
    size_t i = 0, k = 0;
    json_array_foreach (groups, i, group) {
        uint32_t own = 0;
        json_array_foreach (json_object_get(group, "members"), k, member)
            own |= faults_of(member);
        cr_expect_leq(__builtin_popcount(own), 1, "group %s has the faults %#x", text(group, "id"), own);
        all |= own;
    }
    // The last is there only with some compilers.
    for (size_t f = 0; f + 1 < G_N_ELEMENTS(faults); f++)
        cr_expect(all >> f & 1, "no group has %s", faults[f]);
}
