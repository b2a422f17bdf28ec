// Bounds that are formulas, the terms that refine a bound, and the profiles. Expected verdicts are worked out
// by hand, or in long double.
#include "checks/accuracy/profile.h"
#include "checks/family.h"
#include "checks/judge.h"
#include "checks/terms.h"
#include "formats/real.h"
#include "include/conform.h"
#include "operations/formula/builtin.h"
#include "tests/program.h"
#include <math.h>

TestSuite(bounds, .init = enter_scratch, .fini = leave_scratch);

static bool read_check(struct check *check, const char *op, const char *format, const char *terms,
                       GError **error) {
    *check = (struct check){.format = format_find(format)};
    return parse_operation(op, &check->op, error) && check_set_terms(check, terms, error) &&
           check_take_profile(check, error) && check_validate(check, error);
}

static struct check check_of(const char *op, const char *format, const char *terms) {
    struct check check;
    g_autoptr(GError) error = NULL;
    bool valid = read_check(&check, op, format, terms, &error);
    cr_assert(valid, "%s: %s", terms, error->message);
    return check;
}

enum { FAILS, PASSES, UNDECIDED };

struct ruling {
    const char *op, *format, *terms;
    struct operands x;
    uint64_t got;
    int class;
};

static void expect_rulings(const struct ruling *rulings, size_t count) {
    for (const struct ruling *r = rulings; r < rulings + count; r++) {
        struct check check = check_of(r->op, r->format, r->terms);
        uint16_t verdict = judge(&check, r->x, r->got).verdict;
        int class = verdict & VERDICT_UNDECIDED ? UNDECIDED : verdict & VERDICT_WITHIN ? PASSES : FAILS;
        cr_expect(verdict && class == r->class, "%s(0x%jx, 0x%jx) = 0x%jx with %s has the verdict 0x%x",
                  r->op, (uintmax_t)r->x.a, (uintmax_t)r->x.b, (uintmax_t)r->got, r->terms, verdict);
    }
}

Test(bounds, formulas_agree_with_long_double) {
    static const char *const terms[] = {"ulp 1 + 2 * abs(a)", "abs_error 2^-10 * result * (1 + a * a) / 3",
                                        "rel_error abs(sin(a)) / 100"};
    struct encoding e = format_find("f16")->encoding;
    for (size_t k = 0; k < G_N_ELEMENTS(terms); k++) {
        struct check check = check_of("exp", "f16", terms[k]);
        int passed = 0, failed = 0, faults = 0;
        for (uint64_t i = 0; i < 2000; i++) {
            uint64_t a = (0x2c00 + seeded_word(1, i) % 0x1c00) | i % 2 << 15;
            long double x = real_value(real_decode(e, a)), truth = expl(x),
                        ulp = ldexpl(1, ilogbl(truth) - 10);
            uint64_t got = judge(&check, operands_of(a, 0, 0), 0).want + seeded_word(2, i) % 21 - 10;
            long double allowed = k == 0   ? (1 + 2 * fabsl(x)) * ulp
                                  : k == 1 ? truth * (1 + x * x) / 3072
                                           : truth * fabsl(sinl(x)) / 100;
            double share = (double)(fabsl(real_value(real_decode(e, got)) - truth) / allowed);
            struct judgement j = judge(&check, operands_of(a, 0, 0), got);
            *(share <= 1 ? &passed : &failed) += !!j.verdict;
            faults += j.verdict && (!!(j.verdict & VERDICT_WITHIN) != (share <= 1) ||
                                    fabs(j.bound_used - share) > 1e-12 * share);
        }
        cr_expect(!faults && passed > 100 && failed > 100, "%s: %d faults, %d and %d", terms[k], faults,
                  passed, failed);
    }
}

