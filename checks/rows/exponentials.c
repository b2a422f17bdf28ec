// Softmax and its kin. Each exponential has an interval of its own, since the error of its argument grows
// with its distance from the maximum. All else is a factor that the whole row shares.
#include "checks/rows/screens.h"

struct exponential_sum {
    double max, max_drift;
    const double *terms, *lows, *highs; // exp(x - max), and its range from the argument's error alone
    double others, total;               // the sum of the terms, without and with the maximum's
    struct factor of_arguments;         // the sums of the lows and of the highs
    struct factor of_steps;             // what all else may multiply the sum by
    double log_size, log_error;         // of the kernel's logarithm of its sum
    double offset_error;                // of an argument, where the maximum is not subtracted first
    uint64_t live;                      // how many elements are finite
    bool unbounded;
};

static const struct stage_terms *terms_of(const struct row_call *call) {
    return &call->arithmetic.check->array.stage;
}

// How often a chain of logaddexp, which rounds at the size of its result, may round on one element's way.
static double chain_length(const struct row_call *call, uint64_t live) {
    return call->function != ROW_LOGSUMEXP || terms_of(call)->shift_invariant
               ? 0
               : fmin(tree_height(call->arithmetic.check->array.depth, call->n), (double)live - 1);
}

// An online sum may be rescaled, by an exponential and a product, before each addition.
static struct factor factor_of_steps(const struct row_call *call) {
    const struct arithmetic *a = &call->arithmetic;
    double n = (double)call->n, height = tree_height(a->check->array.depth, call->n);
    double rescaling =
        call->flaws.exact_rescaling ? fmin(a->function, 2 * USUAL_FUNCTION_ULP * a->step.u) : a->function;
    struct factor f =
        factor_times(factor_times(compounded(a->function, 2), compounded(rescaling, height)),
                     factor_times(compounded(a->step.u, 2 * height), compounded(a->stage.u, 2)));
    double underflow = n * (4 * (height + 1) * a->step.tiny + a->stage.tiny) * f.high;
    return (struct factor){f.low - underflow, f.high + underflow};
}

static double summed_exponentials(const struct row_call *call, double *arguments) {
    call->loops->exponentials(arguments, call->n);
    struct wide_sum sum = call->loops->sum(arguments, call->n);
    return sum.high + sum.low;
}

static double drift_of_maximum(const struct row_call *call, struct row_extremes row) {
    double drift = call->x.drifts[row.top];
    for (uint64_t i = 0; i < call->n && call->x.most_drift > 0; i++)
        drift = MAX(drift, call->x.values[i] - row.max + call->x.drifts[i]);
    return drift;
}

static struct exponential_sum exponential_sum_of(const struct row_call *call, struct row_extremes row) {
    const struct arithmetic *a = &call->arithmetic;
    double *terms = call->scratch[0], *lows = call->scratch[1], *highs = call->scratch[2];
    struct exponential_sum s = {row.max,
                                drift_of_maximum(call, row),
                                terms,
                                lows,
                                highs,
                                .of_steps = factor_of_steps(call),
                                .live = call->n - row.minus_infinities};
    bool invariant = terms_of(call)->shift_invariant;
    double slope = growth(a, 4 - invariant + chain_length(call, s.live));
    slope += (1 + slope) * a->stage.u;
    s.unbounded = !(slope < 1 && call->x.most_drift < INFINITY);
    for (uint64_t i = 0; i < call->n; i++) {
        double below_max = call->x.values[i] - s.max,
               drift = (1 + slope) * call->x.drifts[i] + slope * s.max_drift;
        terms[i] = below_max;
        lows[i] = s.unbounded ? 0 : below_max * (1 + slope) - drift;
        highs[i] = s.unbounded ? 0 : MIN(below_max * (1 - slope) + drift, 690);
    }
    terms[row.top] = -INFINITY;
    s.others = summed_exponentials(call, terms);
    s.total = s.others + 1;
    terms[row.top] = 1;
    s.of_arguments = (struct factor){summed_exponentials(call, lows),
                                     summed_exponentials(call, highs) + (double)call->n * DROPPED_EXP};
    struct factor sum = factor_times(s.of_arguments, s.of_steps);
    s.unbounded |= !(sum.low > 0 &&
                     sum.high * exp(s.max_drift) < fmin(fmin(a->step.largest, a->stage.largest), 0x1p500));
    s.log_size = fmax(fabs(log(sum.low)), fabs(log(sum.high))) + s.max_drift;
    s.log_error =
        ((1 + a->function) * (1 + growth(a, 6)) * (1 + a->stage.u) * (1 + BOUND_MARGIN) - 1) * s.log_size;
    s.offset_error =
        invariant ? 0 : (a->step.u + a->stage.u) * (1 + growth(a, 4)) * (fabs(s.max) + s.max_drift);
    return s;
}

