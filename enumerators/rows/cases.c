#include "enumerators/rows/cases.h"
#include "enumerators/planner.h"
#include "enumerators/rows/terms.h"
#include "formats/real.h"

enum { MOST_ROW_ELEMENTS = 1 << 24, LONGEST_USUAL_ROW = (1 << 17) + 1, LONGEST_COVERED_ROW = 4097 };

// Each with the number of its kinds, or of rows that are enough. Marks, peaks and lone elements have a place.
static const struct row_pattern {
    enum pattern pattern;
    uint32_t kinds;
    float eps; // of a norm: those in use, and one that no formula can ignore
} patterns[] = {
    {PATTERN_normal, 3, 1e-5f},
    {PATTERN_offset, OFFSET_KINDS, 1e-12f},
    {PATTERN_level, LEVEL_KINDS, 1e-6f},
    {PATTERN_masked, MASK_KINDS, 1e-5f},
    {PATTERN_specials, SPECIAL_KINDS, 1e-5f},
    {PATTERN_balanced, 6, 3},
    {PATTERN_small, SCALE_KINDS, 1e-6f},
    {PATTERN_large, SCALE_KINDS, 1e-5f},
    {PATTERN_absorbing, ABSORBING_KINDS, 1e-5f},
    {PATTERN_cancelling, 2, 1e-6f},
    {PATTERN_positive, 1, 1e-2f},
    {PATTERN_rising, 3, 1e-5f},
    {PATTERN_falling, 3, 1e-6f},
    {PATTERN_steps, 3, 1e-5f},
    {PATTERN_spread, 3, 1e-12f},
    {PATTERN_numbered, 3, 1e-5f},
    {PATTERN_marks, 0, 1e-6f},
    {PATTERN_peak, 0, 1e-5f},
    {PATTERN_lone, 0, 1e-12f},
};
#define EACH_PATTERN                                                                                         \
    for (const struct row_pattern *row = patterns; row < patterns + G_N_ELEMENTS(patterns); row++)

// Without a maximum, the other patterns have zeros in place of a mask. With one, nothing cancels.
static bool has_pattern(const struct array_domain *d, enum pattern pattern) {
    if (takes_maximum(d) ? pattern == PATTERN_cancelling || pattern == PATTERN_absorbing
                         : pattern == PATTERN_masked)
        return false;
    EACH_PATTERN {
        if (row->pattern == pattern)
            return true;
    }
    return false;
}

static void add_rows(struct planner *p, enum depth least, enum pattern pattern, uint64_t m, uint64_t n,
                     uint64_t position) {
    if (has_pattern(p->domain, pattern))
        add_case(p, least, (struct array_case){pattern, m, n, .position = position});
}

// Rows that put a mark in every place cost the square of the length.
static void add_marks(struct planner *p, enum pattern pattern, uint64_t n) {
    uint64_t stride = mark_stride(p->domain, pattern, n), rows = MAX((1 << 21) / n, 1);
    enum depth least = stride * n <= 1 << 15   ? DEPTH_QUICK
                       : stride * n <= 1 << 17 ? DEPTH_SAMPLE
                       : stride * n <= 1 << 21 ? DEPTH_STANDARD
                                               : DEPTH_FULL;
    for (uint64_t first = 0; first < stride && stride * n <= 1 << 25; first += rows)
        add_rows(p, least, pattern, MIN(rows, stride - first), n, first);
    if (least == DEPTH_QUICK)
        return;
    add_rows(p, DEPTH_QUICK, pattern, 1, n, pattern == PATTERN_marks ? n - 1 : 0);
    add_rows(p, n <= LONGEST_COVERED_ROW ? DEPTH_QUICK : DEPTH_SAMPLE, pattern, 1, n,
             pattern == PATTERN_marks ? 0 : 1);
    add_rows(p, DEPTH_STANDARD, pattern, 2, n, anywhere(p, n));
}