Test(bounds, a_formula_is_decided_at_its_edge) {
    static const struct ruling rulings[] = {
        // 1 + 2 is 3, and one step up is 2^-6 more.
        {"add", "bf16", "ulp b - a", {0x3f80, 0x4000}, 0x4041, PASSES},
        {"add", "bf16", "ulp b - a - 2^-200", {0x3f80, 0x4000}, 0x4041, UNDECIDED},
        {"add", "bf16", "ulp b - a - 2^-50", {0x3f80, 0x4000}, 0x4041, FAILS},
        {"add", "bf16", "abs_error result / 192", {0x3f80, 0x4000}, 0x4041, PASSES},
        {"add", "bf16", "abs_error result / 193", {0x3f80, 0x4000}, 0x4041, FAILS},
        // 1 - 2^-100 is over 2^-7 from the number after 1, and 1 + 2^-100 is not.
        {"add", "bf16", "abs_error a / 128", {0x3f80, 0x8d80}, 0x3f81, FAILS},
        {"add", "bf16", "abs_error a / 128", {0x3f80, 0x0d80}, 0x3f81, PASSES},
        // The error is the bound, and both are irrational.
        {"exp", "bf16", "abs_error result", {0x3f80}, 0, UNDECIDED},
        {"exp", "bf16", "ulp -a", {0x3f80}, 0x402f, FAILS},
        {"exp", "bf16", "ulp sqrt(-a)", {0x3f80}, 0x402f, FAILS},
        {"exp", "bf16", "ulp 3 + 2 * abs(a)", {0xff80}, 0x0001, FAILS},
        {"exp", "bf16", "abs_error max(result, 2^-126)", {0xf180}, 0x0001, PASSES},
        {"exp", "bf16", "abs_error 1 + a", {0}, 0x3f81, FAILS},
        // A subnormal result gets its half ulp only beside a bound that allows something.
        {"mul", "bf16", "rel_error a - a", {0x0003, 0x3f00}, 0x0001, FAILS},
        {"mul", "bf16", "rel_error b / 1000", {0x0003, 0x3f00}, 0x0001, PASSES},
        // The true result is nearer to 1 than 64 bits can tell.
        {"tanh", "bf16", "ulp result > 0.9 ? 2 : 0", {0x4220}, 0x3f7f, PASSES},
        {"tanh", "bf16", "ulp result > 0.9 ? 0 : 2", {0x4220}, 0x3f7f, FAILS},
    };
    expect_rulings(rulings, G_N_ELEMENTS(rulings));
}

Test(bounds, each_term_moves_only_its_own_edge) {
    static const struct ruling rulings[] = {
        {"tanh", "f16", "ulp 2", {0x4900}, 0x3bff, PASSES},
        {"tanh", "f16", "ulp 2; reaches_limits", {0x4900}, 0x3bff, FAILS},
        {"tanh", "f16", "ulp 2; reaches_limits", {0xc900}, 0xbbff, FAILS},
        {"tanh", "f16", "ulp 2; reaches_limits", {0x4400}, 0x3c00, PASSES},
        {"tanh", "e4m3", "ulp 2; reaches_limits", {0x50}, 0x37, FAILS},
        {"sigmoid", "f16", "ulp 2; reaches_limits", {0xd000}, 0x0001, FAILS},
        {"div", "f16", "ulp 2; reaches_limits", {0x0001, 0x7000}, 0x0001, FAILS},
        {"sin", "f16", "ulp 2; reaches_limits", {0x3e48}, 0x3bff, PASSES},

        {"add", "bf16", "faithful", {0x3f80, 0x0d80}, 0x3f81, PASSES},
        {"add", "bf16", "faithful", {0x3f80, 0x0d80}, 0x3f7f, FAILS},
        {"add", "bf16", "faithful", {0x3f80, 0x3f80}, 0x4001, FAILS},

        {"sqrt", "f16", "ulp 1", {0x4400}, 0x4001, PASSES},
        {"sqrt", "f16", "ulp 1; lower_ulp", {0x4400}, 0x4001, FAILS},
        {"sqrt", "f16", "ulp 1; lower_ulp", {0x4400}, 0x3fff, PASSES},
        {"sqrt", "f16", "ulp 1; lower_ulp", {0x4880}, 0x4201, PASSES},

        {"exp", "f16", "ulp 1", {0}, 0x3c01, PASSES},
        {"exp", "f16", "ulp 1; special_cases exact", {0}, 0x3c01, FAILS},
        {"log", "f16", "ulp 1; special_cases exact", {0x3c00}, 0x0001, FAILS},
        {"cos", "f16", "abs_error 2^-7", {0}, 0x3bff, FAILS},
        {"cos", "f16", "abs_error 2^-7; special_cases bounded", {0}, 0x3bff, PASSES},

        // The products are one and two steps above the least normal number.
        {"mul", "f16", "ulp 2; flush_results", {0x0401, 0x3c00}, 0, FAILS},
        {"mul", "f16", "ulp 2; flush_in_bound", {0x0401, 0x3c00}, 0x8000, PASSES},
        {"mul", "f16", "ulp 2; flush_in_bound", {0x0402, 0x3c00}, 0, FAILS},

        // The largest number is 0x7bff, and 256 * 256 is one step past it.
        {"mul", "f16", "ulp 2", {0x7bff, 0x3c00}, 0x7c00, FAILS},
        {"mul", "f16", "ulp 2; overflow as_next", {0x7bfe, 0x3c00}, 0x7c00, PASSES},
        {"mul", "f16", "ulp 2; overflow as_next", {0x7bfe, 0x3c00}, 0xfc00, FAILS},
        {"mul", "f16", "ulp 1.5; overflow as_next", {0x7bfe, 0x3c00}, 0x7c00, FAILS},
        {"mul", "f16", "ulp 1.5; overflow past_largest", {0x7bfe, 0x3c00}, 0x7c00, PASSES},
        {"mul", "f16", "ulp 1; overflow past_largest", {0x7bfe, 0x3c00}, 0x7c00, FAILS},
        {"mul", "f16", "ulp 2; overflow as_next", {0x5c00, 0x5c00}, 0x7bfe, PASSES},
        {"mul", "f16", "ulp 2; overflow as_next", {0x5c00, 0x5c01}, 0x7bff, FAILS},
        {"mul", "f16", "ulp 2; overflow either", {0x7000, 0x7000}, 0x7bff, PASSES},
        {"exp", "f32", "ulp 2; overflow either", {0x7f000000}, 0x7f7fffff, PASSES},
        {"exp", "f32", "ulp 2; overflow either", {0x7f000000}, 0x7f7ffffe, FAILS},
    };
    expect_rulings(rulings, G_N_ELEMENTS(rulings));
}

