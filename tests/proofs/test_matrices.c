// The intervals of docs/matrix-bounds.md.
#include "enumerators/matrix/matmul.h"
#include "tests/proofs/model.h"

enum { LONGEST = 9 };

// Its finite numbers.
struct line {
    double w, largest;
    int nonzero;
    bool drifts;
};

static struct line line_of(const float *x, int n) {
    struct line l = {INFINITY};
    double most_drift = 0;
    for (int i = 0; i < n; i++)
        if (isfinite(x[i])) {
            l = (struct line){fmin(l.w, grain(x[i])), fmax(l.largest, fabsf(x[i])), l.nonzero + (x[i] != 0)};
            most_drift = fmax(most_drift, drift(x[i]));
        }
    return (struct line){l.w, l.largest + most_drift, l.nonzero, most_drift > 0};
}

struct dot {
    struct line x, y;
    double sum, size, drift, growth, largest;
    int q;
};

static struct dot dot_of(const float *x, const float *y, int k) {
    struct dot d = {line_of(x, k), line_of(y, k)};
    for (int i = 0; i < k; i++) {
        d.sum += (double)x[i] * y[i];
        d.size += fabs((double)x[i] * y[i]);
        d.drift += drift(x[i]) * (fabsf(y[i]) + drift(y[i])) + fabsf(x[i]) * drift(y[i]);
    }
    d.q = MIN(d.x.nonzero, d.y.nonzero);
    d.growth = sum_growth_of(k, d.q);
    d.largest = fmax(d.x.largest, d.y.largest);
    return d;
}

// T = a Σxy + b c + z, with r steps and s narrowings beside the sum.
struct product {
    struct dot dot;
    int k;
    double a, b, c, z, r, s;
};

static double least_exact(void) {
    return fmax(m.keeps_subnormals ? 0x1p-24 : F16.normal, m.tau_v);
}

static struct allowed product_allowed(struct product p) {
    struct dot d = p.dot;
    double a = fabs(p.a), truth = p.a * d.sum + p.b * p.c + p.z, largest = fmin(m.largest, m.largest_v);
    double f = (1 + d.growth) * (1 + g(p.r)) * factor(m.v, p.s).high;
    if (!isfinite(truth)) {
        bool vanishes = d.x.drifts || d.y.drifts || fmin(d.x.w, d.y.w) * a < least_exact();
        double reach = p.k * d.x.largest * d.y.largest * fmax(a, 1) + fabs(p.b * p.c) + fabs(p.z);
        return (struct allowed){around(truth, 0), .nan = isinf(truth) && (vanishes || reach * f >= largest)};
    }
    double moved = a * d.drift + fabs(p.b) * drift(p.c) + drift(p.z),
           size = a * d.size + fabs(p.b * p.c) + fabs(p.z) + moved;
    double w = fmin(d.size > 0 ? grain(a) * d.x.w * d.y.w : INFINITY, fmin(grain(p.b * p.c), grain(p.z)));
    double finest =
        fmin(fmin(w, d.x.w * d.y.w), p.a == 1 ? INFINITY : grain(a) * fmin(fmin(d.x.w, d.y.w), 1));
    double span = ldexp(1, MIN(F16.p, m.stages ? m.stages->p : F16.p));
    bool exact = size == 0 || ((size + fabs(truth) + moved) / 2 <= span * w && finest >= least_exact() &&
                               a <= span * grain(a));
    double underflow =
        fmax(a, 1) * ((3 * d.q + 4) * m.tau * (p.a == 1 ? 1 : fmax(d.largest, 1)) + (2 * p.s + 1) * m.tau_v);
    double rounding = exact ? 0 : (f - 1) * size + f * underflow,
           room = largest * fmin(a, 1) - rounding - moved;
    bool up = (size + truth) / 2 > room, down = (size - truth) / 2 > room;
    return (struct allowed){around(truth, moved + rounding),
                            (a > 1 && a * d.largest > largest) || ((up || down) && !m.nearest), up && down,
                            up, down};
}

static bool try_matmul(void) {
    static const double scales[] = {1, 0.5, 4, -3, 0.3125, 0x1p-9, 300, 0x1.004p0};
    float x[LONGEST], y[LONGEST], bias = 0, old = 0;
    draw_model(false, true);
    struct product p = {.k = 1 + (int)below(m.random, LONGEST), .a = 1};
    int size = one_in(3) ? 6 : one_in(2) ? -10 : -1;
    draw_numbers(x, p.k, size, size + (one_in(4) ? 9 : 4));
    draw_numbers(y, p.k, size - 3, size + 3);
    if (one_in(8))
        x[0] = INFINITY;
    bool has_beta = may_add(4, "beta"), has_bias = may_add(2, "bias"),
         scaled = has_beta || may_add(3, "scales");
    double parts = m.stages && may_add(2, "split_k 3") ? 3 : 1;
    draw_numbers(&bias, has_bias, 2 * size - 2, 2 * size + 3);
    p.a = scaled ? scales[below(m.random, G_N_ELEMENTS(scales))] : 1;
    p.b = has_beta && !one_in(4) ? scales[below(m.random, 5)] : 0;
    struct explained_case c =
        case_named("matmul", g_strdup_printf("pattern=%s n=1 k=%d", one_in(2) ? "normal" : "signed", p.k));
    c.shape.scale = scaled ? p.a : 0;
    c.shape.beta = p.b;
    if (p.b != 0)
        matmul_old_values(&c.domain, &c.shape, &old);
    int later = (p.a != 1) + (p.b != 0) + has_bias;
    p = (struct product){
        dot_of(x, y, p.k),           p.k, p.a, p.b, old, bias, 1 + later + (p.a != 1 || p.b != 0),
        m.stages ? parts + later : 0};
    return expect_allowed(c, (const float *[]){x, y, has_bias ? &bias : NULL, NULL}, 0, product_allowed(p));
}