// A maximum that misses a place shows only when a high peak is there. A long row gets one element by itself
// on each side of its last whole tile, for tiles of every size.
static void add_places(struct planner *p, uint64_t n) {
    bool is_short = n <= LONGEST_COVERED_ROW;
    add_rows(p, is_short ? DEPTH_QUICK : DEPTH_SAMPLE, PATTERN_peak, 2, n, n - 1);
    add_rows(p, is_short ? DEPTH_QUICK : DEPTH_STANDARD, PATTERN_lone, 1, n, n - 1 - anywhere(p, n));
    if (takes_maximum(p->domain) && n <= 1025)
        add_rows(p,
                 n <= 33 || n == 63 || n == 255   ? DEPTH_QUICK
                 : n <= EVERY_LENGTH || n == 1023 ? DEPTH_STANDARD
                                                  : DEPTH_FULL,
                 PATTERN_peak, n, n, 0);
    for (uint64_t tile = 16, before = 1; tile < n && n > 1025; before = n % tile, tile *= 4)
        if (n % tile > before)
            add_rows(p, DEPTH_STANDARD, takes_maximum(p->domain) ? PATTERN_peak : PATTERN_lone, 2, n,
                     takes_maximum(p->domain) ? n - n % tile - 1 : n % tile - 1);
}

static void add_length(struct planner *p, uint64_t n) {
    if (n > LONGEST_JUDGED_ROW)
        return;
    enum depth floor = p->floor;
    p->floor = n > LONGEST_USUAL_ROW ? DEPTH_FULL : floor;
    add_marks(p, PATTERN_marks, n);
    add_marks(p, PATTERN_cancelling, n);
    add_places(p, n);
    EACH_PATTERN {
        uint64_t turn = n + row->pattern, rows = n <= 4              ? 4 * (uint64_t)row->kinds
                                                 : n <= EVERY_LENGTH ? MIN(row->kinds, 3)
                                                                     : 1;
        enum depth least = n <= EVERY_LENGTH ? (n <= 4 || turn % 5 == 0 ? DEPTH_QUICK : DEPTH_STANDARD)
                           : n <= LONGEST_COVERED_ROW || turn % 19 == 0 ? DEPTH_QUICK
                           : turn % 7 == 0                              ? DEPTH_SAMPLE
                                                                        : DEPTH_STANDARD;
        if (row->kinds && row->pattern != PATTERN_cancelling)
            add_rows(p, least, row->pattern, rows, n, n <= 4 ? 0 : p->serial);
    }
    p->floor = floor;
}

// Every kind of every pattern, at lengths that pass through each width of an unrolled loop.
static void add_kinds(struct planner *p) {
    static const struct {
        uint64_t n;
        enum depth least;
    } lengths[] = {{7, DEPTH_QUICK},   {16, DEPTH_QUICK},    {63, DEPTH_QUICK},      {256, DEPTH_QUICK},
                   {511, DEPTH_QUICK}, {1537, DEPTH_SAMPLE}, {4096, DEPTH_STANDARD}, {16387, DEPTH_STANDARD}};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        uint64_t n = within_reach(p->domain, lengths[i].n);
        EACH_PATTERN {
            bool everywhere = row->pattern == PATTERN_specials && lengths[i].n < 64;
            if (row->kinds)
                add_rows(p, lengths[i].least, row->pattern,
                         row->kinds * (everywhere          ? n
                                       : lengths[i].n < 64 ? 4
                                                           : 1),
                         n, 0);
        }
    }
}

// Hidden sizes and vocabularies that kernels have paths for.
static void add_model_lengths(struct planner *p) {
    static const uint64_t lengths[] = {384, 768, 1280, 3072, 5120, 12288, 32000, 50257};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        p->floor = lengths[i] <= 768 ? DEPTH_QUICK : lengths[i] <= 5120 ? DEPTH_SAMPLE : DEPTH_STANDARD;
        add_length(p, lengths[i]);
    }
    p->floor = DEPTH_QUICK;
}