// e is 0x402df854 and 0.35 ulp in f32, and 0x416f and 0.76 ulp in f16.
Test(bounds, a_profile_counts_as_its_specification_does) {
    static const struct ruling rulings[] = {
        {"exp", "f32", "profile opencl", {0x3f800000}, 0x402df857, PASSES},
        {"exp", "f32", "profile opencl", {0x3f800000}, 0x402df851, FAILS},
        {"exp", "f32", "profile opencl", {0}, 0x3f800001, FAILS},
        {"exp", "f32", "profile opencl", {0xc2c00000}, 0x80000000, PASSES},
        {"exp", "f32", "profile cuda", {0x3f800000}, 0x402df852, PASSES},
        {"exp", "f32", "profile cuda", {0x3f800000}, 0x402df857, FAILS},
        {"exp", "f32", "profile cuda", {0xc2c00000}, 0, FAILS},
        {"exp", "f32", "profile metal", {0x3f800000}, 0x402df858, PASSES},
        {"exp", "f32", "profile metal", {0x3f800000}, 0x402df850, FAILS},
        {"exp", "f32", "profile vulkan", {0x3f800000}, 0x402df859, PASSES},
        {"exp", "f32", "profile vulkan", {0x3f800000}, 0x402df84f, FAILS},
        {"exp", "f16", "profile vulkan", {0x3c00}, 0x416d, PASSES},
        {"exp", "f16", "profile vulkan", {0x3c00}, 0x4173, FAILS},
        {"exp", "f32", "profile metal_fast", {0x3f800000}, 0x402df859, PASSES},
        // Five times 2^-23 times e is 6.8 ulps.
        {"exp", "f32", "profile tosa", {0x3f800000}, 0x402df85b, PASSES},
        {"exp", "f32", "profile tosa", {0x3f800000}, 0x402df84d, FAILS},
        {"log", "f32", "profile vulkan", {0x3f800000}, 0x34800000, PASSES},
        {"log", "f32", "profile vulkan", {0x3f800000}, 0x35800000, FAILS},
        {"log", "f32", "profile tosa", {0x3f800000}, 0x33800000, PASSES},
        {"log", "f32", "profile tosa", {0x3f800000}, 0x33800001, FAILS},
        {"sin", "f16", "profile vulkan", {0}, 0x2000, PASSES},
        {"sin", "f16", "profile vulkan", {0}, 0x2001, FAILS},
        {"add", "f16", "profile vulkan", {0x3c00, 0x0400}, 0x3c01, PASSES},
        {"add", "f16", "profile opencl", {0x3c00, 0x0400}, 0x3c01, FAILS},
        {"add", "bf16", "profile tosa", {0x3f80, 0x0d80}, 0x3f81, PASSES},
        // For 2^2, the two terms come to 4 * (7.65 + 3.79) * 2^-10, which is 11.4 ulps.
        {"pow", "f16", "profile tosa", {0x4000, 0x4000}, 0x440b, PASSES},
        {"pow", "f16", "profile tosa", {0x4000, 0x4000}, 0x440c, FAILS},
    };
    expect_rulings(rulings, G_N_ELEMENTS(rulings));
}

