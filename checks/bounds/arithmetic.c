#include "checks/bounds/arithmetic.h"

// Bounds count an f64 accumulator's underflow as this, so that they need no subnormal doubles themselves.
static const double LEAST_COUNTED = 0x1p-400;

struct rounding_error rounding_error_of(struct encoding e, bool nearest, bool flushes) {
    double tiny = ldexp(least_normal(e), flushes ? 0 : -kept_fraction(e));
    return (struct rounding_error){ldexp(1, -kept_fraction(e) - nearest), fmax(tiny, LEAST_COUNTED),
                                   largest_value(e)};
}

struct arithmetic arithmetic_of(const struct check *check) {
    const struct stage_terms *terms = &check->array.stage;
    const struct format *accumulator = check->array.accumulator;
    struct contract c = check->contract;
    struct arithmetic a = {check, (accumulator ? accumulator : format_find("f32"))->encoding,
                           .stage.largest = INFINITY,
                           .nearest = c.round == ROUND_EVEN || c.round == ROUND_AWAY,
                           .flushes = !c.must_keep_subnormals || c.flush_inputs || c.flush_results};
    double ulps = terms->function_ulp ? terms->function_ulp : USUAL_FUNCTION_ULP;
    a.step = rounding_error_of(a.accumulator, a.nearest, a.flushes);
    a.step.tiny *= a.flushes ? 1 : fmax(ulps, 1);
    a.function = fmax(ldexp(ulps, -kept_fraction(a.accumulator)), a.step.u);
    if (terms->stages_via)
        a.stage = rounding_error_of(terms->stages_via->encoding, a.nearest, c.flush_results);
    return a;
}

static bool is_signed_float(const struct format *format) {
    return !format ||
           (format->encoding.kind == KIND_FLOAT && has_sign_bit(format->encoding) && !format->block);
}

const char *problem_of_arithmetic(const struct check *check) {
    const struct format *accumulator = check->array.accumulator;
    if (!is_signed_float(accumulator) ||
        (accumulator && (!is_ieee(accumulator->encoding) || accumulator->encoding.width < 16)))
        return "the accumulator is bf16, f16, f32 or f64";
    if (!is_signed_float(check->array.stage.operands_via) || !is_signed_float(check->array.stage.stages_via))
        return "'operands_via' and 'stages_via' name floating-point formats with a sign";
    if (check->contract.round >= ROUND_ODD)
        return "it has no bound for rounding to odd, or at random";
    if (arithmetic_of(check).function > 0.25)
        return "'function_ulp' allows an error of over a quarter of the value, so nothing could be proven";
    return NULL;
}

struct factor compounded(double error, double count) {
    if (error == 0 || count == 0)
        return (struct factor){1, 1};
    return (struct factor){exp(count * log1p(-error)) * (1 - BOUND_MARGIN),
                           exp(count * log1p(error)) * (1 + BOUND_MARGIN)};
}

double growth(const struct arithmetic *a, double steps) {
    return expm1(steps * log1p(a->step.u)) * (1 + BOUND_MARGIN);
}

double tree_height(struct height depth, uint64_t n) {
    double stated = (depth.ways ? ceil((double)n / (double)depth.ways) : 0) +
                    (depth.logarithm ? ceil(log2((double)n)) : 0) + (double)depth.constant;
    return depth.ways || depth.logarithm || depth.constant ? fmin(stated, (double)n - 1) : (double)n - 1;
}

// To nearest, each addition adds at most u (Jeannerod and Rump).
double sum_growth(const struct arithmetic *a, uint64_t n, uint64_t nonzero) {
    double additions = nonzero ? (double)nonzero - 1 : 0, height = tree_height(a->check->array.depth, n);
    return a->nearest && additions <= height
               ? additions * a->step.u
               : fmin(growth(a, fmin(height, additions)), a->nearest ? additions * a->step.u : INFINITY);
}

double exact_sum_limit(int grain, struct encoding accumulator, bool flushes) {
    int lowest = least_exponent(accumulator) - (flushes ? 0 : kept_fraction(accumulator));
    return grain < lowest
               ? 0
               : fmin(largest_value(accumulator), ldexp(1, grain + kept_fraction(accumulator) + 1));
}

static bool holds_all(struct encoding wide, struct encoding narrow) {
    return kept_fraction(wide) >= kept_fraction(narrow) && largest_value(wide) >= largest_value(narrow) &&
           least_exponent(wide) - kept_fraction(wide) <= least_exponent(narrow) - kept_fraction(narrow);
}

static double narrowed(struct encoding e, double x, enum rounding round) {
    double y = value_of_code(e, code_of_value(e, x, round));
    return isnan(y) ? INFINITY : y;
}

// Matrix units read a tf32 operand by ignoring its lowest bits, so that format may be truncated to.
static double narrowing_drift(const struct arithmetic *a, const struct format *via, double x) {
    enum rounding round = a->check->contract.round;
    double readings[] = {x, x, x, x}, drift = 0;
    if (via) {
        readings[1] = narrowed(via->encoding, x, ROUND_EVEN);
        readings[2] = narrowed(via->encoding, x, round);
        readings[3] = via->encoding.padding ? narrowed(via->encoding, x, ROUND_ZERO) : x;
    }
    for (size_t i = 0; i < (via ? G_N_ELEMENTS(readings) : 1); i++)
        drift =
            fmax(drift, fmax(fabs(readings[i] - x), fabs(narrowed(a->accumulator, readings[i], round) - x)));
    return drift;
}

double operand_drifts(const struct arithmetic *a, struct encoding format, const double *x, uint64_t n,
                      double *drift) {
    const struct format *via = a->check->array.stage.operands_via;
    double flushed_below = a->flushes ? least_normal(a->accumulator) : 0, most = 0;
    if (a->check->contract.flush_inputs)
        flushed_below =
            fmax(flushed_below, fmax(least_normal(format), via ? least_normal(via->encoding) : 0));
    for (uint64_t i = 0; i < n; i++)
        drift[i] = fabs(x[i]) < flushed_below ? fabs(x[i]) : 0;
    if ((via && !holds_all(via->encoding, format)) || !holds_all(a->accumulator, format))
        for (uint64_t i = 0; i < n; i++)
            if (isfinite(x[i]) && x[i] != 0)
                drift[i] = fmax(drift[i], narrowing_drift(a, via, x[i]));
    for (uint64_t i = 0; i < n; i++)
        most = MAX(most, drift[i]);
    return most;
}
