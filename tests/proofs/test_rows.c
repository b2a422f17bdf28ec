// The intervals of docs/row-bounds.md.
#include "tests/proofs/model.h"

enum { LONGEST = 9 };

static struct row {
    int n;
    float x[LONGEST], weight[LONGEST], bias[LONGEST];
    double q[LONGEST], eps;
    int top;
} r;

static void draw_row(int least, int most) {
    r = (struct row){1 + (int)below(m.random, LONGEST)};
    draw_numbers(r.x, r.n, least, most);
    for (int i = 0; i < r.n; i++) {
        r.q[i] = drift(r.x[i]);
        r.top = r.x[i] > r.x[r.top] ? i : r.top;
    }
}

static bool expect_row(const char *op, int place, struct allowed wanted) {
    bool is_norm = g_str_has_suffix(op, "norm");
    char *words = g_strdup_printf(is_norm ? "pattern=normal n=%d eps=%a" : "pattern=normal n=%d", r.n, r.eps);
    return expect_allowed(
        case_named(op, words),
        (const float *[]){r.x, is_norm ? r.weight : NULL, *op == 'l' && is_norm ? r.bias : NULL, NULL},
        (uint64_t)place, wanted);
}

// It has no accumulator.
static bool try_amax(void) {
    draw_model(false, false);
    g_string_assign(m.terms, "operands_via bf16");
    draw_row(-4, 4);
    for (int i = r.top = 0; i < r.n; i++) {
        r.x[i] = i && one_in(2) ? r.x[0] * (float)g_rand_double_range(m.random, 0.995, 1.005) : r.x[i];
        r.q[i] = fabs(kept(&BF16, r.x[i], true) - r.x[i]);
        r.top = r.x[i] > r.x[r.top] ? i : r.top;
    }
    struct range all = around(r.x[r.top], 0);
    for (int i = 0; i < r.n; i++)
        if (r.x[i] + r.q[i] >= r.x[r.top] - r.q[r.top])
            all = (struct range){fmin(all.low, r.x[i] - r.q[i]), fmax(all.high, r.x[i] + r.q[i])};
    return expect_row("amax", 0, (struct allowed){all});
}

struct sum {
    double positive, negative, q, w;
    int k;
};

static struct sum sum_of_first(int count) {
    struct sum s = {.w = INFINITY};
    for (int i = 0; i < count; i++)
        s = (struct sum){s.positive + fmax(r.x[i], 0), s.negative - fmin(r.x[i], 0), s.q + r.q[i],
                         fmin(s.w, grain(r.x[i])), s.k + (r.x[i] != 0)};
    return s;
}

// The terms may first be divided by a power of two.
static bool is_exact(struct sum s, int divisor) {
    return s.q == 0 && s.w / divisor >= (m.keeps_subnormals ? 0x1p-24 : F16.normal) &&
           fmax(s.positive, s.negative) < fmin(0x1p11 * s.w, m.largest);
}

static struct allowed sum_allowed(struct sum s, double relative, bool exact) {
    bool up = !exact && (s.positive + s.q) * (1 + relative) > m.largest,
         down = !exact && (s.negative + s.q) * (1 + relative) > m.largest;
    double error = s.q + relative * (s.positive + s.negative + s.q) + 2 * s.k * m.tau * (1 + relative);
    return (struct allowed){around(s.positive - s.negative, exact ? 0 : error), (up || down) && !m.nearest,
                            up && down, up, down};
}

// Some rows come within the sum's error of overflow.
static void draw_summands(void) {
    draw_model(false, false);
    draw_row(one_in(3) ? 13 : -27, 15);
    double side = one_in(2) ? sum_of_first(r.n).positive : sum_of_first(r.n).negative,
           scale = m.largest / side * g_rand_double_range(m.random, 0.99, 1);
    for (int i = 0; i < r.n && scale < 1; i++)
        r.q[i] = drift(r.x[i] = (float)(r.x[i] * scale));
}

static bool try_cumsum(void) {
    draw_summands();
    int count = one_in(2) ? r.n : 1 + (int)below(m.random, (unsigned)r.n);
    struct sum s = sum_of_first(count);
    return expect_row("cumsum", count - 1, sum_allowed(s, sum_growth_of(r.n, s.k), is_exact(s, 1)));
}