static void enclose_softmax(const struct row_call *call, const struct exponential_sum *s,
                            struct enclosures *e) {
    const struct arithmetic *a = &call->arithmetic;
    double via_log = terms_of(call)->shift_invariant ? 1 : exp(s->log_error),
           shift = exp(2 * s->offset_error);
    struct factor own = factor_times(factor_times(compounded(a->function, 3), compounded(a->step.u, 3)),
                                     compounded(a->stage.u, 2));
    double least = own.low / via_log / s->of_steps.high / s->of_arguments.high / shift;
    double most = own.high * via_log / s->of_steps.low, reach = shift / s->of_arguments.low;
    double underflow = (4 * a->step.tiny + 2 * a->stage.tiny) * most, scale = 1 / s->total;
    const struct enclosed of = e->of;
    const double *x = call->x.values;
    for (uint64_t i = 0; i < call->n; i++) {
        bool live = x[i] > -INFINITY;
        double y = s->terms[i] * scale, share = live ? (s->highs[i] + DROPPED_EXP) * reach : 0;
        double low = s->lows[i] * least - underflow;
        double slack = y > 0 ? y * (0x1p-47 + 0x1p-52 * (s->max - x[i])) : live ? DROPPED_EXP : 0;
        of.base[i] = y;
        of.rest[i] = 0;
        of.slack[i] = slack;
        of.below[i] = y + slack - low;
        of.above[i] = MIN(share, 1) * most + underflow - y;
    }
}

struct logarithm {
    double value, slack;
};

// log(1 + t) = k log 2 + 2 atanh(s), with |s| < 0.1716, to a relative error of 2^-49. A sum too small to have
// been kept is still known to be positive, which settles a tie.
static struct logarithm logarithm_of(const struct exponential_sum *sum) {
    double t = sum->others;
    if (t < 0x1p-500)
        return sum->live > 1 ? (struct logarithm){0x1p-499, 0x1p-499} : (struct logarithm){0, 0};
    int k = t < G_SQRT2 - 1 ? 0 : ilogb((1 + t) * G_SQRT2);
    double reduced = ldexp(1 + t, -k), s = k ? (reduced - 1) / (reduced + 1) : t / (2 + t), series = 0;
    for (int j = 23; j > 0; j -= 2)
        series = series * (s * s) + 1.0 / j;
    double value = k * G_LN2 + 2 * s * series;
    return (struct logarithm){value, value * (0x1p-47 + 0x1p-52 * MAX(-ilogb(t), 0))};
}

// How far below and above the true logarithm the kernel's may be.
static struct factor logarithm_errors(const struct row_call *call, const struct exponential_sum *s,
                                      double truth) {
    struct factor sum = factor_times(s->of_arguments, s->of_steps);
    double more = s->log_error + 4 * call->arithmetic.step.tiny + 2 * call->arithmetic.stage.tiny;
    return (struct factor){truth - log(sum.low) + more, log(sum.high) - truth + more};
}

static void enclose_log_softmax(const struct row_call *call, const struct exponential_sum *s,
                                struct enclosures *e) {
    const struct arithmetic *a = &call->arithmetic;
    struct logarithm logarithm = logarithm_of(s);
    struct factor errors = logarithm_errors(call, s, logarithm.value);
    double slope = growth(a, 4) + (1 + growth(a, 4)) * a->stage.u,
           largest = fmin(a->step.largest, a->stage.largest);
    double shared = 2 * s->offset_error + slope * (s->max_drift + s->log_size + s->log_error);
    const struct enclosed of = e->of;
    for (uint64_t i = 0; i < call->n; i++) {
        double x = call->x.values[i], below_max = x - s->max;
        bool live = x > -INFINITY;
        double lost = lost_in_sum(x, -s->max, below_max);
        double own = shared - slope * below_max + (1 + slope) * call->x.drifts[i];
        of.base[i] = below_max;
        of.rest[i] = live ? lost - logarithm.value : 0;
        of.slack[i] = live ? logarithm.slack + 0x1p-50 * fabs(lost) : 0;
        of.below[i] = live ? errors.high + own : 0;
        of.above[i] = live ? errors.low + own : 0;
    }
    // A step that overflows toward zero stops at the largest number.
    for (uint64_t i = 0; i < call->n; i++)
        if (of.below[i] - of.base[i] - of.rest[i] > largest && of.base[i] > -INFINITY)
            e->also[i] = ALSO_MINUS_INFINITY | (a->nearest ? 0 : ALSO_ANY_NUMBER);
}