// Each pattern gets at least one call, and as many more as its kinds or places need and the depth can afford.
static void list_shape(struct array_cases *cases) {
    const struct array_domain *d = &cases->domain;
    struct array_case t = d->limits.shape;
    uint64_t affordable = UINT64_C(1) << (cases->depth < DEPTH_SAMPLE ? 17
                                          : cases->depth < DEPTH_FULL ? 21
                                                                      : 25);
    EACH_PATTERN {
        bool has_marks = row->pattern == PATTERN_marks || row->pattern == PATTERN_cancelling;
        uint64_t rows = has_marks    ? mark_stride(d, row->pattern, t.n)
                        : row->kinds ? 4 * (uint64_t)row->kinds
                                     : t.n;
        t.pattern = row->pattern;
        for (uint64_t done = 0; has_pattern(d, t.pattern) && done < rows && done * t.n < affordable;
             done += t.m) {
            t.position = done + (row->pattern == PATTERN_marks || row->pattern == PATTERN_peak ? t.n - 1 : 0);
            struct array_case placed = case_placed(cases, t, done / t.m + t.pattern);
            g_array_append_val(cases->listed, placed);
        }
    }
}

static bool takes_eps(const struct array_domain *d) {
    return d->signature.scalar_count;
}

static void choose_eps(const struct array_domain *d, GArray *list) {
    struct fixed_eps term = ((const struct row_terms *)d->terms)->eps;
    for (guint i = 0; i < list->len && takes_eps(d) && !d->limits.shape.eps; i++)
        EACH_PATTERN {
            if (row->pattern == g_array_index(list, struct array_case, i).pattern)
                g_array_index(list, struct array_case, i).eps = term.fixed ? term.value : row->eps;
        }
}

static void list(struct array_cases *cases) {
    struct planner p = planner_for(cases);
    if (p.domain->limits.shape.n) {
        list_shape(cases);
    } else {
        add_lengths(&p, add_length);
        add_model_lengths(&p);
        add_kinds(&p);
        add_many_rows(&p, PATTERN_numbered);
        add_repeats(&p, PATTERN_normal);
    }
    choose_eps(p.domain, cases->listed);
    choose_eps(p.domain, cases->closing);
}

static void form(const struct array_domain *d, const struct array_case *t, struct call_form *call) {
    struct fixed_eps term = ((const struct row_terms *)d->terms)->eps;
    call->scalars[0] = term.fixed ? term.value : t->eps;
}

static const char *problem(const struct array_domain *d, const struct array_case *t) {
    struct array_case shape = d->limits.shape, rest = *t;
    struct fixed_eps term = ((const struct row_terms *)d->terms)->eps;
    if (!t->m || !t->n || t->n > LONGEST_JUDGED_ROW || t->m * t->n > MOST_ROW_ELEMENTS)
        return "m and n start at 1, n is at most 2^20, and their product is at most 2^24";
    if (t->eps < 0 || (t->eps > 0 && !takes_eps(d)))
        return "eps is not negative, and goes with rms_norm and layer_norm alone";
    if (t->eps > 0 && term.fixed && t->eps != term.value)
        return "its eps is not the contract's";
    if (shape.n && (t->m != shape.m || t->n != shape.n))
        return "m and n are not those of the subject's 'shape'";
    rest.pattern = PATTERN_none;
    rest.m = rest.n = rest.position = rest.misalign = rest.threads = rest.blocks = 0;
    rest.eps = 0;
    g_autofree char *others = fields_print(case_fields, &rest);
    return strchr(others, ' ') ? "a row operation's only sizes are m and n" : NULL;
}

// A read beside a row spoils a sum with NaN, and a maximum that passes over NaN with infinity.
static uint64_t spoiling_element(const struct array_domain *d) {
    struct encoding e = d->element;
    return !takes_maximum(d) ? code_for_nan(e) : has_infinity(e) ? code_for_infinity(e) : largest_code(e);
}

#define ROW_CASES                                                                                            \
    {                                                                                                        \
        .has_rows = true, .list = list, .has_pattern = has_pattern, .make_row = row_elements,                \
        .hostile_part = spoiling_element, .form = form, .problem = problem                                   \
    }
const struct case_maker maximum_row_cases = ROW_CASES, summing_row_cases = ROW_CASES;