static bool try_mean(void) {
    draw_summands();
    struct sum s = sum_of_first(r.n);
    bool exact = !s.k || (grain(r.n) == r.n && is_exact(s, r.n));
    double relative = (1 + sum_growth_of(r.n, s.k)) * (1 + g(3)) - 1,
           more = exact ? 0 : 2 * s.k * m.tau * (1 + relative);
    struct allowed a = sum_allowed(s, relative, exact);
    a.range = (struct range){a.range.low / r.n - more, a.range.high / r.n + more};
    return expect_row("mean", 0, a);
}

Test(proven_intervals, of_the_maximum_and_of_sums) {
    repeat(try_amax);
    repeat(try_cumsum);
    repeat(try_mean);
}

struct exponentials {
    double max, max_drift, s, o, log_size, lambda;
    struct range k, terms, sum;
    bool invariant, free;
};

static double argument_error(const struct exponentials *e, int i) {
    return e->s * (e->max - r.x[i] + r.q[i] + e->max_drift) + r.q[i];
}

static struct exponentials draw_exponentials(bool may_chain) {
    draw_model(true, true);
    draw_row(-4, one_in(4) ? 13 : 5);
    double h = height(r.n);
    struct exponentials e = {r.x[r.top], .invariant = may_add(3, "shift_invariant")};
    for (int i = 0; i < r.n; i++)
        e.max_drift = fmax(e.max_drift, r.x[i] - e.max + r.q[i]);
    e.s = (1 + g(e.invariant ? 3 : may_chain ? h + 4 : 4)) * (1 + m.v) - 1;
    e.o = e.invariant ? 0 : (m.u + m.v) * (1 + g(4)) * (fabs(e.max) + e.max_drift);
    e.k = times(times(factor(m.f, h + 2), factor(m.u, 2 * h)), factor(m.v, 2));
    double underflow = r.n * (4 * (h + 1) * m.tau + m.tau_v) * e.k.high;
    e.k = (struct range){e.k.low - underflow, e.k.high + underflow};
    for (int i = 0; i < r.n; i++)
        e.terms = (struct range){e.terms.low + exp(r.x[i] - e.max - argument_error(&e, i)),
                                 e.terms.high + exp(r.x[i] - e.max + argument_error(&e, i))};
    e.sum = times(e.k, e.terms);
    e.free = e.sum.low <= 0 || e.sum.high * exp(e.max_drift) >= fmin(m.largest, m.largest_v);
    e.log_size = fmax(fabs(log(e.sum.low)), fabs(log(e.sum.high))) + e.max_drift;
    e.lambda = ((1 + m.f) * (1 + g(6)) * (1 + m.v) - 1) * e.log_size;
    return e;
}

static bool try_softmax(void) {
    struct exponentials e = draw_exponentials(false);
    int i = (int)below(m.random, (unsigned)r.n);
    struct range own = times(times(factor(m.f, 3), factor(m.u, 3)), factor(m.v, 2));
    double d = r.x[i] - e.max, error = argument_error(&e, i) + 2 * e.o, lambda = e.invariant ? 0 : e.lambda;
    double most = own.high * exp(lambda) / e.k.low, underflow = (4 * m.tau + 2 * m.tau_v) * most;
    struct range range = {exp(d - error - lambda) * own.low / e.sum.high - underflow,
                          fmin(exp(d + error) / e.terms.low, 1) * most + underflow};
    // The screen takes an exponential of under -400 for 0, with a slack. So large an offset's error would
    // show that.
    return e.o > 100 || expect_row("softmax", i, (struct allowed){range, e.free});
}

static bool try_log_softmax(void) {
    struct exponentials e = draw_exponentials(false);
    int i = (int)below(m.random, (unsigned)r.n);
    double d = r.x[i] - e.max, s = (1 + g(4)) * (1 + m.v) - 1;
    double more = e.lambda + 2 * e.o + r.q[i] + s * (-d + r.q[i] + e.max_drift + e.log_size + e.lambda) +
                  4 * m.tau + 2 * m.tau_v;
    struct range range = {d - log(e.sum.high) - more, d - log(e.sum.low) + more};
    bool overflows = range.low < -fmin(m.largest, m.largest_v);
    return expect_row(
        "log_softmax", i,
        (struct allowed){range, e.free || (overflows && !m.nearest), .minus_infinity = overflows});
}

