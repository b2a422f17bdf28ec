// The intervals that conform uses are those that docs/row-bounds.md and docs/matrix-bounds.md prove. The
// tests in this folder work each out from its page, in that page's symbols, and hold it against what
// `explain` prints.
#pragma once
#include "checks/screen/isa.h"
#include "enumerators/array_cases.h"
#include "sweep/array/arena.h"
#include "tests/cases.h"
#include "tests/mutants/quota.h"
#include <math.h>

struct range {
    double low, high;
};

// Rounding to a format with p bits, whose normal numbers run from `normal` to `largest`.
struct width {
    const char *name;
    int p;
    double normal, largest;
};

static const struct width F16 = {"f16", 11, 0x1p-14, 65504}, BF16 = {"bf16", 8, 0x1p-126, 0x1.fep127},
                          E4M3 = {"e4m3", 4, 0x1p-6, 448};

// An f16 accumulator makes every term large enough to see, even underflow's.
static struct model {
    GRand *random;
    GString *terms;
    bool nearest, keeps_subnormals;
    double u, f, tau, largest;
    double v, tau_v, largest_v; // of `stages_via`
    const struct width *via, *stages;
    double depth, ways;
} m;

static inline bool one_in(unsigned count) {
    return below(m.random, count) == 0;
}

// Adds a term to the contract, with that chance.
static inline bool may_add(unsigned count, const char *term) {
    bool added = one_in(count);
    g_string_append_printf(m.terms, added ? "; %s" : "%.0s", term);
    return added;
}

static inline double unit_of(const struct width *w) {
    return ldexp(1, -w->p + !m.nearest);
}

static inline void draw_model(bool has_functions, bool has_stages) {
    m.random = m.random ? m.random : g_rand_new_with_seed(16);
    m.terms = g_string_assign(m.terms ? m.terms : g_string_new(NULL), "accumulator f16");
    m.nearest = !may_add(4, "round rz");
    m.keeps_subnormals = may_add(5, "must_keep_subnormals");
    double ulps = has_functions && may_add(3, "function_ulp 1.5") ? 1.5 : 4;
    m.u = unit_of(&F16);
    m.f = ulps * 0x1p-10;
    m.tau = m.keeps_subnormals ? ulps * 0x1p-24 : F16.normal;
    m.largest = F16.largest;
    m.depth = may_add(4, "depth 2") ? 2 : INFINITY;
    m.ways = INFINITY;
    if (m.depth > 2 && may_add(6, "depth n/4 + 1")) {
        m.depth = 1;
        m.ways = 4;
    }
    m.via = may_add(5, "operands_via bf16") ? &BF16 : NULL;
    m.stages = !has_stages                     ? NULL
               : may_add(6, "stages_via f16")  ? &F16
               : may_add(6, "stages_via bf16") ? &BF16
               : may_add(8, "stages_via e4m3") ? &E4M3
                                               : NULL;
    m.v = m.stages ? unit_of(m.stages) : 0;
    m.tau_v = m.stages ? ldexp(m.stages->normal, 1 - m.stages->p) : 0;
    m.largest_v = m.stages ? m.stages->largest : INFINITY;
}

static inline double kept(const struct width *w, double x, bool nearest) {
    double last_place = ldexp(1, ilogb(fmax(fabs(x), w->normal)) + 1 - w->p);
    return (nearest ? rint : trunc)(x / last_place) * last_place;
}

static inline double drift(double x) {
    if (!isfinite(x))
        return 0;
    const double readings[] = {x, m.via ? kept(m.via, x, true) : x, m.via ? kept(m.via, x, m.nearest) : x};
    double q = !m.keeps_subnormals && fabs(x) < F16.normal ? fabs(x) : 0;
    for (int i = 0; i < 3; i++)
        q = fmax(q, fmax(fabs(readings[i] - x), fabs(kept(&F16, readings[i], m.nearest) - x)));
    return q;
}

// Numbers of one size, between 2^least and 2^most: with two bits, with eight, or with all of binary32's.
static inline void draw_numbers(float *x, int n, int least, int most) {
    double size = exp2(g_rand_double_range(m.random, least, most)), centre = one_in(4) ? 0.8 : 0;
    const struct width *w = one_in(3) ? NULL : one_in(2) ? &BF16 : &(struct width){"", 2, size};
    for (int i = 0; i < n; i++) {
        double value = size * (centre + (1 - centre) * g_rand_double_range(m.random, -1, 1));
        x[i] = one_in(8) ? 0 : i && one_in(8) ? x[i - 1] : (float)(w ? kept(w, value, false) : value);
    }
}

static inline struct range factor(double e, double j) {
    return (struct range){pow(1 - e, j), pow(1 + e, j)};
}

