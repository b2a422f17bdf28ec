// docs/matrix-bounds.md proves these intervals, and the screen's own error.
#include "checks/matrix/head.h"

// A head's room has so many lines of n, and then so many of value_dim.
enum { KEY_LINES = 5, COLUMN_LINES = 6 };

struct head head_new(struct matrix_judge *judge, struct lines_of queries, struct lines_of keys) {
    struct head h = {
        judge, keys.count, padded_length(keys.count),
        products_new(&judge->arithmetic, judge->loops, queries, keys, judge->answered->array_case->k)};
    h.values.lines = g_new0(double, 2 * judge->width * h.stride);
    h.values.drifts = h.values.lines + judge->width * h.stride;
    h.values.facts = g_new(struct line_facts, judge->width);
    h.bias = g_new0(double, (2 + KEY_LINES) * h.stride + COLUMN_LINES * judge->width);
    h.bias_drifts = h.bias + h.stride;
    h.room = h.bias_drifts + h.stride;
    return h;
}

void head_clear(struct head *h) {
    for (uint64_t j = 0; h->true_weights && j < h->keys; j++)
        mpfr_clear(h->true_weights[j]);
    products_clear(&h->scores);
    g_free(h->true_weights);
    g_free(h->values.lines);
    g_free(h->values.facts);
    g_free(h->values.is_nan);
    g_free(h->bias);
}

void head_read_values(struct head *h, struct encoding e, const void *codes) {
    struct head_values *v = &h->values;
    uint64_t width = h->judge->width;
    g_clear_pointer(&v->is_nan, g_free);
    v->largest = 0;
    v->drift = false;
    for (uint64_t column = 0, start = 0; column < width; column++, start += h->stride) {
        decode_apart(h->judge->loops, e, codes, column, width, h->keys, v->lines + start);
        for (uint64_t i = start; i < start + h->keys; i++) {
            if (!isnan(v->lines[i]))
                continue;
            v->is_nan = v->is_nan ? v->is_nan : g_new0(bool, width * h->stride);
            v->is_nan[i] = true;
            v->lines[i] = 0;
        }
        v->facts[column] =
            facts_of_line(&h->judge->arithmetic, e, v->lines + start, h->keys, v->drifts + start);
        v->largest = MAX(v->largest, v->facts[column].largest);
        v->drift |= v->facts[column].drifts;
    }
}

bool head_meets_nan(const struct head *h, uint64_t column, bool visible) {
    for (uint64_t j = 0; h->values.is_nan && j < h->keys; j++)
        if (h->values.is_nan[column * h->stride + j] && (h->bias[j] > -INFINITY) == visible)
            return true;
    return false;
}

// The weights of one query, as multiples of the largest.
struct weights {
    double *true_weights; // by the screen
    double *scored;       // the most that each may be, given the error of its score
    double *high, *low;   // and given those of its exponential too
    double *errors;       // of the scores
    double max, screen_error;
    uint64_t visible;
    bool is_level; // every visible key has the same score, exactly
    bool has_nan, hides_nan;
    bool unbounded; // a score may overflow, or its error is too large to prove anything
};

static struct rounding_error narrowed_scores(const struct arithmetic *a) {
    const struct format *via = a->check->array.matrix.scores_via;
    return via ? rounding_error_of(via->encoding, a->nearest, a->check->contract.flush_results)
               : (struct rounding_error){.largest = INFINITY};
}

// Beside its sum, a score's term is rounded as a product, up to four times by the scale or by its root, twice
// by log2(e), and as the bias joins. A kernel that is given no scale works out 1 / sqrt(k) itself.
static void find_scores(const struct head *h, struct weights *w) {
    const struct arithmetic *a = &h->judge->arithmetic;
    struct rounding_error via = narrowed_scores(a);
    double steps = compounded(a->step.u, 8).high * compounded(via.u, 7).high *
                   (a->check->array.scales ? 1 : 1 + a->function);
    double length = (double)h->scores.length, gain = 2 * MAX(h->scale, 1), first_sum = NAN, first_bias = NAN;
    for (uint64_t j = 0; j < h->keys; j++) {
        struct product_sum s = products_at(&h->scores, h->query, j);
        double bias = h->bias[j] > -INFINITY ? h->bias[j] : 0,
               factor = (1 + MIN(s.row->growth, s.column->growth)) * steps;
        double size = h->scale * (s.size + s.drift) + fabs(bias) + h->bias_drifts[j],
               largest = MAX(s.row->largest, s.column->largest);
        w->true_weights[j] = -INFINITY;
        w->errors[j] = w->scored[j] = 0;
        *(h->bias[j] > -INFINITY ? &w->has_nan : &w->hides_nan) |= isnan(s.sum);
        w->unbounded |= !isnan(s.sum) && !(gain * factor * (MAX(s.size + s.drift, largest) + fabs(bias)) <
                                           MIN(a->step.largest, via.largest));
        if (h->bias[j] == -INFINITY)
            continue;
        w->true_weights[j] = h->scale * s.sum + bias;
        w->max = MAX(w->max, w->true_weights[j]);
        w->scored[j] = h->scale * s.size + fabs(bias);
        w->errors[j] = (factor - 1) * size + h->scale * s.drift + h->bias_drifts[j] +
                       factor * gain * (a->step.tiny + via.tiny) * (4 * length + 8) * MAX(largest, 1);
        first_sum = w->visible ? first_sum : s.sum;
        first_bias = w->visible++ ? first_bias : bias;
        w->is_level &= s.sum == first_sum && bias == first_bias && screened_exactly(s);
    }
    w->is_level |= w->visible == 1;
}