static int count_listed(const char *op, const char *format, const char *terms) {
    struct check check;
    g_autoptr(GError) error = NULL;
    if (read_check(&check, op, format, terms, &error))
        return *check_source(&check, "") != '\0';
    cr_expect(strstr(error->message, "has no bound for") || strstr(error->message, "does not go with") ||
                  strstr(error->message, "has no table for"),
              "%s in %s: %s", op, format, error->message);
    return 0;
}

// The counts show a row whose name is that of no operation.
Test(bounds, every_row_of_every_profile_is_a_cited_contract) {
    static const struct {
        const char *terms;
        int rows;
    } profiles[] = {{"profile opencl", 46 + 46},    {"profile vulkan", 23 + 23},
                    {"profile metal", 38 + 37 + 5}, {"profile metal_fast", 25 + 5},
                    {"profile cuda", 43},           {"profile tosa", 3 * 21}};
    static const char *const names[] = {"f32", "f16", "bf16", "e4m3"};
    for (size_t p = 0; p < G_N_ELEMENTS(profiles); p++) {
        int listed = 0;
        for (size_t f = 0; f < G_N_ELEMENTS(names); f++) {
            for (const struct operation *op = operations; op->name; op++)
                listed += count_listed(op->name, names[f], profiles[p].terms);
            for (const struct builtin *builtin = builtin_formulas(); builtin->name; builtin++)
                listed += count_listed(builtin->name, names[f], profiles[p].terms);
        }
        cr_expect_eq(listed, profiles[p].rows, "%s lists %d", profiles[p].terms, listed);
    }
}

static double bound_used(const json_t *subject) {
    return json_number_value(json_object_get(subject, "bound_used"));
}

// In [1, 1.5] a bf16 step is 2^-7, so chopping errs by up to 65535/65536 of it, the most at the last input
// before each code.
Test(bounds, screened_operations_take_them_too) {
    put_file(
        "s.yaml",
        "{op: convert, from: f32, subjects: [\n"
        "  {name: right vector, format: bf16, code: a >> 16, abs_error: a / 64, domain: {a: [1, 1.01]}},\n"
        "  {name: wrong vector, format: bf16, code: a >> 16, abs_error: a / 256, domain: {a: [1, 1.01]}},\n"
        "  {name: right table, format: e5m2, code: '0x3c', rel_error: 2^-3, domain: {a: [1.124, 1.127]}},\n"
        "  {name: wrong table, format: e5m2, code: '0x3c', ulp: 'a < 1.126 ? 1 : 0', domain: {a: [1.124, 1.127]}},\n"
        "  {name: right faithful, format: bf16, code: a >> 16, faithful: true, domain: {a: [1, 1.1]}}]}");
    sweep("--device cpu --suite s.yaml");
    expect_statuses_as_named();
    cr_expect_float_eq(bound_used(subject_named("right vector")), 65535 * 64.0 / (0x800000 + 65535), 1e-7);
    // Of the inputs 1 + k * 2^-23 below the next code, those with 256 k > 2^23 + k fail.
    cr_expect_eq(number(subject_named("wrong vector"), "failing"), 65535 - 0x800000 / 255);
    cr_expect_float_eq(bound_used(subject_named("right table")), 8 * 0.127 / 1.127, 1e-5);
    cr_expect_eq(number(subject_named("wrong table"), "failing"),
                 (int)(1.127 * 0x800000) - (int)(1.126 * 0x800000));
    cr_expect_gt(number(subject_named("right faithful"), "within_ulp"), 400000);
    conform("report out");
    expect_status(0);
    g_autofree char *page = file_text("out/report.html");
    expect_in(page, "abs_error a / 256");
}