static inline struct range times(struct range a, struct range b) {
    return (struct range){a.low * b.low, a.high * b.high};
}

static inline struct range around(double centre, double distance) {
    return (struct range){centre - distance, centre + distance};
}

static inline double g(double j) {
    return pow(1 + m.u, j) - 1;
}

static inline double height(int n) {
    return fmin(n - 1, ceil(n / m.ways) + m.depth);
}

// Of a sum of n terms, of which k are not zero.
static inline double sum_growth_of(int n, int k) {
    return k < 2 ? 0 : fmin(g(fmin(height(n), k - 1)), m.nearest ? (k - 1) * m.u : INFINITY);
}

// The greatest power of two that divides a number.
static inline double grain(double x) {
    double w = x != 0 ? ldexp(1, ilogb(x)) : INFINITY;
    while (x != 0 && isfinite(x) && fmod(x, w) != 0)
        w /= 2;
    return w;
}

// What a result may be. A true infinity or NaN has no range.
struct allowed {
    struct range range;
    bool free, nan, plus_infinity, minus_infinity;
};

struct explained_case {
    struct check check;
    struct array_domain domain;
    struct array_case shape;
    char *words;
};

static inline struct explained_case case_named(const char *op, char *words) {
    struct explained_case c = {check_with_terms(op, "f32", m.terms->str), .shape.m = 1, .words = words};
    c.domain = array_domain_of(&c.check, 0);
    cr_assert(fields_parse(case_fields, words, &c.shape, NULL), "%s", words);
    return c;
}

static inline bool edge_is(const char *text, const char *name, double wanted, double slack) {
    const char *line = strstr(text, name);
    return line && fabs(g_ascii_strtod(strstr(line, "rounded from") + strlen("rounded from"), NULL) -
                        wanted) <= slack + fabs(wanted) * 1e-11;
}

// It frees the case's words. The operands end with NULL. Returns whether the result was free.
static inline bool expect_allowed(struct explained_case c, const float *const operands[], uint64_t place,
                                  struct allowed wanted) {
    struct instruction_set isa;
    struct arena arena = {0};
    char *text = NULL;
    size_t size = 0;
    cr_assert(choose_instruction_set(&isa, NULL));
    g_auto(ArrayCases) cases = cases_of_one(c.domain, c.shape, false);
    struct array_case t = cases_at(&cases, 0);
    arena_fill(&arena, &c.check, &t, 0);
    g_autoptr(GString) given = g_string_new(NULL);
    for (int i = 0; operands[i]; i++) {
        const float *copy =
            memcpy(arena.bytes + arena.layout.operands[i].start, operands[i], arena.layout.operands[i].size);
        for (size_t j = 0; j < arena.layout.operands[i].size / sizeof(float); j++)
            g_string_append_printf(given, "%s%.9g", j ? ", " : "\n", copy[j]);
    }
    FILE *out = open_memstream(&text, &size);
    check_family(&c.check)->explain(
        out, &(struct answered_case){&c.check, &cases.domain, &t, arena_arrays(&arena), isa.screens}, place);
    fclose(out);
    double slack = (wanted.range.high - wanted.range.low) * 1e-7 + 1e-100;
    bool free_too = strstr(text, "also any number"), agree = wanted.free == free_too;
    if (agree && !wanted.free)
        agree = wanted.nan == !!strstr(text, "also NaN") &&
                wanted.plus_infinity == !!strstr(text, "also +inf") &&
                wanted.minus_infinity == !!strstr(text, "also -inf") &&
                (isfinite(wanted.range.low) ? edge_is(text, "least 0x", wanted.range.low, slack) &&
                                                  edge_is(text, "most 0x", wanted.range.high, slack)
                                            : !strstr(text, "least 0x"));
    if (!agree)
        cr_assert_fail(
            "%s under '%s', place %ju of '%s':%s\nThe proof gives [%.12g, %.12g], free %d, NaN %d, +inf %d, -inf %d, and conform:\n%s",
            c.check.op->name, m.terms->str, (uintmax_t)place, c.words, given->str, wanted.range.low,
            wanted.range.high, wanted.free, wanted.nan, wanted.plus_infinity, wanted.minus_infinity, text);
    arena_clear(&arena);
    free(text);
    g_free(c.words);
    return wanted.free;
}

// Runs seeded trials, each of which says whether its result was free. Most must have had an interval.
static inline void repeat(bool (*trial)(void)) {
    unsigned count = quota_of(50000, SANITIZED ? 200 : 2500), unbounded = 0;
    for (unsigned i = 0; i < count; i++)
        unbounded += trial();
    cr_expect_lt(unbounded, count / 2);
}