Test(proven_intervals, of_products) {
    repeat(try_matmul);
    repeat(try_matmul);
}

// One query, and one column of values.
static struct head {
    int n, k;
    float query[4], keys[4 * LONGEST], values[LONGEST], mask[LONGEST];
    double scale, own_scale, parts, u_s, tau_s, largest_s;
    double s[LONGEST], delta[LONGEST], max;
    bool free;
} h;

static void find_scores(void) {
    double gain = 2 * fmax(h.scale, 1);
    h.max = -INFINITY;
    for (int j = 0; j < h.n; j++) {
        struct dot d = dot_of(h.query, h.keys + (size_t)j * (size_t)h.k, h.k);
        double f = (1 + d.growth) * (1 + g(8)) * factor(h.u_s, 7).high * (1 + h.own_scale * m.f),
               z = isinf(h.mask[j]) ? 0 : h.mask[j];
        h.s[j] = h.scale * d.sum + h.mask[j];
        h.delta[j] = f * (h.scale * d.drift + drift(z)) + (f - 1) * (h.scale * d.size + fabs(z)) +
                     f * gain * (m.tau + h.tau_s) * (4 * h.k + 8) * fmax(d.largest, 1);
        h.max = fmax(h.max, h.s[j]);
        h.free |= gain * f * (fmax(d.size + d.drift, d.largest) + fabs(z)) >= fmin(m.largest, h.largest_s);
    }
}

static struct allowed attention_allowed(void) {
    double n = h.n, steps = height(h.n), o = 0, total = 0, delta = 0, epsilon[LONGEST] = {0}, most = 0;
    struct range c = times(times(factor(m.f, steps + 1), factor(m.u, 2 * steps)), factor(m.v, 2));
    double b = c.high * (1 + m.f) * (1 + g(2)) * factor(m.v, 1 + h.parts).high;
    for (int j = 0; j < h.n; j++) {
        total += exp(h.s[j] - h.max);
        o += exp(h.s[j] - h.max) * h.values[j];
        delta = h.s[j] + h.delta[j] >= h.max ? fmax(delta, h.delta[j]) : delta;
    }
    o /= total;
    for (int j = 0; j < h.n; j++) {
        epsilon[j] = isinf(h.s[j])
                         ? 0
                         : (g(6) + 2 * h.u_s) * (h.max - h.s[j] + fabs(h.max) + h.delta[j] + 2 * delta) +
                               3 * (m.f + 2 * m.u) * log(n);
        most += exp(h.s[j] - h.max + h.delta[j] + epsilon[j]);
    }
    double tiny = ((2 * steps + 4) * m.tau + 2 * m.tau_v) * b * most,
           lost = ((4 * n + 4) * m.tau + (2 + h.parts) * m.tau_v) * b;
    double error = lost * most, least = 0, largest = line_of(h.values, h.n).largest;
    for (int j = 0; j < h.n; j++) {
        double e = exp(h.s[j] - h.max), scored = exp(h.s[j] - h.max + h.delta[j]),
               high = scored * exp(epsilon[j]), v = h.values[j];
        error += (scored - e) * fabs(v - o) + (high * b + tiny - scored) * fabs(v) +
                 (high * c.high + tiny - scored) * fabs(o) + (high * b + tiny) * drift(v);
        least += exp(h.s[j] - h.max - h.delta[j] - epsilon[j]) * c.low - tiny;
    }
    return (struct allowed){around(o, error / least + lost), h.free || !(least > 0) ||
                                                                 n * fmax(largest, 1) * b > m.largest ||
                                                                 largest * b > m.largest_v};
}

static bool try_attention(void) {
    draw_model(true, true);
    h = (struct head){1 + (int)below(m.random, LONGEST), one_in(2) ? 1 : 4, .largest_s = INFINITY};
    h.own_scale = !may_add(2, "scales");
    h.scale = h.own_scale ? 1 / sqrt(h.k) : one_in(2) ? 3 : 0x1p-12;
    h.parts = m.stages && may_add(2, "split_k 3") ? 3 : 0;
    if (may_add(4, "scores_via f16")) {
        h.u_s = m.u;
        h.tau_s = 0x1p-24;
        h.largest_s = m.largest;
    }
    int size = h.scale < 0.1 ? 4 : -3;
    bool masked = may_add(3, "mask additive");
    draw_numbers(h.query, h.k, size, size + 4);
    draw_numbers(h.keys, h.n * h.k, size, size + 5);
    draw_numbers(h.values, h.n, -12, 15);
    draw_numbers(h.mask, masked ? h.n : 0, -3, 5);
    h.mask[1] = masked && one_in(2) ? -INFINITY : h.mask[1];
    struct explained_case c =
        case_named("attention", g_strdup_printf("pattern=normal n=%d k=%d value_dim=1", h.n, h.k));
    c.shape.scale = h.own_scale ? 0 : h.scale;
    find_scores();
    return expect_allowed(c, (const float *[]){h.query, h.keys, h.values, masked ? h.mask : NULL, NULL}, 0,
                          attention_allowed());
}

Test(proven_intervals, of_attention) {
    repeat(try_attention);
    repeat(try_attention);
}
