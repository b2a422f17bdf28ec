// Whether an array subject is given all of a case's rows in one call.
#include "kernels/rows.h"
#include "tests/program.h"

TestSuite(rows, .init = enter_scratch, .fini = leave_scratch);

static void expect_use(const char *const *codes, enum m_use use) {
    for (; *codes; codes++)
        cr_expect_eq(use_of_m(*codes), use, "%s", *codes);
}

Test(rows, an_m_that_is_no_variable_does_not_count) {
    expect_use((const char *[]){"f(x, n, mm, m2, out)", "f(x) /* m\n rows */", "f(x) // m",
                                "puts(\"\\\" m\")", "c = 'm'", "*out = p.m + q -> m + space::m",
                                "struct s v = {.m = 1}", "puts(R\"(\" m)\")", NULL},
               M_ABSENT);
}

Test(rows, the_codes_own_m_is_told_from_the_parameter) {
    expect_use(
        (const char *[]){
            "float m = 0; for (size_t i = 0; i < n; i++) m += x[i]; *out = m",
            "float s = f(1, 2), t[2] = {0, 1}, *m = t; *out = m[0]", "const float *const m = x; *out = *m",
            "auto &m = *out; m = 0", "std::array<std::pair<int, float>, 2> m{}; f(m)",
            "for (size_t m = 0; m < n; m++) *out += x[m]", "for (float m : v) if (m) { *out += m; }",
            "if (n) { f(); } size_t i, m; m = 1", "f([](float m, float v) { return m + v; })",
            "struct { float m; } p; *out = p.m", NULL},
        M_OWN);
    expect_use((const char *[]){"f(x, m, n, out)",
                                "f(n * m, x)",
                                "size_t all = n * m; f(all)",
                                "size_t shape[] = {n * k, m, 1}; f(shape)",
                                "if (blockIdx.x < m) f(x)",
                                "for (size_t r = 0; r < m; r++) f(r)",
                                "for (size_t r = m; r--;) f(r)",
                                "size_t a = 1, b = m; f(a, b)",
                                "{ float m = 0; g(m); } f(m)",
                                "for (int m = 0; m < 2; m++) { g(m); } f(m)",
                                "for (int m = 0; m < 2; m++) g(m); f(m)",
                                "f(m); { float m = 0; }",
                                "f((int)m)",
                                "f([&] { return m; })",
                                "f('\"', m, '\"')",
                                "f(\"//\", m)",
                                "f(1'000, m, 1'000)",
                                "f<<<m, 32>>>(x)",
                                "f(p.m, m)",
                                NULL},
               M_PARAMETER);
}

#define SUM "--op sum --format f32 --quick --contract 'longest 40; most_rows 50' --include each.h --expr "

Test(rows, a_name_does_not_change_a_verdict) {
    put_file("each.h", "");
    sweep(SUM "'float s = -0.f; for (size_t i = 0; i < n; i++) s += x[i]; *out = s'");
    expect_status(0);
    json_int_t rows = number(only_subject(), "inputs");
    sweep(SUM "'float m = -0.f; for (size_t i = 0; i < n; i++) m += x[i]; *out = m'");
    expect_status(0);
    cr_expect_eq(number(only_subject(), "inputs"), rows);
    sweep(SUM "'float m = -0.f; for (size_t i = 0; i < n && i < 33; i++) m += x[i]; *out = m'");
    expect_status(1);
}

Test(rows, the_compiler_refuses_what_a_macro_hid) {
    put_file(
        "each.h",
        "#define EACH(i) for (size_t i = 0; i < n; i++)\n#define EACH_ROW for (size_t r = 0; r < m; r++)\n");
    conform(SUM "'*out = -0.f; EACH(m) *out += x[m]'");
    expect_status(2);
    expect_in(last.err, "if that m is your own, rename it");
    conform(SUM "'EACH_ROW { float m = -0.f; EACH(i) m += x[r * n + i]; out[r] = m; }'");
    expect_status(2);
    expect_in(last.err, "rename_your_own_m");
}
