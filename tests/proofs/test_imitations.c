// To diagnose a matrix kernel, conform imitates faults. Here a plain kernel has each of those faults in turn,
// as its words describe it. The imitation must accept that kernel, and the operation itself must not.
#include "checks/bounds/faults.h"
#include "enumerators/matrix/attention.h"
#include "enumerators/matrix/conv2d.h"
#include "enumerators/matrix/matmul.h"
#include "tests/proofs/model.h"

static struct call {
    const char *fault;
    const struct array_domain *domain;
    const struct array_case *t;
    const float *x, *y, *z, *mask;
    float *out;
} c;

static bool has(const char *fault) {
    return g_str_equal(c.fault, fault);
}

static uint64_t steps_of(uint64_t all) {
    uint64_t width =
        g_str_has_prefix(c.fault, "tail_") ? g_ascii_strtoull(c.fault + strlen("tail_"), NULL, 10) : 1;
    return all / width * width - has("drops_last");
}

static void matmul(void) {
    uint64_t rows = c.t->m, n = c.t->n, k = c.t->k;
    double scale = has("ignores_scale") ? 1 : c.t->scale,
           beta = has("ignores_beta") && c.t->beta != 0 ? 1 : c.t->beta;
    for (uint64_t i = 0; i < c.t->batch * rows * n; i++) {
        const float *x = c.x + i / n * k, *y = c.y + (has("first_of_batch") ? 0 : i / n / rows * k * n);
        double sum = 0, addend = has("ignores_bias") ? 0 : c.z[i % n];
        for (uint64_t j = 0; j < steps_of(k); j++)
            sum += (double)x[j] * y[has("other_layout") ? i % n * k + j : j * n + i % n];
        if ((beta != 0 || has("reads_old")) && !has("overwrites"))
            addend += beta * c.out[i];
        c.out[i] = (float)(scale * sum + (has("scales_addends") ? scale : 1) * addend);
    }
}

static double score_of(uint64_t row, uint64_t key, uint64_t first_key) {
    uint64_t k = c.t->k, query = row % c.t->m, batch = row / c.t->m / c.t->heads;
    double scale = has("ignores_scale")   ? 1
                   : has("usual_scale")   ? 1 / sqrt((double)k)
                   : has("squared_scale") ? 1 / (double)k
                                          : c.t->scale;
    double sum = 0, mask = has("ignores_mask")
                               ? 0
                               : c.mask[((has("first_mask") ? 0 : batch) * c.t->m + query) * c.t->n + key];
    // The check has `bottom_right`.
    uint64_t seen =
        query + 1 + (has("other_corner") ? 0 : c.t->n - c.t->m) + has("sees_next") - has("hides_diagonal");
    for (uint64_t j = 0; j < k; j++)
        sum += (double)c.x[row * k + j] * c.y[(first_key + key) * k + j];
    return key >= seen && !has("ignores_causal") ? -INFINITY
                                                 : scale * sum + (has("scales_mask") ? scale : 1) * mask;
}

static void attention(void) {
    const struct array_case *t = c.t;
    for (uint64_t i = 0; i < t->batch * t->heads * t->m * t->value_dim; i++) {
        uint64_t row = i / t->value_dim, head = row / t->m % t->heads;
        uint64_t first = (row / t->m / t->heads * t->kv_heads +
                          (has("interleaved_heads") ? head % t->kv_heads : head / (t->heads / t->kv_heads))) *
                         t->n;
        double max = has("no_maximum") ? 0 : -INFINITY, total = 0, sum = 0;
        for (uint64_t key = 0; key < steps_of(t->n) && !has("no_maximum"); key++)
            max = fmax(max, score_of(row, key, first));
        for (uint64_t key = 0; key < steps_of(t->n); key++) {
            double weight = (float)exp(score_of(row, key, first) - max);
            total += weight;
            sum += weight * c.z[(first + key) * t->value_dim + i % t->value_dim];
        }
        c.out[i] = has("leading_nan") && score_of(row, 0, first) == -INFINITY ? NAN : (float)(sum / total);
    }
}

static int64_t place_on(const struct axis *a, uint64_t out, uint64_t tap) {
    int64_t place = (int64_t)(out * a->stride + (has("flipped") ? a->kernel - 1 - tap : tap) *
                                                    (has("ignores_dilation") ? 1 : a->dilation)) -
                    (int64_t)a->padding;
    return has("repeats_edge") ? CLAMP(place, 0, (int64_t)a->in - 1) : place;
}

static void conv2d(void) {
    struct convolution v = convolution_of(c.t);
    uint64_t pixels = v.down.out * v.across.out, taps = convolution_taps(&v), size = v.down.in * v.across.in;
    for (uint64_t i = 0; i < v.batch * v.groups * v.filters * pixels; i++) {
        uint64_t filter = i / pixels % (v.groups * v.filters), image = i / pixels / (v.groups * v.filters);
        const float *x =
            c.x + (image * v.groups + (has("first_group") ? 0 : filter / v.filters)) * v.channels * size;
        double sum = has("ignores_bias") ? 0 : c.z[filter];
        for (uint64_t j = 0; j < steps_of(v.channels) * taps; j++) {
            uint64_t down = j % taps / v.across.kernel, across = j % v.across.kernel;
            int64_t row = place_on(&v.down, i % pixels / v.across.out, down),
                    column = place_on(&v.across, i % v.across.out, across);
            uint64_t pixel = (uint64_t)(row * (int64_t)v.across.in + column),
                     tap = has("swapped_taps") ? across * v.down.kernel + down : j % taps;
            if ((uint64_t)row < v.down.in &&
                (has("wraps_rows") ? pixel < size : (uint64_t)column < v.across.in))
                sum +=
                    (double)x[j / taps * size + pixel] * c.y[(filter * v.channels + j / taps) * taps + tap];
        }
        c.out[i] = (float)sum;
    }
}

