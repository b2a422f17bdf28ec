// The distance that docs/arrays.md allows a sum. Results just inside it pass, and those just outside fail.
#include "formats/doubles.h"
#include "tests/proofs/model.h"

enum { LONGEST = 9 };

static struct summation {
    struct check check;
    struct array_domain domain;
    struct array_case shape;
    uint16_t x[LONGEST], y[LONGEST];
    bool dot, truncates;
} s;

static struct array_tally tally_of(double result) {
    struct array_tally tally = {0};
    float out = (float)result;
    cr_assert(sum_family.judge(
        &(struct answered_case){&s.check, &s.domain, &s.shape, {{s.x, s.dot ? s.y : NULL}, {&out}}}, &tally,
        NULL));
    return tally;
}

static void expect_verdict(double result, bool passes) {
    struct array_tally tally = tally_of(result);
    uint64_t failing = 0;
    for (int cause = 0; cause < CAUSE_COUNT; cause++)
        failing += tally.counts[cause];
    if (passes == !!failing)
        cr_assert_fail("%s under '%s': %.9g should %s, for %ju terms that begin %#x, %#x", s.check.op->name,
                       m.terms->str, result, passes ? "pass" : "fail", (uintmax_t)s.shape.n, s.x[0], s.x[1]);
}

static void draw_summation(float *x, float *y) {
    struct encoding f16 = format_find("f16")->encoding;
    draw_model(false, false);
    g_string_assign(m.terms, "from f16; accumulator f16");
    s.truncates = may_add(5, "round rz");
    m.nearest = !s.truncates && !may_add(5, "round ru");
    m.u = unit_of(&F16);
    m.depth = may_add(4, "depth 2") ? 2 : INFINITY;
    m.ways = INFINITY;
    for (const char *const *term =
             (const char *const[]){"scales", "adds", "flush_inputs", "flush_results", NULL};
         *term; term++)
        may_add(4, *term);
    s.dot = one_in(2);
    s.check = check_with_terms(s.dot ? "dot" : "sum", "f32", m.terms->str);
    s.domain = array_domain_of(&s.check, 0);
    s.shape =
        (struct array_case){one_in(2) ? PATTERN_signed : PATTERN_uniform, 1, 1 + below(m.random, LONGEST)};
    int n = (int)s.shape.n, size = one_in(3) ? 12 : one_in(2) ? -18 : -4;
    draw_numbers(x, n, size, size + 3);
    draw_numbers(y, n, -1, 2);
    for (int i = 0; i < n; i++) {
        s.x[i] = (uint16_t)code_of_value(f16, x[i] = (float)kept(&F16, x[i], true), ROUND_EVEN);
        s.y[i] = (uint16_t)code_of_value(f16, y[i] = s.dot ? (float)kept(&F16, y[i], true) : 1, ROUND_EVEN);
    }
}

struct terms {
    double positive, negative, w;
};

static struct terms with_term(struct terms t, double term) {
    return (struct terms){t.positive + fmax(term, 0), t.negative - fmin(term, 0), fmin(t.w, grain(term))};
}

static bool never_rounds(struct terms t, double tiny) {
    return t.w >= tiny && fmax(t.positive, t.negative) <= fmin(0x1p11 * t.w, F16.largest);
}

static bool try_sum(void) {
    float x[LONGEST], y[LONGEST];
    draw_summation(x, y);
    const struct contract *c = &s.check.contract;
    bool adds = s.check.array.adds, flushes = c->flush_inputs || c->flush_results;
    double n = (double)s.shape.n, scale = sum_scale(&s.domain, &s.shape),
           tiny = flushes ? F16.normal : 0x1p-24;
    double old = adds ? value_of_code(s.domain.result, sum_old_value(&s.domain, &s.shape, 0)) : 0;
    double flushed = c->flush_inputs && fabs(old) < F16.normal ? fabs(old) : 0;
    struct terms plain = {.w = INFINITY}, whole = with_term(plain, old);
    for (int i = 0; i < n; i++) {
        plain = with_term(plain, (double)x[i] * y[i]);
        whole = with_term(whole, scale * x[i] * y[i]);
        flushed +=
            c->flush_inputs && fminf(fabsf(x[i]), fabsf(y[i])) < F16.normal ? fabs(scale * x[i] * y[i]) : 0;
    }
    double h = height((int)n) + adds, products = s.dot + s.check.array.scales,
           size = whole.positive + whole.negative;
    double share = (1 + (s.truncates ? h * m.u : fmin(g(h), m.nearest ? (n - 1 + adds) * m.u : INFINITY))) *
                       (1 + g(products)) -
                   1;
    double reach = F16.largest * fmin(fabs(scale), 1) / (1 + share), truth = whole.positive - whole.negative;
    double stopped = m.nearest ? 0 : fmax(whole.positive - reach, 0) + fmax(whole.negative - reach, 0);
    bool exact = never_rounds(plain, tiny) && never_rounds(whole, tiny);
    double distance =
        flushed + (exact ? 0
                         : share * size + (1 + share) * (stopped + (n + 1) * (products + 2 * flushes) * tiny *
                                                                       fmax(fabs(scale), 1)));
    for (int side = -1; side < 2; side += 2) {
        // The result's own rounding to f32 blurs the edge by one place.
        double blur = fmax(fabs(truth) + distance, 0x1p-60) * 0x1p-22;
        expect_verdict(truth + side * (distance + blur), false);
        if (distance > blur)
            expect_verdict(truth + side * (distance - blur), true);
        expect_verdict(side * INFINITY, !exact && (side > 0 ? whole.positive : whole.negative) > reach);
    }
    expect_verdict(NAN, !exact && fmin(whole.positive, whole.negative) > reach);
    return distance == 0;
}

Test(proven_intervals, of_sums_and_dot_products) {
    repeat(try_sum);
}

// The first factor is a subnormal or is not, and the second is infinite. Only a flush can make NaN of that.
Test(proven_intervals, let_a_flushed_factor_meet_an_infinity) {
    for (int k = 0; k < 4; k++) {
        m.terms = g_string_new(k & 1 ? "from f16; flush_inputs" : "from f16");
        s = (struct summation){check_with_terms("dot", "f32", m.terms->str),
                               .shape = {PATTERN_uniform, 1, 1},
                               {k & 2 ? 1 : 0x3c00},
                               {0x7c00},
                               true};
        s.domain = array_domain_of(&s.check, 0);
        expect_verdict(NAN, k == 3);
        expect_verdict(INFINITY, true);
        expect_verdict(1, false);
        g_string_free(m.terms, true);
    }
}

// 1024 + 2^-k. A unit that keeps 13 bits has a last place of 2^-3 there, and each term may cost six of those.
Test(proven_intervals, of_a_matrix_unit) {
    m.terms = g_string_new("from f16; kept_bits 13");
    for (int k = 3; k < 5; k++) {
        s = (struct summation){check_with_terms("dot", "f32", m.terms->str),
                               .shape = {PATTERN_uniform, 1, 2},
                               {0x6400, (uint16_t)(0x3c00 - (k << 10))},
                               {0x3c00, 0x3c00},
                               true};
        s.domain = array_domain_of(&s.check, 0);
        double truth = 1024 + ldexp(1, -k), distance = k == 3 ? 0 : (6 * 2 + 2) * 0x1p-3;
        expect_verdict(truth - distance, true);
        expect_verdict(truth - distance - 0x1p-9, false);
    }
}
