// The intervals that conform uses are those that docs/row-bounds.md and docs/matrix-bounds.md prove. Each is
// worked out here from its page, in that page's symbols, and held against what `explain` prints.
#include "checks/screen/isa.h"
#include "enumerators/array_cases.h"
#include "sweep/array/arena.h"
#include "tests/cases.h"
#include "tests/program.h"
#include <math.h>

struct range {
    double low, high;
};

// An f16 accumulator makes every term large enough to see, even underflow's.
static const double u = 0x1p-11, f = 4 * 0x1p-10, tau = 0x1p-14;
enum { N = 4, H = N - 1 };

static struct range factor(double e, double j) {
    return (struct range){pow(1 - e, j), pow(1 + e, j)};
}

static struct range times(struct range a, struct range b) {
    return (struct range){a.low * b.low, a.high * b.high};
}

static double g(double j) {
    return pow(1 + u, j) - 1;
}

static double largest_of(const float *x) {
    return fmaxf(fmaxf(x[0], x[1]), fmaxf(x[2], x[3]));
}

static char *explanation(const char *op, const char *terms, const char *shape, const float *const operands[],
                         uint64_t place) {
    struct check check = check_with_terms(op, "f32", terms);
    struct array_case t = {.m = 1};
    struct instruction_set isa;
    struct arena arena = {0};
    char *words = NULL;
    size_t size = 0;
    cr_assert(fields_parse(case_fields, shape, &t, NULL) && choose_instruction_set(&isa, NULL));
    g_auto(ArrayCases) cases = cases_of_one(array_domain_of(&check, 0), t, false);
    t = cases_at(&cases, 0);
    arena_fill(&arena, &check, &t, 0);
    for (int i = 0; operands[i]; i++)
        memcpy(arena.bytes + arena.layout.operands[i].start, operands[i], arena.layout.operands[i].size);
    FILE *out = open_memstream(&words, &size);
    check_family(&check)->explain(
        out, &(struct answered_case){&check, &cases.domain, &t, arena_arrays(&arena), isa.screens}, place);
    fclose(out);
    arena_clear(&arena);
    return words;
}

static double edge_named(const char *words, const char *name) {
    const char *line = strstr(words, name);
    cr_assert(line, "no %s in %s", name, words);
    return g_ascii_strtod(strstr(line, "rounded from") + strlen("rounded from"), NULL);
}

static void expect_interval(char *words, struct range wanted, double share) {
    double slack = (wanted.high - wanted.low) * share;
    cr_expect(fabs(edge_named(words, "least 0x") - wanted.low) < slack &&
                  fabs(edge_named(words, "most 0x") - wanted.high) < slack,
              "the proof gives [%.12g, %.12g]:\n%s", wanted.low, wanted.high, words);
    free(words);
}

static const float rows[][N] = {{1, -2.5f, 0.75f, 3}, {2, 2, 2, 2}, {0.25f, 0.125f, -0.0625f, 0.5f}},
                   weight[N] = {1.5f, -0.5f, 2, 0.25f}, bias[N] = {0.5f, 1, -3, 0.125f};
static const double eps = 0x1p-4;

static void expect_row_interval(const char *op, const float *x, uint64_t place, struct range wanted) {
    bool is_norm = g_str_has_suffix(op, "norm");
    const float *const operands[] = {x, is_norm ? weight : NULL, *op == 'l' ? bias : NULL, NULL};
    expect_interval(explanation(op, "accumulator f16",
                                is_norm ? "pattern=normal n=4 eps=0.0625" : "pattern=normal n=4", operands,
                                place),
                    wanted, 1e-7);
}

struct exponentials {
    double m, s, o, log_size, lambda;
    struct range k, terms, sum;
};

static struct exponentials exponentials_of(const float *x, double links) {
    struct exponentials e = {largest_of(x), g(links + 4), .k = times(factor(f, H + 2), factor(u, 2 * H))};
    double underflow = 4 * N * (H + 1) * tau * e.k.high;
    e.o = u * (1 + g(4)) * fabs(e.m);
    e.k = (struct range){e.k.low - underflow, e.k.high + underflow};
    for (int i = 0; i < N; i++)
        e.terms = (struct range){e.terms.low + exp((x[i] - e.m) * (1 + e.s)),
                                 e.terms.high + exp((x[i] - e.m) * (1 - e.s))};
    e.sum = times(e.k, e.terms);
    e.log_size = fmax(fabs(log(e.sum.low)), fabs(log(e.sum.high)));
    e.lambda = ((1 + f) * (1 + g(6)) - 1) * e.log_size;
    return e;
}

Test(proven_intervals, of_softmax_and_its_logarithm) {
    for (size_t row = 0; row < G_N_ELEMENTS(rows); row++)
        for (int i = 0; i < N; i++) {
            struct exponentials e = exponentials_of(rows[row], 0);
            struct range own = times(factor(f, 3), factor(u, 3));
            double d = rows[row][i] - e.m, most = own.high * exp(e.lambda) / e.k.low;
            expect_row_interval(
                "softmax", rows[row], i,
                (struct range){exp(d * (1 + e.s) - 2 * e.o - e.lambda) * own.low / e.sum.high -
                                   4 * tau * most,
                               (fmin(exp(d * (1 - e.s) + 2 * e.o) / e.terms.low, 1) + 4 * tau) * most});
            double more = e.lambda + 2 * e.o + e.s * (-d + e.log_size + e.lambda) + 4 * tau;
            expect_row_interval("log_softmax", rows[row], i,
                                (struct range){d - log(e.sum.high) - more, d - log(e.sum.low) + more});
        }
}

