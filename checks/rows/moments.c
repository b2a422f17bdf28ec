// The variance and the norms. One interval holds the two-pass variance and Welford's, in any order of
// merging.
#include "checks/rows/screens.h"

// The mean square of x - mean. For rms_norm that mean is 0.
struct moments {
    double mean, mean_slack, square, square_slack; // the true values
    double mean_error;                             // of the kernel's mean
    struct factor range;                           // of the kernel's mean square
    double most;                                   // no element is larger in size
    bool unbounded;
};

struct sizes {
    double most, drift, squared_drift; // the last two are sums
    uint64_t nonzero;
};

static struct sizes sizes_of(const struct row_call *call) {
    struct sizes s = {0};
    for (uint64_t i = 0; i < call->n; i++) {
        s.most = MAX(s.most, fabs(call->x.values[i]));
        s.nonzero += call->x.values[i] != 0;
    }
    for (uint64_t i = 0; i < call->n && call->x.most_drift > 0; i++) {
        s.drift += call->x.drifts[i] * (1 + 0x1p-32);
        s.squared_drift += call->x.drifts[i] * call->x.drifts[i] * (1 + 0x1p-32);
    }
    s.most += call->x.most_drift;
    return s;
}

// Returns the error of the mean at any node of the kernel's tree.
static double find_mean(const struct row_call *call, struct sizes sizes, double count, struct moments *m) {
    const struct arithmetic *a = &call->arithmetic;
    struct wide_sum sum = call->loops->sum(call->x.values, call->n - call->flaws.not_in_mean);
    double height = tree_height(a->check->array.depth, call->n), n = (double)call->n;
    m->mean = (sum.high + sum.low) / count;
    m->mean_slack = sum.slack == 0 && fma(m->mean, count, -sum.high) == 0
                        ? 0
                        : sum.slack / count + 0x1p-51 * fabs(m->mean);
    double by_most = growth(a, 9 * height), by_sum = growth(a, 5 * n);
    double error = fmin(by_most * sizes.most, by_sum * (sum.size * (1 + 0x1p-32) + sizes.drift) / n) +
                   4 * n * a->step.tiny * (1 + by_most);
    m->mean_error = error + sizes.drift / n;
    return error;
}

static struct moments moments_of(const struct row_call *call) {
    const struct arithmetic *a = &call->arithmetic;
    struct sizes sizes = sizes_of(call);
    struct moments m = {.most = sizes.most};
    bool centred = row_is_one_of(call->function, ROWS_CENTRED);
    double n = (double)call->n, count = n - (double)call->flaws.not_counted, *squares = call->scratch[0];
    double height = tree_height(a->check->array.depth, call->n);
    double node_error = centred ? find_mean(call, sizes, count, &m) : 0;
    for (uint64_t i = 0; i < call->n; i++)
        squares[i] = (call->x.values[i] - m.mean) * (call->x.values[i] - m.mean);
    struct wide_sum sum = call->loops->sum(squares, call->n - call->flaws.not_in_squares);
    m.square = (sum.high + sum.low) / count;
    m.square_slack = 0x1p-50 * m.square + 2 * m.mean_slack * m.mean_slack;

    double spread = node_error * sqrt(2 * log2(n)) + sqrt(sizes.squared_drift / n);
    double low = fmax(sqrt(fmax(m.square - m.square_slack, 0)) - spread * (1 + BOUND_MARGIN), 0);
    double high = sqrt(m.square + m.square_slack) + spread;
    struct factor steps =
        compounded(a->step.u, centred ? 2 * height + 10 : fmin(height, (double)sizes.nonzero) + 4);
    double more = 4 * (n + 1) * a->step.tiny * steps.high;
    if (call->flaws.one_pass)
        more += 3 * growth(a, height + 6) * (m.square + m.mean * m.mean);
    m.range = (struct factor){low * low * steps.low - more, high * high * steps.high + more};
    m.range.low = call->flaws.one_pass || call->function == ROW_VAR ? m.range.low : fmax(m.range.low, 0);
    // Merging two variances may multiply the square of a difference by both counts before it divides.
    double reach = centred ? n * 2 * (sizes.most + node_error) : high * sqrt(n);
    m.unbounded =
        !(fmax(reach * reach * steps.high, n) < a->step.largest && n * least_normal(a->accumulator) < 1);

    double scale = call->correction > 0 ? count / (count - call->correction) : 1;
    m.square *= scale;
    m.square_slack = call->correction > 0 ? m.square_slack * scale + 0x1p-51 * m.square : m.square_slack;
    m.range = (struct factor){m.range.low * scale, m.range.high * scale};
    return m;
}

// The screen's sums are NaN for a row with an infinity. A kernel's may be infinite instead.
void enclose_variance(const struct row_call *call, struct enclosures *e) {
    struct moments m = moments_of(call);
    if (!isfinite(m.square)) {
        bool infinite = call->n > call->correction && !row_extremes_of(call->x.values, call->n).nans;
        enclose_exactly(e, 0, NAN, infinite ? ALSO_PLUS_INFINITY | ALSO_IS_EXACT : 0);
        return;
    }
    enclose_exactly(e, 0, m.square, 0);
    e->of.slack[0] = m.square_slack;
    e->of.below[0] = m.square + m.square_slack - m.range.low;
    e->of.above[0] = m.range.high - m.square + m.square_slack;
    if (m.unbounded)
        allow_anything(e, 0);
}