// The true result is 99.9 subnormal steps, which is within the bound of 203.
Test(bounds, a_permitted_flush_uses_no_bound) {
    struct check check = check_of("exp", "f32", "ulp 203");
    struct operands x = operands_of(f32_bits(-98.675f), 0, 0);
    cr_expect_float_eq(judge(&check, x, 0).bound_used, 99.9 / 203, 0.001);
    check.contract.flush_results = true;
    cr_expect_eq(judge(&check, x, 0).bound_used, 0);
    sweep("--device cpu --op exp --format f32 --expr 0 --profile vulkan --domain 'a=[-99,-98]'");
    expect_status(0);
    cr_expect_eq(number(only_subject(), "within_ulp"), (1 << 17) + 1);
    cr_expect_eq(bound_used(only_subject()), 0);
}

static int copy(void *context, struct conform_batch *batch) {
    (void)context;
    memcpy(batch->out, batch->a, 2 * batch->n);
    return 0;
}

#define SINE "--device cpu --op sin --format f16 --expr a "

// x - sin(x) is about x^3 / 6, which passes 2^-7 at 0.3613.
Test(bounds, a_profile_is_cited_from_each_door) {
    sweep(SINE "--profile vulkan --domain 'a=[0.25,0.36]'");
    expect_status(0);
    expect_in(last.out, "Vulkan Specification");
    const json_t *contract = json_object_get(only_subject(), "contract");
    expect_text(contract, "profile", "vulkan");
    cr_expect_eq(json_number_value(json_object_get(contract, "abs_error")), 0x1p-7);
    conform("report out");
    expect_status(0);
    put_file("s.yaml", "{profile: Vulkan, subjects: [{name: a, op: sin, format: f16, code: a}]}");
    sweep("--device cpu --suite s.yaml");
    expect_status(1);
    expect_in(text(only_subject(), "coverage"), "exhaustive");
    cr_expect_eq(number(only_subject(), "inputs"), 2 * (0x4248 + 1));
    expect_in(last.out, "Precision of GLSL.std.450 Instructions");
    put_file("cases.txt", "3400 3400\n");
    conform("verify --op sin --format f16 --profile vulkan cases.txt");
    expect_status(0);
    expect_in(last.out, "Vulkan Specification");
    conform_record *record =
        conform_check("sin", "f16", "quick; profile vulkan; domain a=[0.25,0.37]", NULL, copy, NULL);
    cr_expect_eq(conform_status_of(record), CONFORM_FAIL);
    expect_in(conform_text(record, "summary"), "Vulkan Specification");
    conform_free(record);
}

Test(bounds, what_has_no_meaning_is_refused) {
    static const char *const cases[][2] = {
        {SINE "--ulp '1 + b'", "names b, and sin has no such operand"},
        {SINE "--ulp '1 + reslt'", "'result'"},
        {SINE "--ulp '-1/3'", "lies between 0 and"},
        {SINE "--ulp 'abs(a)' --contract 'ulp a'", "--ulp and --contract disagree"},
        {SINE "--ulp 'abs(a)' --contract relu", "takes no error bound"},
        {SINE "--profile opencI", "did you mean 'opencl'?"},
        {SINE "--profile cuda", "has no table for f16, only for f32"},
        {SINE "--profile opencl --ulp 9", "leave out the profile or 'ulp'"},
        {SINE "--profile opencl --contract 'abs_error 1'", "leave out the profile or 'abs_error'"},
        {SINE "--profile opencl --from f32", "operands in the result's format"},
        {SINE "--profile opencl --round ru", "with the rounding mode ru"},
        {SINE "--profile vulkan --domain 'a=[0,4]'", "bounds sin only for a=[-pi,pi]"},
        {"--op tanh --format f32 --expr a --profile vulkan", "has no bound for tanh in f32"},
        {"--formula 'sin(a)' --format f32 --expr a --profile cuda", "has no bound for formula"},
        {"--op lt --format f16 --expr a --contract reaches_limits", "takes no ulp bound"},
        {"--op sum --format f32 --expr 0 --profile tosa", "does not go with sum"},
    };
    expect_refusals(cases, G_N_ELEMENTS(cases));
}