static bool try_logsumexp(void) {
    struct exponentials e = draw_exponentials(true);
    double c = e.invariant ? 0 : height(r.n), own = e.invariant ? m.u : g(c + 4);
    double more = e.lambda + own * (fabs(e.max) + e.max_drift + e.log_size + e.lambda) + c * m.f * (1 + own) +
                  4 * m.tau + 2 * m.tau_v;
    return expect_row(
        "logsumexp", 0,
        (struct allowed){{e.max + log(e.sum.low) - more, e.max + log(e.sum.high) + more}, e.free});
}

Test(proven_intervals, of_softmax_and_its_kin) {
    repeat(try_softmax);
    repeat(try_log_softmax);
    repeat(try_logsumexp);
}

struct moments {
    double mean, error, most;
    struct range square;
    bool free;
};

static struct moments moments_of(bool centred) {
    struct moments s = {0};
    struct sum sum = sum_of_first(r.n);
    double n = r.n, h = height(r.n), square = 0, squared_drift = 0, most_drift = 0;
    s.mean = centred ? (sum.positive - sum.negative) / n : 0;
    for (int i = 0; i < r.n; i++) {
        s.most = fmax(s.most, fabsf(r.x[i]));
        most_drift = fmax(most_drift, r.q[i]);
        square += pow(r.x[i] - s.mean, 2) / n;
        squared_drift += r.q[i] * r.q[i] / n;
    }
    s.most += most_drift;
    double delta = centred ? fmin(g(9 * h) * s.most, g(5 * n) * (sum.positive + sum.negative + sum.q) / n) +
                                 4 * n * m.tau * (1 + g(9 * h))
                           : 0;
    s.error = centred ? delta + sum.q / n : 0;
    struct range steps = factor(m.u, centred ? 2 * h + 10 : fmin(h, sum.k) + 4);
    double spread = delta * sqrt(2 * log2(n)) + sqrt(squared_drift),
           underflow = 4 * (n + 1) * m.tau * steps.high;
    s.square = (struct range){steps.low * pow(fmax(sqrt(square) - spread, 0), 2) - underflow,
                              steps.high * pow(sqrt(square) + spread, 2) + underflow};
    s.free = (centred ? pow(2 * n * (s.most + delta), 2) : n * pow(sqrt(square) + spread, 2)) * steps.high >=
             m.largest;
    return s;
}

static bool try_variance(void) {
    draw_model(false, false);
    draw_row(-9, 7);
    struct moments s = moments_of(true);
    double scale = r.n > 1 && may_add(2, "correction 1") ? r.n / (r.n - 1.0) : 1;
    return expect_row("var", 0, (struct allowed){{s.square.low * scale, s.square.high * scale}, s.free});
}

static bool may_overflow(struct moments s, double root, double offset) {
    double x = 2 * s.most + s.error, w = 1, b = 0, w_drift = 0, b_drift = 0;
    for (int i = 0; i < r.n; i++) {
        w = fmax(w, fabsf(r.weight[i]));
        b = fmax(b, fabsf(r.bias[i]));
        w_drift = fmax(w_drift, drift(r.weight[i]));
        b_drift = fmax(b_drift, drift(r.bias[i]));
    }
    return !((fmax(fmax(x, root), x * root) * (w + offset + w_drift) + b + b_drift) * (1 + g(5)) < m.largest);
}

static bool try_norm(void) {
    draw_model(true, true);
    draw_row(-8, 6);
    bool centred = one_in(2);
    int i = (int)below(m.random, (unsigned)r.n), large = one_in(3) ? 11 : -3;
    r.eps = ldexp(1, -1 - (int)below(m.random, 14));
    draw_numbers(r.weight, r.n, large, large + 4);
    draw_numbers(r.bias, centred ? r.n : 0, large - 2, large + 4);
    struct moments s = moments_of(centred);
    struct range own = times(factor(m.f, 1), factor(m.u, 1)), sum = factor(m.u, 2);
    double least = own.low / sqrt((s.square.high + r.eps) * sum.high + 2 * m.tau),
           most = own.high / sqrt((fmax(s.square.low, 0) + r.eps) * sum.low - 2 * m.tau);
    double offset = may_add(3, "weight_plus_one"), c = r.x[i] - s.mean, w = r.weight[i] + offset,
           b = r.bias[i];
    double q_w = drift(r.weight[i]) + offset * g(3) * (1 + fabsf(r.weight[i])), big_w = fabs(w) + q_w;
    double delta = s.error + r.q[i], big_x = fabsf(r.x[i]) + fabs(s.mean) + delta,
           roundings = g(centred ? 5 : 2);
    double error = most * (delta * big_w + fabs(c) * q_w) + drift(b) +
                   roundings * (big_x * most * big_w + fabs(b) + drift(b)) +
                   2 * m.tau * (1 + roundings) * ((1 + big_w) * (1 + most) + big_x);
    double staged = factor(m.v, 2).high;
    error += (staged - 1) * (fabs(c * w) * most + error) + m.tau_v * staged * (1 + big_w);
    bool stage_overflows = (fabs(c) + delta + roundings * big_x) * most * (big_w + 1) * staged > m.largest_v;
    return expect_row(
        centred ? "layer_norm" : "rms_norm", i,
        (struct allowed){
            {b + fmin(c * w * least, c * w * most) - error, b + fmax(c * w * least, c * w * most) + error},
            s.free || isnan(most) || may_overflow(s, most, offset) || stage_overflows});
}