// An exponent is rounded as the maximum is subtracted and as the base is changed, or it is reached through
// running maxima or a log-sum-exp.
static void find_weights(const struct head *h, struct weights *w) {
    const struct arithmetic *a = &h->judge->arithmetic;
    double steps = growth(a, 6) + 2 * narrowed_scores(a).u,
           logarithms = 3 * (a->function + 2 * a->step.u) * log((double)h->keys);
    double most_error = 0; // of any score that a kernel may take for the maximum
    for (uint64_t j = 0; j < h->keys; j++)
        if (w->true_weights[j] - w->max + w->errors[j] >= 0)
            most_error = MAX(most_error, w->errors[j]);
    for (uint64_t j = 0; j < h->keys; j++) {
        double exponent = w->true_weights[j] - w->max;
        bool visible = exponent > -INFINITY;
        double screen_error = ((double)h->scores.length + 8) * 0x1p-52 * (w->scored[j] + fabs(w->max));
        double score_error = w->errors[j] * (1 + 0x1p-30) + screen_error;
        double own_error =
            visible ? steps * (-exponent + fabs(w->max) + score_error + 2 * most_error) + logarithms : 0;
        if (visible && exponent + screen_error >= LEAST_EXP_ARGUMENT)
            w->screen_error = MAX(w->screen_error, screen_error);
        w->unbounded |= visible && !(exponent + score_error + own_error < 300);
        w->true_weights[j] = exponent;
        w->scored[j] = MIN(exponent + score_error, 300);
        w->high[j] = MIN(exponent + score_error + own_error, 300);
        w->low[j] = w->unbounded ? -INFINITY : exponent - score_error - own_error;
    }
    double *lines[] = {w->true_weights, w->scored, w->high, w->low};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        h->judge->loops->exponentials(lines[i], h->keys);
}

static double total_of(const struct head *h, const double *line) {
    struct wide_sum sum = h->judge->loops->sum(line, h->keys);
    return sum.high + sum.low;
}

// Equal weights are exactly 1, so a level row is a quotient that binary64 can hold with its remainder.
static void enclose_truth(const struct head *h, const struct weights *w, double *sums, double *sizes) {
    struct enclosed of = h->judge->enclosures.of;
    double total = total_of(h, w->true_weights), n = (double)h->keys;
    double relative = 2.1 * (expm1(w->screen_error) + 2 * EXP_ERROR + (n + 8) * 0x1p-52);
    h->judge->loops->dots(h->values.lines, h->judge->width, h->stride, w->true_weights, sums, sizes);
    for (uint64_t c = 0; c < h->judge->width; c++) {
        double largest = h->values.facts[c].largest;
        bool is_exact = w->is_level && sizes[c] < 0x1p53 * h->values.facts[c].unit;
        of.base[c] = sums[c] / total;
        of.rest[c] = is_exact ? fma(-of.base[c], total, sums[c]) / total : 0;
        of.slack[c] = is_exact ? 0x1p-50 * fabs(of.rest[c])
                      : w->screen_error < 0x1p-10
                          ? relative * sizes[c] / total + 8 * n * DROPPED_EXP * MIN(largest, 0x1p128)
                          : 0x1p130;
    }
}

// What multiplies a weight after its exponential: in the denominator, and in the numerator.
struct later_errors {
    struct factor denominator, numerator;
    double tiny; // what a weight may gain or lose by underflow, over the largest weight
};

// Each of the `height` steps of an online sum may rescale it, with an exponential, a product and an addition.
static struct later_errors later_errors_of(const struct head *h) {
    const struct arithmetic *a = &h->judge->arithmetic;
    double height = tree_height(a->check->array.depth, h->keys),
           parts = (double)a->check->array.matrix.split_k;
    struct factor shared =
        factor_times(factor_times(compounded(a->function, height + 1), compounded(a->step.u, 2 * height)),
                     compounded(a->stage.u, 2));
    struct factor own = factor_times(factor_times(compounded(a->function, 1), compounded(a->step.u, 2)),
                                     compounded(a->stage.u, 1 + parts));
    return (struct later_errors){shared, factor_times(shared, own),
                                 (2 * height + 4) * a->step.tiny + 2 * a->stage.tiny + 4 * DROPPED_EXP};
}

