#include "checks/rows/faults.h"
#include "checks/rows/screens.h"

enum row_fault {
    MASKED_ROW_NAN,
    LEADING_MASK_NAN,
    NAN_SKIPPED,
    NAN_DROPPED,
    MAXIMUM_FROM_LOWEST,
    MAXIMUM_FROM_ZERO,
    NO_MAXIMUM,
    MAXIMUM_OF_SIZES,
    EXCLUSIVE_SCAN,
    EPS_OUTSIDE,
    NO_WEIGHT,
    NO_BIAS,
    SAMPLE_VARIANCE,
    PARTIAL_MAXIMUM,
    DROPPED_TAIL,
    ONE_PASS,
};

#define GOES_WITH(name, set)                                                                                 \
    static bool name(const struct check *check) {                                                            \
        return row_is_one_of(check->op->row, set);                                                           \
    }
GOES_WITH(is_exponential, ROWS_EXPONENTIAL)
GOES_WITH(is_logsumexp, 1 << ROW_LOGSUMEXP)
GOES_WITH(has_maximum, ROWS_MAXIMUM)
GOES_WITH(is_amax, 1 << ROW_AMAX)
GOES_WITH(is_cumsum, 1 << ROW_CUMSUM)
GOES_WITH(is_norm, ROWS_NORM)
GOES_WITH(is_layer_norm, 1 << ROW_LAYER_NORM)
GOES_WITH(is_centred, ROWS_CENTRED)

const struct array_fault row_faults[] = {
    [MASKED_ROW_NAN] = {"masked_row_nan", "NaN for a row of only -inf, from -inf - -inf",
                        .applies = is_logsumexp, .excused_by = "finite_only"},
    [LEADING_MASK_NAN] = {"leading_mask_nan", "NaN while its running maximum is still -inf",
                          .applies = is_exponential, .excused_by = "finite_only"},
    [NAN_SKIPPED] = {"nan_skipped", "a maximum that passes over NaN, as fmax does", "nans below"},
    [NAN_DROPPED] = {"nan_dropped", "a compare or a clamp that drops NaN", .excused_by = "finite_only"},
    [MAXIMUM_FROM_LOWEST] = {"maximum_from_lowest", "a maximum that starts from the lowest finite number",
                             .applies = is_amax, .excused_by = "finite_only"},
    [MAXIMUM_FROM_ZERO] = {"maximum_from_zero", "a maximum that starts from 0", .applies = has_maximum},
    [NO_MAXIMUM] = {"no_maximum", "no maximum subtracted", .applies = is_exponential},
    [MAXIMUM_OF_SIZES] = {"maximum_of_sizes", "the maximum of |x| in place of that of x", .applies = is_amax},
    [EXCLUSIVE_SCAN] = {"exclusive_scan", "an exclusive scan, which leaves each element out of its own sum",
                        .applies = is_cumsum},
    [EPS_OUTSIDE] = {"eps_outside", "eps outside the root", .applies = is_norm},
    [NO_WEIGHT] = {"no_weight", "no weight applied", .applies = is_norm},
    [NO_BIAS] = {"no_bias", "no bias added", .applies = is_layer_norm},
    [SAMPLE_VARIANCE] = {"sample_variance", "a variance divided by n - 1", .applies = is_layer_norm},
    [PARTIAL_MAXIMUM] = {"partial_maximum", "a maximum that misses part of the row",
                         .applies = is_exponential},
    [DROPPED_TAIL] = {"dropped_tail", "a dropped tail"},
    [ONE_PASS] = {"one_pass", "a one-pass variance, E[x^2] - E[x]^2", .applies = is_centred},
    {"correction_1", "a variance divided by n - 1", "correction 1"},
    {"correction_0", "a variance divided by n", "correction 0"},
    {"weight_plus_one", "1 + weight in place of the weight", "weight_plus_one"},
    {"plain_weight", "the weight in place of 1 + weight", "weight_plus_one false"},
    {"eps_0", "no eps", "eps 0"},
    {"eps_1e-5", "an eps of its own", "eps 1e-5"},
    {"eps_1e-6", "an eps of its own", "eps 1e-6"},
    {0},
};

static bool has(uint32_t faults, enum row_fault fault) {
    return faults >> fault & 1;
}

void imitate_call_faults(struct row_call *call, uint32_t faults) {
    call->flaws = (struct row_flaws){
        .one_pass = has(faults, ONE_PASS), .eps_outside = has(faults, EPS_OUTSIDE), .exact_rescaling = true};
    call->correction += has(faults, SAMPLE_VARIANCE);
    for (uint64_t i = 0; i < call->n && has(faults, NO_WEIGHT); i++)
        call->weight.values[i] = 1 - call->weight_offset;
    for (uint64_t i = 0; i < call->n && has(faults, NO_BIAS); i++)
        call->bias.values[i] = 0;
}

void imitate_row_faults(struct row_call *call, uint32_t faults) {
    double *x = call->x.values;
    for (uint64_t i = 0; i < call->n && has(faults, MAXIMUM_OF_SIZES); i++)
        x[i] = fabs(x[i]);
    for (uint64_t i = 0; i < call->n && has(faults, MAXIMUM_FROM_ZERO) && call->function == ROW_AMAX; i++)
        x[i] = x[i] < 0 ? 0 : x[i];
    if (has(faults, EXCLUSIVE_SCAN)) {
        memmove(x + 1, x, (call->n - 1) * sizeof *x);
        memmove(call->x.drifts + 1, call->x.drifts, (call->n - 1) * sizeof *x);
        x[0] = call->x.drifts[0] = 0;
    }
}

