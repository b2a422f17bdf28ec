// A sum is within-ulp if it is the rounding of some value within a proven distance of the true sum. That
// distance is 0 where every partial sum, in any order, fits the accumulator.
#include "checks/array/true_sum.h"
#include "checks/bounds/arithmetic.h"
#include "checks/family.h"
#include "checks/oracle.h"
#include <float.h>
#include <math.h>

enum {
    SUM_NAN_LOST = FIRST_OWN_CAUSE,
    SUM_NAN_INVENTED,
    SUM_ZERO_SIGN,
    SUM_OVERFLOW,
    SUM_EXACT_MISSED,
    SUM_ROUNDING,
    SUM_UNLIKE_MODEL
};

// Sizes are doubles, rounded up: they only bound things.
struct terms {
    double positive, negative;
    int grain;
};

struct latitude {
    double distance, flushed;           // the second is the part of the first that flushed inputs may take
    double one_rounding;                // of a number as large as all the terms together
    bool plus_infinity, minus_infinity; // some order may overflow to it
};

static bool has_products(const struct check *check) {
    return check->op->prototype->operand_count == 2;
}

static bool always_exact(struct terms t, struct encoding accumulator, bool flushes) {
    return fmax(t.positive, t.negative) <= exact_sum_limit(t.grain, accumulator, flushes);
}

static struct terms scaled_and_joined(struct terms t, float scale, double old) {
    return (struct terms){fabsf(scale) * (scale > 0 ? t.positive : t.negative) + fmax(old, 0),
                          fabsf(scale) * (scale > 0 ? t.negative : t.positive) - fmin(old, 0),
                          MIN(t.grain + grain_of(scale), grain_of(old))};
}

static bool is_nearest(enum rounding round) {
    return round == ROUND_EVEN || round == ROUND_AWAY;
}

// The error of a tree of height h, over the sum of the terms' sizes. Rounding to nearest, with u = 2^-p, it
// is at most (1 + u)^h - 1 (Higham) and at most u for each addition (Jeannerod and Rump). Other modes have
// twice that u. Truncation never makes a partial sum grow, so there each level adds at most u.
static double relative_bound(const struct check *check, struct encoding accumulator, uint64_t n) {
    enum rounding round = check->contract.round;
    bool nearest = is_nearest(round);
    double additions = (double)(n - 1 + check->array.adds);
    double height = tree_height(check->array.depth, n) + check->array.adds;
    double u = ldexp(1, -(int)accumulator.fraction_bits - nearest), bound = expm1(height * log1p(u));
    bound = round == ROUND_ZERO ? height * u : nearest ? fmin(bound, additions * u) : bound;
    // A product and a scale each round once more.
    return bound + (1 + bound) * expm1((has_products(check) + check->array.scales) * log1p(u));
}

// A unit aligns to an exponent that is at most a product's or a partial sum's, and may not go below
// binary32's least. Each of n terms loses less than one kept bit there, as do the sum carried into each block
// and its result.
static double loss_in_a_unit(struct terms t, int top, int kept_bits, uint64_t n) {
    double size = fmax(t.positive, t.negative);
    int last_kept = MAX(MAX(top, ilogb(size)), -126) - MIN(kept_bits, 23);
    return size == 0 || t.grain >= last_kept ? 0 : ldexp(3 * (double)n + 1, last_kept + 1);
}

