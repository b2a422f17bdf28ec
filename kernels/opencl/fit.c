#include "kernels/opencl/fit.h"
#include "checks/family.h"
#include "devices/opencl/api.h"

static bool is_named(const struct format *format, const char *name) {
    return format == format_find(name);
}

// A device without cl_khr_fp16 says nothing about half. Doubles always have subnormals, and integers none to
// lose.
static bool keeps_subnormals(const struct opencl_claims *claims, const struct format *format) {
    return is_named(format, "f16")   ? claims->half & OPENCL_FP_DENORM
           : is_named(format, "f32") ? claims->single & OPENCL_FP_DENORM
                                     : true;
}

// Each of the later options implies the first.
static bool permits_flushing(const char *flags) {
    return g_regex_match_simple("-cl-(denorms-are-zero|unsafe-math-optimizations|fast-relaxed-math)", flags,
                                G_REGEX_RAW, 0);
}

static void skip(struct subject *s, const char *reason) {
    s->needs = "0";
    s->lacks = reason;
}

// Those of "ULP Values for Half-Precision Floating-Point Arithmetic Operations" whose two columns agree.
static bool has_one_bound(const struct check *check) {
    static const char *const alike[] = {"div",   "rcp", "cbrt", "cos",    "erf", "erfc",
                                        "rsqrt", "sin", "sqrt", "tgamma", NULL};
    return is_named(check->format, "f16") &&
           (!check->contract.lower_ulp || g_strv_contains(alike, check->op->name));
}

// The built-in suite's conversions name their mode, as in convert_half_rte. vstore_half's default is always
// rn.
static bool has_default_rounding(const struct subject *s) {
    return s->check.profile ||
           g_regex_match_simple("^(convert_half\\d*\\(|\\(half\\))", s->code, G_REGEX_RAW, 0);
}

static void fit_subject(struct subject *s, const struct opencl_claims *claims, bool may_flush) {
    struct check *check = &s->check;
    struct contract *c = &check->contract;
    if (!may_flush && keeps_subnormals(claims, operand_format(check, 0)))
        c->flush_inputs = false;
    if (!may_flush && keeps_subnormals(claims, check->format))
        c->flush_results = c->flush_in_bound = false;
    // The embedded profile lets even vload_half and vstore_half flush.
    if (claims->embedded && check->op->kind == OPERATION_CONVERT &&
        !keeps_subnormals(claims, format_find("f16"))) {
        c->flush_inputs |= is_named(operand_format(check, 0), "f16");
        c->flush_results |= is_named(check->format, "f16");
    }
    bool is_half = is_named(check->format, "f16") && claims->has_half;
    if (has_default_rounding(s) && is_half && !(claims->half & OPENCL_FP_ROUND_TO_NEAREST))
        c->round = ROUND_ZERO;
    if (check->profile && claims->embedded && !has_one_bound(check))
        skip(s, "the device has the embedded profile, whose bound here is not the full profile's");
    else if (is_half && check->op->kind != OPERATION_CONVERT && !(claims->half & OPENCL_FP_INF_NAN) &&
             !check->domain)
        skip(s, "the device says that its half has no infinities and NaNs (CL_FP_INF_NAN)");
}

// Sizes that the user listed stay, and are an error if they are too large.
static void fit_groups(struct array_limits *limits, uint64_t largest) {
    uint64_t usual = allowed_threads(&(struct array_domain){0}),
             possible = usual & ((UINT64_C(1) << MIN(largest / 32, 32)) - 1);
    if (!limits->threads && possible != usual)
        limits->threads = MAX(possible, 1);
}

void opencl_fit_suite(struct suite *suite, const struct opencl_claims *claims, char *const *flags) {
    bool may_flush = permits_flushing(suite->gpu_flags);
    for (; flags && *flags; flags++)
        may_flush = may_flush || permits_flushing(*flags);
    for (guint i = 0; i < suite->subjects->len; i++) {
        struct subject *s = &g_array_index(suite->subjects, struct subject, i);
        if (check_has_cases(&s->check))
            fit_groups(&s->check.array.limits, claims->largest_group);
        else if (suite->built_in || !g_strcmp0(s->check.profile, "opencl"))
            fit_subject(s, claims, may_flush);
    }
}

// A second implementation on the CPU is given the same types.
void opencl_type_halves(struct suite *suite) {
    struct subject *s = &g_array_index(suite->subjects, struct subject, 0);
    bool has_half = !operation_is_predicate(s->check.op) && is_named(s->check.format, "f16");
    s->result_type = has_half ? "half" : s->result_type;
    for (uint32_t i = 0; i < MOST_OPERANDS; i++)
        if (is_named(operand_format(&s->check, i), "f16")) {
            s->operand_types[i] = "half";
            has_half = true;
        }
    if (!has_half)
        return;
    g_autofree char *preamble =
        g_strconcat("#ifndef __OPENCL_VERSION__\ntypedef _Float16 half;\n#endif\n", s->preamble, NULL);
    s->preamble = suite_keep(suite, preamble);
    s->needs = "defined(cl_khr_fp16) || !defined(__OPENCL_VERSION__)";
    s->lacks = "the device lacks cl_khr_fp16, so f16 cannot be half; leave out --typed, and work on its bits";
}