// An exponential may leave binary32's range from the first of these on, and has left binary64's by the
// second. Past the third, a bound may be too wide to fail.
static const double RISKY_ARGUMENT = 60, FATAL_ARGUMENT = 750, VAGUE_ARGUMENT = 1 << 14;

static bool passes_as(const struct row_call *call, struct enclosures *e, const void *results,
                      uint64_t judged) {
    enclose_row(call, e);
    return enclosures_judge(e, results, judged).class != GROUP_FAILING;
}

// The tail's own results are not held against it. It may have reached the maximum and not the sum.
static bool passes_shortened(struct row_call call, uint64_t tail, struct enclosures *e, const void *results) {
    call.n -= tail;
    if (!call.n)
        return call.function == ROW_AMAX ? e->got[0] <= -6e4 : !isnormal(e->got[0]);
    struct row_extremes dropped = row_extremes_of(call.x.values + call.n, tail);
    bool spoils = dropped.nans || dropped.max > row_extremes_of(call.x.values, call.n).max + RISKY_ARGUMENT;
    return (spoils && row_is_one_of(call.function, ROWS_EXPONENTIAL) && !isnormal(e->got[0])) ||
           passes_as(&call, e, results, row_results(&call));
}

// Either pass may drop the tail, and the count may or may not follow.
static bool passes_without_tail(const struct row_call *whole, uint64_t tail, struct enclosures *e,
                                const void *results) {
    if (row_is_one_of(whole->function, ROWS_MAXIMUM | 1 << ROW_CUMSUM))
        return passes_shortened(*whole, tail, e, results);
    const uint64_t ways[][3] = {{tail, tail, 0}, {tail, tail, tail}, {0, tail, 0}, {tail, 0, 0}};
    for (size_t i = 0; i < (row_is_one_of(whole->function, ROWS_CENTRED) ? 4 : 2); i++) {
        struct row_call call = *whole;
        call.flaws.not_in_mean = ways[i][0];
        call.flaws.not_in_squares = ways[i][1];
        call.flaws.not_counted = ways[i][2];
        if (ways[i][2] == call.n ? isnan(e->got[0]) : passes_as(&call, e, results, row_results(&call)))
            return true;
    }
    return false;
}

static bool ends_unwritten(const struct row_call *call, struct enclosures *e, const void *results) {
    struct encoding format = e->sieve.format;
    uint64_t written = row_results(call);
    while (written && load_bits(results, element_bytes(format), written - 1) == poison_of(format))
        written--;
    return written < row_results(call) && row_results(call) == call->n && call->n - written < 1024 &&
           (!written || enclosures_judge(e, results, written).class != GROUP_FAILING);
}

// A tail is the last element, or what is left over by a vector or a tile.
static bool drops_a_tail(const struct row_call *call, struct enclosures *e, const void *results) {
    if (ends_unwritten(call, e, results) || passes_without_tail(call, 1, e, results))
        return true;
    for (uint64_t width = 4, tried = 1; width <= 1024; tried = call->n % width, width *= 2)
        if (call->n % width > tried && passes_without_tail(call, call->n % width, e, results))
            return true;
    return false;
}

bool faults_explain(struct row_call *call, uint32_t faults, struct enclosures *e, const void *results,
                    bool passes) {
    if (!faults)
        return passes;
    struct row_extremes row = row_extremes_of(call->x.values, call->n);
    bool gave_nan = isnan(e->got[0]), ordinary = !row.nans && isfinite(row.max);
    bool unshifted = is_exponential(call->arithmetic.check) && !row.nans &&
                     (has(faults, NO_MAXIMUM) || (has(faults, MAXIMUM_FROM_ZERO) && row.max < 0));
    if (unshifted && fabs(row.max) > RISKY_ARGUMENT)
        return !passes || !ordinary || fabs(row.max) < FATAL_ARGUMENT || fabs(row.max) > VAGUE_ARGUMENT;
    // Without the shift, a term that matters may underflow though the greatest does not.
    return passes || (unshifted && row.min < -RISKY_ARGUMENT) ||
           (has(faults, MASKED_ROW_NAN) && gave_nan && row.minus_infinities == call->n) ||
           (has(faults, MAXIMUM_FROM_LOWEST) && row.max == -INFINITY && e->got[0] < -6e4) ||
           (has(faults, LEADING_MASK_NAN) && gave_nan && row.minus_infinities &&
            (ordinary || call->function == ROW_LOGSUMEXP)) ||
           (has(faults, NAN_DROPPED) && (row.nans || row.plus_infinities ||
                                         (row.minus_infinities && !has_maximum(call->arithmetic.check)))) ||
           (has(faults, PARTIAL_MAXIMUM) && !isnormal(e->got[row_results(call) > 1 ? row.top : 0]) &&
            (row.max - row.min > RISKY_ARGUMENT || row.minus_infinities || call->n == 1)) ||
           (has(faults, DROPPED_TAIL) && drops_a_tail(call, e, results));
}