static struct latitude latitude_of(const struct check *check, const struct true_sum *sum, uint64_t n,
                                   float scale, double old) {
    struct encoding accumulator = accumulator_of(check);
    struct contract c = check->contract;
    struct terms plain = {mpfr_get_d(sum->positive, MPFR_RNDU), mpfr_get_d(sum->negative, MPFR_RNDU),
                          sum->grain};
    struct terms whole = scaled_and_joined(plain, scale, old);
    bool flushes = c.flush_inputs || c.flush_results;
    double flushed = c.flush_inputs ? fabsf(scale) * mpfr_get_d(sum->flushable, MPFR_RNDU) : 0;
    flushed += c.flush_inputs && fabs(old) < ldexp(1, least_exponent(accumulator)) ? fabs(old) : 0;
    double size = whole.positive + whole.negative,
           one_rounding = ldexp(size, -(int)accumulator.fraction_bits - 1);
    double unit_loss =
        check->array.kept_bits ? loss_in_a_unit(whole, sum->top, (int)check->array.kept_bits, n) : 0;
    if (always_exact(plain, accumulator, flushes) && always_exact(whole, accumulator, flushes) &&
        unit_loss == 0)
        return (struct latitude){.distance = flushed, .flushed = flushed, .one_rounding = one_rounding};
    // Additions lose nothing to gradual underflow, but multiplications and flushes do.
    double relative = relative_bound(check, accumulator, n) * (1 + 0x1p-40);
    double tiny = ldexp(1, 1 - exponent_bias(accumulator) - (flushes ? 0 : (int)accumulator.fraction_bits));
    double underflows = (double)(n + 1) * (has_products(check) + check->array.scales + 2 * flushes);
    double reach = largest_value(accumulator) * fminf(fabsf(scale), 1) / (1 + relative);
    // A directed mode may stop at the largest number, which loses at most what lay beyond it.
    double beyond =
        is_nearest(c.round) ? 0 : fmax(whole.positive - reach, 0) + fmax(whole.negative - reach, 0);
    return (struct latitude){flushed + unit_loss + relative * size +
                                 (beyond > 0 ? (1 + relative) * beyond : 0) +
                                 (1 + relative) * underflows * tiny * fmaxf(fabsf(scale), 1),
                             flushed, one_rounding, whole.positive > reach, whole.negative > reach};
}

static int64_t steps_to_edge(const struct check *check, mpfr_srcptr truth, double distance) {
    MPFR_DECL_INIT(edge, SUM_PRECISION);
    struct encoding e = check->format->encoding;
    mpfr_add_d(edge, truth, distance, distance < 0 ? MPFR_RNDD : MPFR_RNDU);
    return code_steps(e, real_round(e, oracle_real(edge), check->contract.round));
}

static void set_truth(mpfr_ptr truth, const struct true_sum *sum, float scale, double old,
                      enum rounding round) {
    mpfr_sub(truth, sum->positive, sum->negative,
             round == ROUND_DOWN && !mpfr_zero_p(sum->positive) ? MPFR_RNDD : MPFR_RNDN);
    if (sum->only_minus_zeros)
        mpfr_set_zero(truth, -1);
    if (sum->plus_infinity || sum->minus_infinity)
        mpfr_set_inf(truth, sum->plus_infinity ? 1 : -1);
    if (sum->nan || (sum->plus_infinity && sum->minus_infinity))
        mpfr_set_nan(truth);
    mpfr_mul_d(truth, truth, scale, MPFR_RNDN);
    if (old != 0)
        mpfr_add_d(truth, truth, old, MPFR_RNDN);
}

// Returns the cause, for a result that is not the right one.
static int weigh(const struct check *check, struct latitude allowed, mpfr_srcptr truth, struct finding *f,
                 bool *within) {
    struct encoding e = check->format->encoding;
    int64_t steps = code_steps(e, f->got);
    if (is_nan(e, f->want))
        return SUM_NAN_LOST;
    if (mpfr_inf_p(truth))
        *(mpfr_signbit(truth) ? &allowed.minus_infinity : &allowed.plus_infinity) = true;
    if (is_nan(e, f->got)) {
        *within = allowed.plus_infinity && allowed.minus_infinity;
        return SUM_NAN_INVENTED;
    }
    if (mpfr_inf_p(truth))
        return SUM_OVERFLOW;
    // A running sum that starts at +0 loses the sign of a sum of -0s.
    *within = (steps_to_edge(check, truth, -allowed.distance) <= steps &&
               steps <= steps_to_edge(check, truth, allowed.distance)) ||
              (check->contract.flush_results && !steps && is_subnormal(e, f->want));
    if (real_decode(e, f->got).class == REAL_INFINITE) {
        *within = *within || (steps > 0 ? allowed.plus_infinity : allowed.minus_infinity);
        return SUM_OVERFLOW;
    }
    MPFR_DECL_INIT(spare, SUM_PRECISION);
    mpfr_set(spare, truth, MPFR_RNDN);
    f->error = real_decode(e, f->want).class == REAL_INFINITE ? 0 : oracle_ulps(spare, e, f->got);
    return steps == code_steps(e, f->want) ? SUM_ZERO_SIGN
           : allowed.distance > 0          ? SUM_ROUNDING
                                           : SUM_EXACT_MISSED;
}

static double value_at_step(struct encoding e, int64_t steps) {
    return copysign(real_value(real_decode(e, (uint64_t)ABS(steps))), (double)steps);
}