Test(proven_intervals, of_logsumexp) {
    for (size_t row = 0; row < G_N_ELEMENTS(rows); row++) {
        struct exponentials e = exponentials_of(rows[row], H);
        double more =
            e.lambda + g(H + 4) * (fabs(e.m) + e.log_size + e.lambda) + H * f * (1 + g(H + 4)) + 4 * tau;
        expect_row_interval("logsumexp", rows[row], 0,
                            (struct range){e.m + log(e.sum.low) - more, e.m + log(e.sum.high) + more});
    }
}

struct moments {
    double mean, delta;
    struct range square;
};

static struct moments moments_of(const float *x, bool centred) {
    struct moments m = {0};
    double most = 0, sizes = 0, square = 0;
    for (int i = 0; i < N && centred; i++) {
        m.mean += x[i] / N;
        most = fmax(most, fabsf(x[i]));
        sizes += fabsf(x[i]);
    }
    for (int i = 0; i < N; i++)
        square += pow(x[i] - m.mean, 2) / N;
    m.delta = centred ? fmin(g(9 * H) * most, g(5 * N) * sizes / N) + 4 * N * tau * (1 + g(9 * H)) : 0;
    struct range steps = factor(u, centred ? 2 * H + 10 : H + 4);
    double spread = m.delta * sqrt(2 * log2(N)), underflow = 4 * (N + 1) * tau * steps.high;
    m.square = (struct range){steps.low * pow(fmax(sqrt(square) - spread, 0), 2) - underflow,
                              steps.high * pow(sqrt(square) + spread, 2) + underflow};
    return m;
}

Test(proven_intervals, of_the_variance) {
    for (size_t row = 0; row < G_N_ELEMENTS(rows); row++)
        expect_row_interval("var", rows[row], 0, moments_of(rows[row], true).square);
}

static struct range norm_interval(const float *x, int i, bool centred) {
    struct moments m = moments_of(x, centred);
    struct range own = times(factor(f, 1), factor(u, 1)), sum = factor(u, 2);
    double least = own.low / sqrt((m.square.high + eps) * sum.high + 2 * tau),
           most = own.high / sqrt((fmax(m.square.low, 0) + eps) * sum.low - 2 * tau);
    double product = (x[i] - m.mean) * weight[i], w = fabsf(weight[i]), b = centred ? bias[i] : 0,
           reach = fabsf(x[i]) + fabs(m.mean) + m.delta, roundings = g(centred ? 5 : 2);
    double error = most * m.delta * w + roundings * (reach * most * w + fabs(b)) +
                   2 * tau * (1 + roundings) * ((1 + w) * (1 + most) + reach);
    return (struct range){b + fmin(product * least, product * most) - error,
                          b + fmax(product * least, product * most) + error};
}

Test(proven_intervals, of_the_norms) {
    for (size_t row = 0; row < G_N_ELEMENTS(rows); row++)
        for (int i = 0; i < N; i++) {
            expect_row_interval("rms_norm", rows[row], i, norm_interval(rows[row], i, false));
            expect_row_interval("layer_norm", rows[row], i, norm_interval(rows[row], i, true));
        }
}

Test(proven_intervals, are_absent_where_a_step_may_overflow) {
    static const float large[N] = {200, -200, 200, -200};
    g_autofree char *words =
        explanation("var", "accumulator f16", "pattern=normal n=4", (const float *[]){large, NULL}, 0);
    expect_in(words, "also any number");
    cr_expect_null(strstr(words, "least 0x"), "%s", words);
}

// One query of 1 and keys of one element, so that the scores are the keys. The accumulator is f32.
static struct range attention_interval(const float *s, const float *v, double staged, double split_k) {
    const double step = 0x1p-24, function = 0x1p-23, top = largest_of(s);
    double of_score = pow(1 + step, 8) * (1 + function) - 1, total = 0, o = 0, error = 0, least = 0;
    struct range later = times(times(factor(function, H + 1), factor(step, 2 * H)), factor(staged, 2));
    for (int j = 0; j < N; j++) {
        total += exp(s[j] - top);
        o += exp(s[j] - top) * v[j];
    }
    o /= total;
    for (int j = 0; j < N; j++) {
        double delta = of_score * fabsf(s[j]), e = exp(s[j] - top), a = exp(delta);
        double epsilon =
            (pow(1 + step, 6) - 1) * (top - s[j] + fabs(top) + delta + 2 * of_score * fabs(top)) +
            3 * (function + 2 * step) * log(N);
        double c = exp(epsilon) * later.high,
               b = c * (1 + function) * pow(1 + step, 2) * pow(1 + staged, 1 + split_k);
        error += e * ((a - 1) * fabs(v[j] - o) + a * (b - 1) * fabsf(v[j]) + a * (c - 1) * fabs(o));
        least += e / a * exp(-epsilon) * later.low;
    }
    return (struct range){o - error / least, o + error / least};
}

Test(proven_intervals, of_attention) {
    static const float one = 1;
    static const char shape[] = "pattern=normal m=1 n=4 k=1";
    for (size_t row = 0; row < G_N_ELEMENTS(rows); row++) {
        const float *const operands[] = {&one, rows[row], weight, NULL};
        expect_interval(explanation("attention", "function_ulp 1", shape, operands, 0),
                        attention_interval(rows[row], weight, 0, 0), 1e-4);
        expect_interval(
            explanation("attention", "function_ulp 1; stages_via bf16; split_k 4", shape, operands, 0),
            attention_interval(rows[row], weight, 0x1p-8, 4), 1e-4);
    }
}