// A finite element over an infinite root mean square is 0. Less an infinite mean, it has no value.
static void enclose_not_finite(const struct row_call *call, struct enclosures *e) {
    bool has_nan = row_extremes_of(call->x.values, call->n).nans, centred = call->function == ROW_LAYER_NORM;
    uint8_t also =
        has_nan ? 0 : ALSO_IS_EXACT | ALSO_NAN | (centred ? ALSO_PLUS_INFINITY | ALSO_MINUS_INFINITY : 0);
    for (uint64_t i = 0; i < call->n; i++)
        enclose_exactly(e, i, has_nan || centred || isinf(call->x.values[i]) ? NAN : 0, also);
}

static double reciprocal_root(const struct row_call *call, double square, double scale, double shift) {
    return call->flaws.eps_outside ? 1 / (sqrt(square * scale) + call->eps * scale + shift)
                                   : 1 / sqrt((square + call->eps) * scale + shift);
}

// A kernel may multiply x, the mean, the reciprocal root and the weight in any order.
static bool may_overflow(const struct row_call *call, const struct moments *m, double root) {
    double x = 2 * m->most + m->mean_error, weight = 1, bias = 0;
    for (uint64_t i = 0; i < call->n; i++) {
        weight = MAX(weight, fabs(call->weight.values[i]));
        bias = MAX(bias, fabs(call->bias.values[i]));
    }
    weight += call->weight_offset + call->weight.most_drift;
    double most = fmax(fmax(x, root), x * root) * weight + bias + call->bias.most_drift;
    return !(root > 0 && most * (1 + growth(&call->arithmetic, 5)) < call->arithmetic.step.largest);
}

void enclose_norm(const struct row_call *call, struct enclosures *e) {
    const struct arithmetic *a = &call->arithmetic;
    struct moments m = moments_of(call);
    if (!isfinite(m.square)) {
        enclose_not_finite(call, e);
        return;
    }
    struct factor sum = compounded(a->step.u, 2),
                  function = factor_times(compounded(a->function, 1), compounded(a->step.u, 1));
    double root = reciprocal_root(call, m.square, 1, 0),
           root_slack = m.square_slack / (m.square + call->eps) + 0x1p-49;
    double least = function.low * reciprocal_root(call, m.range.high, sum.high, 2 * a->step.tiny);
    double most = function.high * reciprocal_root(call, m.range.low, sum.low, -2 * a->step.tiny);
    bool has_bias = call->function == ROW_LAYER_NORM;
    double rounding = growth(a, has_bias ? 5 : 2), of_offset = call->weight_offset * growth(a, 3);
    // The product with the weight is narrowed too, unless that is the result's own rounding.
    double narrowing =
        compounded(a->stage.u, 1 + (has_bias || a->check->array.stage.stages_via != a->check->format)).high -
        1;
    double shrink = root * (1 + root_slack) - least, grow = most - root * (1 - root_slack);
    const struct enclosed of = e->of;
    const struct row_operand x = call->x, weight = call->weight, bias = call->bias;
    double *narrowed = call->scratch[0], offset = call->weight_offset, tiny = a->step.tiny,
           stage_tiny = a->stage.tiny;
    for (uint64_t i = 0; i < call->n; i++) {
        double centred = x.values[i] - m.mean, w = weight.values[i] + offset, product = centred * root * w;
        double x_error = x.drifts[i] + m.mean_error + m.mean_slack;
        double w_error = weight.drifts[i] + of_offset * (1 + fabs(weight.values[i])),
               w_most = fabs(w) + w_error;
        double x_most = fabs(x.values[i]) + fabs(m.mean) + x_error, size = fabs(centred * w);
        double error = most * (x_error * w_most + fabs(centred) * w_error) + bias.drifts[i] +
                       rounding * (x_most * most * w_most + fabs(bias.values[i]) + bias.drifts[i]) +
                       2 * tiny * (1 + rounding) * ((1 + w_most) * (1 + most) + x_most);
        narrowed[i] = (fabs(centred) + x_error + rounding * x_most) * most * (w_most + 1) * (1 + narrowing);
        error += narrowing * (size * most + error) + stage_tiny * (1 + narrowing) * (1 + w_most);
        of.base[i] = bias.values[i];
        of.rest[i] = product;
        of.slack[i] = fabs(product) * root_slack + 2 * m.mean_slack * root * fabs(w);
        double if_positive = (size + centred * w) / 2, if_negative = size - if_positive;
        of.below[i] = error + if_positive * shrink + if_negative * grow;
        of.above[i] = error + if_positive * grow + if_negative * shrink;
    }
    bool unbounded = m.unbounded || may_overflow(call, &m, most);
    for (uint64_t i = 0; i < call->n && (unbounded || a->stage.largest < INFINITY); i++) {
        if (m.square + call->eps == 0)
            enclose_exactly(e, i, NAN, 0);
        if (unbounded || narrowed[i] > a->stage.largest)
            allow_anything(e, i);
    }
}