// How far the accumulator must have been from the true sum to round to `got`, over how far it may be. A flush
// is all or nothing, so it is left out of both. A failing result is over 1, and where no error is allowed it
// is measured against one rounding.
static double share_of_bound(const struct check *check, struct latitude allowed, mpfr_srcptr truth,
                             uint64_t got, bool within) {
    MPFR_DECL_INIT(difference, 53);
    struct encoding e = check->format->encoding;
    enum rounding round = check->contract.round;
    int64_t steps = code_steps(e, got);
    if (!mpfr_number_p(truth) || real_decode(e, got).class > REAL_FINITE ||
        (within && !steps && check->contract.flush_results))
        return 0;
    mpfr_d_sub(difference, value_at_step(e, steps), truth, MPFR_RNDN);
    bool above = mpfr_sgn(difference) > 0;
    double error = fabs(mpfr_get_d(difference, MPFR_RNDN)),
           step = fabs(value_at_step(e, steps) - value_at_step(e, steps + (above ? -1 : 1)));
    if (!within)
        return fmin(fmax(error / (fmax(allowed.distance, allowed.one_rounding) + step / 2), 1 + DBL_EPSILON),
                    DBL_MAX);
    bool rounds_this_way = round == ROUND_ODD    ? steps & 1
                           : round == ROUND_ZERO ? above == (steps < 0) || !steps
                                                 : above == (round == ROUND_UP);
    double rest = error - (is_nearest(round) ? step / 2 : rounds_this_way ? step : 0) - allowed.flushed;
    return rest > 0 && allowed.distance > allowed.flushed
               ? fmin(rest / (allowed.distance - allowed.flushed), 1)
               : 0;
}

// `before` is what the output held.
static void judge_row(const struct check *check, const struct true_sum *sum, uint64_t n, float scale,
                      uint64_t before, struct finding f, struct array_tally *tally) {
    MPFR_DECL_INIT(truth, SUM_PRECISION);
    struct encoding e = check->format->encoding;
    double old = check->array.adds ? real_value(real_decode(e, before)) : 0;
    set_truth(truth, sum, scale, old, check->contract.round);
    f.want = e.kind == KIND_FLOAT ? real_round(e, oracle_real(truth), check->contract.round)
                                  : (uint64_t)mpfr_get_sj(truth, MPFR_RNDN) & all_bits(e);
    if (f.got == f.want || (is_nan(e, f.got) && is_nan(e, f.want))) {
        tally->exact++;
        return;
    }
    bool within = false;
    bool floating = e.kind == KIND_FLOAT;
    struct latitude allowed = floating ? latitude_of(check, sum, n, scale, old) : (struct latitude){0};
    int cause = floating ? weigh(check, allowed, truth, &f, &within) : SUM_EXACT_MISSED;
    within = within || (cause == SUM_NAN_INVENTED && sum->flushed_infinity && check->contract.flush_inputs);
    bool untouched = !within && !check->array.adds && f.got == before;
    f.error = untouched ? 0 : f.error;
    if (floating && !untouched)
        tally->bound_used = fmax(tally->bound_used, share_of_bound(check, allowed, truth, f.got, within));
    array_count(tally, untouched ? ARRAY_NOT_WRITTEN : cause, within, f);
}

static bool departs_from_model(const struct check *check, const struct dot_case *dot, uint64_t place,
                               struct array_tally *tally) {
    if (!check->array.model.block || unit_matches(&check->array.model, dot))
        return false;
    array_count(tally, SUM_UNLIKE_MODEL, false,
                (struct finding){place, dot->got, .want = unit_answer(&check->array.model, dot)});
    return true;
}

void judge_dot(const struct check *check, const struct dot_case *dot, struct array_tally *tally) {
    struct true_sum sum;
    if (departs_from_model(check, dot, 0, tally))
        return;
    true_sum_init(&sum, dot->e, dot->x, dot->y, dot->n);
    judge_row(check, &sum, dot->n, 1, dot->c, (struct finding){.got = dot->got}, tally);
    true_sum_clear(&sum);
}