// A weight's error through its score is in both numerator and denominator, so it counts only as far as its
// value lies from the result.
static void enclose_errors(const struct head *h, struct weights *w, double *room) {
    const struct array_loops *loops = h->judge->loops;
    const struct arithmetic *a = &h->judge->arithmetic;
    struct enclosures *e = &h->judge->enclosures;
    struct later_errors later = later_errors_of(h);
    uint64_t width = h->judge->width;
    double *unused = room, *spreads = room + width, *own = room + 2 * width, *drifts = room + 3 * width;
    double n = (double)h->keys, most = total_of(h, w->high), tiny = later.tiny * most * later.numerator.high;
    double least = total_of(h, w->low) * later.denominator.low * (1 - BOUND_MARGIN) - n * tiny;
    double excess = most * later.denominator.high * (1 + BOUND_MARGIN) - total_of(h, w->scored) + n * tiny;
    for (uint64_t j = 0; j < h->keys; j++) {
        double scored = w->scored[j], margin = BOUND_MARGIN * w->high[j];
        w->low[j] = w->high[j] * later.numerator.high + margin + tiny;
        w->high[j] = w->low[j] - scored;
        w->scored[j] = scored - w->true_weights[j] * (1 - 2 * w->screen_error) + margin;
    }
    loops->distances(h->values.lines, width, h->stride, w->scored, e->of.base, spreads);
    loops->dots(h->values.lines, width, h->stride, w->high, unused, own);
    if (h->values.drift)
        loops->dots(h->values.drifts, width, h->stride, w->low, unused, drifts);
    double lost =
        ((4 * n + 4) * a->step.tiny + (double)(2 + a->check->array.matrix.split_k) * a->stage.tiny) *
        later.numerator.high;
    double gained = total_of(h, w->scored) + excess;
    for (uint64_t c = 0; c < width; c++) {
        double off = e->of.slack[c] + fabs(e->of.rest[c]), largest = h->values.facts[c].largest;
        double error = spreads[c] + own[c] + (h->values.drift ? drifts[c] : 0) +
                       excess * fabs(e->of.base[c]) + gained * off + lost * most;
        double distance = error / least * (1 + 0x1p-30) + lost;
        e->of.below[c] = e->of.above[c] = distance;
        e->also[c] = 0;
        // A kernel may add all the values before it divides, and narrow the quotient or its parts.
        if (w->unbounded || !(least > 0) || !isfinite(distance) ||
            n * MAX(largest, 1) * later.numerator.high > a->step.largest ||
            largest * later.numerator.high > a->stage.largest)
            allow_anything(e, c);
    }
}

static void enclose_empty_row(const struct head *h) {
    uint32_t rule = h->judge->arithmetic.check->array.stage.masked_rows;
    uint8_t also = rule == MASKED_ROWS_ANY ? ALSO_NAN : rule == MASKED_ROWS_FREE ? ALSO_ANYTHING : 0;
    for (uint64_t c = 0; c < h->judge->width; c++)
        enclose_exactly(&h->judge->enclosures, c, rule == MASKED_ROWS_NAN ? NAN : 0,
                        also ? also | ALSO_IS_EXACT : 0);
}

// A kernel may skip a hidden key, or multiply it by 0, so a NaN there may spread or not.
static void spread_nans(const struct head *h, const struct weights *w) {
    for (uint64_t c = 0; c < h->judge->width; c++)
        if (w->has_nan || head_meets_nan(h, c, true))
            enclose_exactly(&h->judge->enclosures, c, NAN, 0);
        else if (w->hides_nan || head_meets_nan(h, c, false))
            h->judge->enclosures.also[c] |= ALSO_NAN;
}

double head_enclose(struct head *h) {
    double *room = h->room + KEY_LINES * h->stride;
    struct weights w = {h->room,
                        h->room + h->stride,
                        h->room + 2 * h->stride,
                        h->room + 3 * h->stride,
                        h->room + 4 * h->stride,
                        .max = -INFINITY,
                        .is_level = true};
    h->has_true_weights = false;
    products_reach(&h->scores, h->query);
    find_scores(h, &w);
    if (!w.visible) {
        enclose_empty_row(h);
    } else if (!w.has_nan) {
        find_weights(h, &w);
        enclose_truth(h, &w, room, room + h->judge->width);
        enclose_errors(h, &w, room + 2 * h->judge->width);
    }
    if (w.has_nan || w.hides_nan || h->values.is_nan)
        spread_nans(h, &w);
    return w.max;
}
