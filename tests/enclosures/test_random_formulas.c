// Seeded formulas of one binary32 operand, under the polynomials and under interval arithmetic.
#include "checks/interval/encloser.h"
#include "tests/enclosures/rig.h"

// Pieces that are tiny, huge, exact or stepped somewhere, so that a formula of them meets each kind of model.
static void draw_formula(GString *text, GRand *random, int depth) {
    static const char *const leaves[] = {"a",           "a",   "-a", "exp(a)",  "exp(-a)",
                                         "exp(-a * a)", "1",   "3",  "0.1",     "2.5",
                                         "0",           "inf", "pi", "erfc(a)", "(a - 1)"};
    static const char *const forms[][3] = {{"(", " + ", ")"},
                                           {"(", " - ", ")"},
                                           {"(", " * ", ")"},
                                           {"(", " / ", ")"},
                                           {"(", " + ", ")"},
                                           {"(", " * ", ")"},
                                           {"max(", ", ", ")"},
                                           {"min(", ", ", ")"},
                                           {"copysign(", ", ", ")"},
                                           {"(", " < ", ")"},
                                           {"(", " ? ", " : a)"},
                                           {"pow(", ", ", ")"},
                                           {"atan2(", ", ", ")"},
                                           {"hypot(", ", ", ")"},
                                           {"fmod(", ", ", ")"},
                                           {"log("},
                                           {"log1p("},
                                           {"expm1("},
                                           {"sqrt("},
                                           {"tanh("},
                                           {"erf("},
                                           {"atan("},
                                           {"asin("},
                                           {"atanh("},
                                           {"acosh("},
                                           {"cosh("},
                                           {"cbrt("},
                                           {"abs("},
                                           {"-("},
                                           {"floor("},
                                           {"ceil("},
                                           {"rint("},
                                           {"trunc("},
                                           {"f16("}};
    if (!depth || g_rand_int_range(random, 0, 5) == 0) {
        g_string_append(text, leaves[g_rand_int(random) % G_N_ELEMENTS(leaves)]);
        return;
    }
    const char *const *form = forms[g_rand_int(random) % (g_rand_boolean(random) ? 6 : G_N_ELEMENTS(forms))];
    draw_formula(g_string_append(text, form[0]), random, depth - 1);
    if (form[1])
        draw_formula(g_string_append(text, form[1]), random, depth - 1);
    g_string_append(text, form[1] ? form[2] : ")");
}

// An encloser may prove an identity that the reference can only enclose.
static bool is_open(const struct rig *r, uint32_t code) {
    struct enclosure e;
    double low = r->values.ends.low[code % BLOCK];
    truth_enclose_tightly(&r->check, operands_of(code, 0, 0), &e);
    return e.unknown || (!isnan(low) && mpfr_less_p(e.low, e.high) && mpfr_cmp_d(e.low, low) <= 0 &&
                         mpfr_cmp_d(e.high, low) >= 0);
}

// Returns whether anything was known there.
static bool try_block(struct rig *r, const char *text, uint32_t first) {
    enclose_block_of(r, first);
    for (uint32_t lane = 0; lane < BLOCK; lane += BLOCK - 1) {
        double low = r->values.ends.low[lane], high = r->values.ends.high[lane];
        if (low == -INFINITY && high == INFINITY)
            return false;
        cr_assert(is_open(r, first + lane) || holds_truth(r, first + lane), "%s of 0x%08x is not in (%a, %a)",
                  text, first + lane, low, high);
    }
    return true;
}

static void try_formulas(struct rig *(*new_rig)(struct check)) {
    static const float operands[] = {0, 0x1p-140f, 0x1p-60f, 0x1p-12f, 0.4f, 1,    1.3f,
                                     5, 17,        40,       130,      230,  1000, 0x1p30f};
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    uint32_t enclosed = 0, count = is_long_run() ? 20000 : SANITIZED ? 50 : 2000;
    for (uint32_t round = 0; round < count; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        do
            draw_formula(g_string_truncate(text, 0), random, 2 + (int)round % 2);
        while (!g_regex_match_simple("\\ba\\b", text->str, 0, 0));
        struct check check = function_check(text->str, "f32", "f32");
        check.contract.round = round % 8 ? ROUND_EVEN : ROUND_DOWN;
        struct rig *r = new_rig(check);
        for (int k = 0; k < 4; k++) {
            uint32_t code = f32_bits(operands[g_rand_int(random) % G_N_ELEMENTS(operands)]);
            enclosed += try_block(r, text->str, (code | g_rand_int(random) << 31) / BLOCK * BLOCK);
        }
        rig_free(r);
    }
    cr_expect_gt(enclosed, 5 * count / 2);
}

static struct rig *interval_rig_new(struct check check) {
    return rig_of(check, interval_encloser_new(&check));
}

Test(polynomials, hold_the_values_of_random_formulas) {
    try_formulas(rig_new);
}

Test(interval_formulas, of_binary32_hold_the_value_of_the_reference) {
    try_formulas(interval_rig_new);
}
