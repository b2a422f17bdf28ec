#include "checks/rows/truth.h"

// An exponential other than 1 is never a tie, so it needs fewer bits than an exact sum does.
enum { EXP_PRECISION = 192 };

// The difference is exact. That of two infinities is taken to be 0, which gives the limit.
static void set_below_max(mpfr_ptr difference, double x, double max) {
    mpfr_set_d(difference, x == max ? 0 : x, MPFR_RNDN);
    mpfr_sub_d(difference, difference, x == max ? 0 : max, MPFR_RNDN);
}

// It is rounded up, so however small it is, it still counts.
static void set_exponential(mpfr_ptr term, double x, double max) {
    MPFR_DECL_INIT(argument, TRUE_PRECISION);
    set_below_max(argument, x, max);
    if (mpfr_number_p(argument) && mpfr_cmp_si(argument, -1000) < 0)
        mpfr_set_si_2exp(term, 1, -1440, MPFR_RNDN);
    else
        mpfr_exp(term, argument, MPFR_RNDU);
}

static double maximum_of(const double *x, uint64_t n, bool keeps_nan) {
    double max = x[0];
    for (uint64_t i = 1; i < n; i++)
        max = keeps_nan && isunordered(max, x[i]) ? NAN : fmax(max, x[i]);
    return max;
}

// `sum` leaves out the term of one maximum, which is 1.
static void sum_exponentials(struct row_truth *t) {
    MPFR_DECL_INIT(term, EXP_PRECISION);
    const double *x = t->call->x.values;
    bool passed_max = false;
    t->max = maximum_of(x, t->call->n, true);
    mpfr_set_zero(t->sum, 1);
    for (t->summed = 0; t->summed < t->call->n; t->summed++) {
        if (x[t->summed] == t->max && !passed_max) {
            passed_max = true;
        } else if (x[t->summed] != -INFINITY) {
            set_exponential(term, x[t->summed], t->max);
            mpfr_add(t->sum, t->sum, term, MPFR_RNDU);
        }
    }
}

// Each last step rounds away from the part that could be a tie by itself.
static void exponential_value(struct row_truth *t, uint64_t i, mpfr_ptr value) {
    MPFR_DECL_INIT(term, EXP_PRECISION);
    const struct row_call *call = t->call;
    if (!t->summed)
        sum_exponentials(t);
    if (t->max == -INFINITY && call->function != ROW_LOGSUMEXP) {
        mpfr_set_d(value, call->arithmetic.check->array.stage.masked_rows == MASKED_ROWS_NAN ? NAN : 0,
                   MPFR_RNDN);
    } else if (call->function == ROW_SOFTMAX) {
        set_exponential(term, call->x.values[i], t->max);
        mpfr_add_ui(value, t->sum, 1, MPFR_RNDU);
        mpfr_div(value, term, value, MPFR_RNDD);
    } else if (call->function == ROW_LOG_SOFTMAX) {
        mpfr_log1p(term, t->sum, MPFR_RNDU);
        set_below_max(value, call->x.values[i], t->max);
        mpfr_sub(value, value, term, MPFR_RNDD);
    } else {
        mpfr_log1p(term, t->sum, MPFR_RNDU);
        mpfr_add_d(value, term, t->max, MPFR_RNDU);
    }
}

// Both sums are exact.
static void sum_up_to(struct row_truth *t, uint64_t count) {
    if (!t->summed || t->summed > count) {
        t->summed = 0;
        mpfr_set_zero(t->sum, 1);
        mpfr_set_zero(t->squares, 1);
    }
    for (; t->summed < count; t->summed++) {
        double x = t->call->x.values[t->summed];
        if (x == 0)
            continue;
        mpfr_add_d(t->sum, t->sum, x, MPFR_RNDN);
        mpfr_add_d(t->squares, t->squares, x * x, MPFR_RNDN);
    }
}

// n^2 times the mean square of x less the mean, or less 0, exactly.
static void set_scatter(mpfr_ptr scatter, struct row_truth *t) {
    MPFR_DECL_INIT(squared_sum, TRUE_PRECISION);
    sum_up_to(t, t->call->n);
    mpfr_mul_ui(scatter, t->squares, t->call->n, MPFR_RNDN);
    mpfr_sqr(squared_sum, t->sum, MPFR_RNDN);
    if (row_is_one_of(t->call->function, ROWS_CENTRED))
        mpfr_sub(scatter, scatter, squared_sum, MPFR_RNDN);
}

// (n x - sum) w / sqrt(scatter + n^2 eps) + b. Only the root and what follows it can round, and they do not
// where the result is a tie.
static void norm_value(struct row_truth *t, uint64_t i, mpfr_ptr value) {
    MPFR_DECL_INIT(root, TRUE_PRECISION);
    MPFR_DECL_INIT(part, TRUE_PRECISION);
    const struct row_call *call = t->call;
    set_scatter(root, t);
    mpfr_set_d(part, call->eps, MPFR_RNDN);
    mpfr_mul_ui(part, part, call->n * call->n, MPFR_RNDN);
    mpfr_add(root, root, part, MPFR_RNDN);
    mpfr_sqrt(root, root, MPFR_RNDN);
    mpfr_set_d(value, call->x.values[i] * (double)call->n, MPFR_RNDN);
    if (call->function == ROW_LAYER_NORM)
        mpfr_sub(value, value, t->sum, MPFR_RNDN);
    mpfr_set_d(part, call->weight.values[i], MPFR_RNDN);
    mpfr_add_d(part, part, call->weight_offset, MPFR_RNDN);
    mpfr_mul(value, value, part, MPFR_RNDN);
    mpfr_div(value, value, root, MPFR_RNDN);
    mpfr_add_d(value, value, call->bias.values[i], MPFR_RNDN);
}

static void true_result(void *context, uint64_t i, mpfr_ptr value) {
    struct row_truth *t = context;
    const struct row_call *call = t->call;
    double n = (double)call->n;
    switch (call->function) {
    case ROW_SOFTMAX:
    case ROW_LOG_SOFTMAX:
    case ROW_LOGSUMEXP: exponential_value(t, i, value); break;
    case ROW_AMAX:
        mpfr_set_d(value,
                   maximum_of(call->x.values, call->n, call->arithmetic.check->array.nans == NANS_ABOVE),
                   MPFR_RNDN);
        break;
    case ROW_CUMSUM:
        sum_up_to(t, i + 1);
        mpfr_set(value, t->sum, MPFR_RNDN);
        break;
    case ROW_MEAN:
        sum_up_to(t, call->n);
        mpfr_div_d(value, t->sum, n, MPFR_RNDN);
        break;
    case ROW_VAR:
        set_scatter(value, t);
        mpfr_div_d(value, value, n * (n - call->correction), MPFR_RNDN);
        break;
    case ROW_RMS_NORM:
    case ROW_LAYER_NORM: norm_value(t, i, value); break;
    }
}

void row_truth_init(struct row_truth *truth, const struct row_call *call, struct enclosures *e) {
    *truth = (struct row_truth){call};
    mpfr_inits2(TRUE_PRECISION, truth->sum, truth->squares, (mpfr_ptr)NULL);
    e->true_value = true_result;
    e->context = truth;
}

void row_truth_clear(struct row_truth *truth) {
    mpfr_clears(truth->sum, truth->squares, (mpfr_ptr)NULL);
}