static void enclose_logsumexp(const struct row_call *call, const struct exponential_sum *s,
                              struct enclosures *e) {
    const struct arithmetic *a = &call->arithmetic;
    struct logarithm logarithm = logarithm_of(s);
    struct factor errors = logarithm_errors(call, s, logarithm.value);
    double chain = chain_length(call, s->live),
           rounding = growth(a, terms_of(call)->shift_invariant ? 1 : chain + 4);
    double size = fabs(s->max) + s->max_drift + s->log_size + s->log_error;
    double rescaling = call->flaws.exact_rescaling ? 0 : chain * a->function;
    double more = rounding * size + (1 + rounding) * rescaling;
    enclose_exactly(e, 0, s->max, 0);
    e->of.rest[0] = logarithm.value;
    e->of.slack[0] = logarithm.slack;
    e->of.below[0] = errors.low + more;
    e->of.above[0] = errors.high + more;
}

// With +inf in the row the true value is the limit, but inf - inf may give NaN on the way.
static void enclose_infinite(const struct row_call *call, struct row_extremes row, struct enclosures *e) {
    double count = (double)row.plus_infinities;
    for (uint64_t i = 0; i < row_results(call); i++) {
        bool top = call->x.values[i] == INFINITY;
        double limit = call->function == ROW_LOGSUMEXP ? INFINITY
                       : call->function == ROW_SOFTMAX ? top / count
                       : top                           ? -log(count)
                                                       : -INFINITY;
        enclose_exactly(e, i, limit, ALSO_NAN | ALSO_IS_EXACT);
        if (top && count > 1 && call->function != ROW_LOGSUMEXP)
            e->of.slack[i] = fabs(limit) * BOUND_MARGIN;
    }
}

static void enclose_masked(const struct row_call *call, struct enclosures *e) {
    enum masked_rows rule = terms_of(call)->masked_rows;
    uint8_t also = ALSO_IS_EXACT | (rule == MASKED_ROWS_ANY ? ALSO_NAN : 0) |
                   (rule == MASKED_ROWS_FREE ? ALSO_ANYTHING : 0) |
                   (call->function == ROW_LOG_SOFTMAX ? ALSO_MINUS_INFINITY : 0);
    if (call->function == ROW_LOGSUMEXP)
        enclose_exactly(e, 0, -INFINITY, 0);
    for (uint64_t i = 0; i < call->n && call->function != ROW_LOGSUMEXP; i++)
        enclose_exactly(e, i, rule == MASKED_ROWS_NAN ? NAN : 0, rule == MASKED_ROWS_NAN ? 0 : also);
}

void enclose_exponential(const struct row_call *call, struct enclosures *e) {
    struct row_extremes row = row_extremes_of(call->x.values, call->n);
    bool unbounded = false;
    if (row.nans) {
        for (uint64_t i = 0; i < row_results(call); i++)
            enclose_exactly(e, i, NAN, 0);
    } else if (row.plus_infinities) {
        enclose_infinite(call, row, e);
        unbounded = call->x.most_drift == INFINITY;
    } else if (row.minus_infinities == call->n) {
        enclose_masked(call, e);
    } else {
        struct exponential_sum s = exponential_sum_of(call, row);
        (call->function == ROW_SOFTMAX       ? enclose_softmax
         : call->function == ROW_LOG_SOFTMAX ? enclose_log_softmax
                                             : enclose_logsumexp)(call, &s, e);
        unbounded = s.unbounded;
    }
    for (uint64_t i = 0; i < row_results(call) && unbounded; i++)
        allow_anything(e, i);
}