static const struct setup {
    const char *op, *terms, *cases[3];
    void (*kernel)(void);
} setups[] = {
    {"matmul",
     "batched; beta; bias",
     {"pattern=normal batch=2 m=2 n=3 k=127 scale=3 beta=0.5", "pattern=normal batch=1 m=1 n=2 k=5 scale=2"},
     matmul},
    {"attention",
     "causal; bottom_right; grouped; scales; mask additive",
     {"pattern=normal batch=2 heads=4 kv_heads=2 m=3 n=127 k=4 value_dim=2 scale=0.375",
      "pattern=masked batch=2 heads=1 kv_heads=1 m=5 n=9 k=3 value_dim=1 scale=0.375",
      "pattern=offset batch=1 heads=1 kv_heads=1 m=9 n=9 k=4 value_dim=1 scale=0.375"},
     attention},
    {"conv2d",
     "bias",
     {"pattern=normal batch=2 m=4 n=5 k=254 filters=4 groups=2 kernel_h=2 kernel_w=3 stride_w=2 padding_h=1 padding_w=2 dilation_h=2"},
     conv2d},
};

// Adds the rows that fail with and without the imitation.
static void judge_kernel(const struct setup *setup, const char *words, uint32_t faults, uint64_t failing[2]) {
    struct check check = check_with_terms(setup->op, "f32", setup->terms);
    struct instruction_set isa;
    struct array_case t = {0};
    struct arena arena = {0};
    cr_assert(choose_instruction_set(&isa, NULL) && fields_parse(case_fields, words, &t, NULL), "%s", words);
    g_auto(ArrayCases) cases = cases_of_one(array_domain_of(&check, 0), t, false);
    t = cases_at(&cases, 0);
    arena_fill(&arena, &check, &t, 0);
    struct arrays a = arena_arrays(&arena);
    c = (struct call){c.fault,       &cases.domain,        &t, a.operands[0], a.operands[1], a.operands[2],
                      a.operands[3], (float *)a.results[0]};
    setup->kernel();
    for (int imitated = 0; imitated < 2; imitated++) {
        struct array_tally tally = {0};
        cr_assert(check_family(&check)->judge(
            &(struct answered_case){&check, &cases.domain, &t, a, isa.screens, true, imitated ? faults : 0},
            &tally, NULL));
        for (int cause = 0; cause < CAUSE_COUNT; cause++)
            failing[imitated] += tally.counts[cause];
    }
    c = (struct call){c.fault};
    arena_clear(&arena);
}

Test(imitations, accept_a_kernel_that_has_their_fault) {
    for (const struct setup *setup = setups; setup < setups + G_N_ELEMENTS(setups); setup++) {
        struct check check = check_with_terms(setup->op, "f32", setup->terms);
        const struct array_fault *faults = check_family(&check)->faults;
        for (int k = -1; k < 0 || faults[k].name; k++) {
            uint64_t failing[2] = {0};
            c.fault = k < 0 ? "no fault" : faults[k].name;
            if (k >= 0 && faults[k].applies && !faults[k].applies(&check)) {
                cr_expect(has("first_block_scale") || has("swapped_nibbles"), "%s does not apply", c.fault);
                continue;
            }
            for (size_t i = 0; i < G_N_ELEMENTS(setup->cases) && setup->cases[i]; i++)
                judge_kernel(setup, setup->cases[i], k < 0 ? 0 : 1u << k, failing);
            cr_expect((failing[0] > 0) == (k >= 0) && !failing[1],
                      "%s with %s: %ju rows fail, and %ju under the imitation", setup->op, c.fault,
                      (uintmax_t)failing[0], (uintmax_t)failing[1]);
        }
    }
}

Test(imitations, are_tried_only_where_the_contract_has_what_they_get_wrong) {
    static const char *const rows[][2] = {
        {"", "other_layout"},
        {"scales", "ignores_scale other_layout"},
        {"adds", "overwrites other_layout"},
        {"scales; bias", "ignores_scale scales_addends ignores_bias other_layout"},
        {"beta; batched",
         "reads_old overwrites ignores_scale ignores_beta scales_addends other_layout first_of_batch"},
        {"operands mxfp4,bf16; packing high_first", "other_layout first_block_scale swapped_nibbles"},
        {"operands bf16,mxfp4; transposed y; packing low_first", "first_block_scale swapped_nibbles"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct check check = check_with_terms("matmul", "f32", rows[i][0]);
        g_autoptr(GString) names = g_string_new(NULL);
        for (const struct array_fault *f = check_family(&check)->faults; f->name; f++)
            if (f->applies && f->applies(&check))
                g_string_append_printf(names, names->len ? " %s" : "%s", f->name);
        cr_expect_str_eq(names->str, rows[i][1], "'%s': %s", rows[i][0], names->str);
    }
}