struct dot_case dot_case_of(const struct answered_case *answered, uint64_t row) {
    const struct array_domain *d = answered->domain;
    const char *x = answered->arrays.operands[0], *y = answered->arrays.operands[1];
    size_t start = row * answered->array_case->n * element_bytes(d->element);
    return (struct dot_case){d->element,
                             x + start,
                             y ? y + start : NULL,
                             answered->array_case->n,
                             d->adds ? (uint32_t)sum_old_value(d, answered->array_case, row) : 0,
                             (uint32_t)load_bits(answered->arrays.results[0], element_bytes(d->result), row)};
}

static bool judge_sums(const struct answered_case *answered, struct array_tally *tally, GError **error) {
    (void)error;
    const struct array_domain *d = answered->domain;
    const struct array_case *array_case = answered->array_case;
    for (uint64_t row = 0; row < array_case->m; row++) {
        struct dot_case dot = dot_case_of(answered, row);
        struct true_sum sum;
        if (d->is_unit && departs_from_model(answered->check, &dot, row, tally))
            continue;
        true_sum_init(&sum, d->element, dot.x, dot.y, array_case->n);
        judge_row(answered->check, &sum, array_case->n, sum_scale(d, array_case),
                  d->adds ? sum_old_value(d, array_case, row) : poison_of(d->result),
                  (struct finding){
                      row, .got = load_bits(answered->arrays.results[0], element_bytes(d->result), row)},
                  tally);
        true_sum_clear(&sum);
    }
    return true;
}

static void describe(const struct check *check, struct array_domain *domain) {
    const struct array_terms *terms = &check->array;
    domain->accumulator = accumulator_of(check);
    domain->scales = terms->scales;
    domain->adds = terms->adds;
    domain->is_unit = has_products(check) && (terms->kept_bits || terms->identify || terms->model.block);
    // A model that adds last is a chain of plain operations in binary32, whose overflows are defined.
    domain->stays_low = domain->is_unit && !terms->model.adds_last;
    domain->identify = has_products(check) && terms->identify;
    domain->kept_bits = (uint32_t)terms->kept_bits;
}

static const char *problem_of_sum(const struct check *check, struct array_domain d) {
    if ((d.is_unit || d.kept_bits) &&
        (!d.is_unit || d.scales || !d.element.fraction_bits || check->format != format_find("f32")))
        return "a matrix unit is an unscaled dot product of floats, into f32";
    if (!is_ieee(d.accumulator) || !is_ieee(d.result) || !has_sign_bit(d.element))
        return "a sum's accumulator and result have infinities, and its elements have a sign";
    if (d.element.kind == KIND_SIGNED || d.element.kind == KIND_UNSIGNED)
        return d.element.width > 16 || d.result.width < 32 || d.result.fraction_bits ||
                       d.accumulator.width < 32 || d.accumulator.fraction_bits || check->array.scales
                   ? "integers of 8 or 16 bits are summed, unscaled, into 32 or 64: give both 'from' and 'format'"
                   : NULL;
    if (d.element.width > 32 || d.accumulator.kind != KIND_FLOAT || d.result.kind != KIND_FLOAT)
        return "real numbers of up to 32 bits are summed, into a floating-point format";
    if (kept_fraction(d.accumulator) < kept_fraction(d.element) ||
        exponent_bias(d.accumulator) < exponent_bias(d.element) ||
        is_beyond(d.accumulator, real_decode(d.element, largest_code(d.element))))
        return "the accumulator must hold every element; name a wider 'accumulator'";
    return NULL;
}

static bool validate(const struct check *check, GError **error) {
    return array_validate(check, problem_of_sum(check, array_domain_of(check, 0)), error);
}

static bool has_one_answer(const struct check *check, int cause) {
    (void)check;
    return cause < FIRST_OWN_CAUSE || cause == SUM_EXACT_MISSED || cause == SUM_UNLIKE_MODEL;
}

const struct family sum_family = {
    .name = "sum",
    .counts = "rows",
    .causes = {ARRAY_CAUSES, [SUM_NAN_LOST] = "nan_lost", [SUM_NAN_INVENTED] = "nan_invented",
               [SUM_ZERO_SIGN] = "sign_of_zero", [SUM_OVERFLOW] = "overflow",
               [SUM_EXACT_MISSED] = "exact_sum_missed", [SUM_ROUNDING] = "rounding_error",
               [SUM_UNLIKE_MODEL] = "unlike_the_model"},
    .has_proven_bound = true,
    .validate = validate,
    .cases = &sum_cases,
    .describe = describe,
    .judge = judge_sums,
    .has_one_answer = has_one_answer,
    .isolate = isolate_row,
};