Test(proven_intervals, of_the_variance_and_the_norms) {
    repeat(try_variance);
    repeat(try_norm);
}

// From there on, 1 / n is subnormal in f16, and may be flushed.
Test(proven_intervals, are_absent_for_a_mean_of_over_2_to_the_14) {
    static const float zeros[(1 << 14) + 1];
    draw_model(false, false);
    g_string_assign(m.terms, "accumulator f16");
    for (int n = 1 << 14; n < (int)G_N_ELEMENTS(zeros) + 1; n++)
        expect_allowed(case_named("mean", g_strdup_printf("pattern=normal n=%d", n)),
                       (const float *[]){zeros, NULL}, 0, (struct allowed){.free = n > 1 << 14});
}

Test(proven_intervals, of_rows_that_are_not_finite) {
    static const struct {
        const char *op;
        float x[3];
        int place;
        double truth;
        struct allowed also;
    } cases[] = {
        {"var", {1, INFINITY, 2}, 0, NAN, {.plus_infinity = true}},
        {"var", {1, NAN, INFINITY}, 0, NAN},
        {"cumsum", {1, -INFINITY, 2}, 2, -INFINITY},
        {"cumsum", {60000, -INFINITY, 60000}, 2, -INFINITY, {.nan = true}},
        {"cumsum", {-60000, -INFINITY, -60000}, 2, -INFINITY},
        {"cumsum", {-60000, INFINITY, -60000}, 2, INFINITY, {.nan = true}},
        {"cumsum", {INFINITY, -INFINITY, 2}, 2, NAN},
        {"cumsum", {1e5f, 1, 2}, 2, 0, {.free = true}},
        {"mean", {INFINITY, 1, 2}, 0, INFINITY},
        {"rms_norm", {1, INFINITY, 2}, 0, 0, {.nan = true}},
        {"rms_norm", {1, INFINITY, 2}, 1, NAN, {.nan = true}},
        {"rms_norm", {1, NAN, INFINITY}, 0, NAN},
        {"layer_norm",
         {1, INFINITY, 2},
         0,
         NAN,
         {.nan = true, .plus_infinity = true, .minus_infinity = true}},
        {"softmax", {1, NAN, 2}, 0, NAN},
        {"softmax", {1, INFINITY, 2}, 0, 0, {.nan = true}},
        {"softmax", {INFINITY, INFINITY, 2}, 0, 0.5, {.nan = true}},
        {"softmax", {-INFINITY, -INFINITY, -INFINITY}, 0, 0, {.nan = true}},
        {"log_softmax", {1, INFINITY, 2}, 0, -INFINITY, {.nan = true}},
        {"log_softmax", {1, INFINITY, 2}, 1, 0, {.nan = true}},
        {"log_softmax", {1, -INFINITY, 2}, 1, -INFINITY},
        {"log_softmax", {-INFINITY, -INFINITY, -INFINITY}, 0, 0, {.nan = true, .minus_infinity = true}},
        {"logsumexp", {1, INFINITY, 2}, 0, INFINITY, {.nan = true}},
        {"logsumexp", {-INFINITY, -INFINITY, -INFINITY}, 0, -INFINITY}};
    draw_model(false, false);
    g_string_assign(m.terms, "accumulator f16");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct allowed wanted = cases[i].also;
        r = (struct row){3, {cases[i].x[0], cases[i].x[1], cases[i].x[2]}, {1, 1, 1}, .eps = 0.5};
        wanted.range = around(cases[i].truth, 0);
        expect_row(cases[i].op, cases[i].place, wanted);
    }
}
