// The definition of attention, in MPFR. Scores are exact, and only the exponentials are rounded.
#include "checks/matrix/head.h"

enum { WEIGHT_PRECISION = 192 };

static void find_score(const struct head *h, uint64_t key, mpfr_ptr score) {
    if (h->bias[key] == -INFINITY) {
        mpfr_set_inf(score, -1);
        return;
    }
    products_true_sum(&h->scores, h->query, key, score);
    mpfr_mul_d(score, score, h->scale, MPFR_RNDN);
    mpfr_add_d(score, score, h->bias[key], MPFR_RNDN);
}

// The largest weights are exactly 1, and a NaN score or an empty row makes every weight NaN.
static void find_true_weights(struct head *h) {
    MPFR_DECL_INIT(max, TRUE_PRECISION);
    MPFR_DECL_INIT(weight, WEIGHT_PRECISION);
    if (!h->true_weights) {
        h->true_weights = g_new(mpfr_t, h->keys);
        for (uint64_t j = 0; j < h->keys; j++)
            mpfr_init2(h->true_weights[j], TRUE_PRECISION);
    }
    mpfr_set_inf(max, -1);
    for (uint64_t j = 0; j < h->keys; j++) {
        find_score(h, j, h->true_weights[j]);
        (mpfr_unordered_p(max, h->true_weights[j]) ? mpfr_add : mpfr_max)(max, max, h->true_weights[j],
                                                                          MPFR_RNDN);
    }
    for (uint64_t j = 0; j < h->keys; j++) {
        mpfr_sub(h->true_weights[j], h->true_weights[j], max, MPFR_RNDN);
        mpfr_exp(weight, h->true_weights[j], MPFR_RNDD);
        mpfr_set(h->true_weights[j], weight, MPFR_RNDN);
    }
    h->has_true_weights = true;
}

static bool is_empty_row(const struct head *h) {
    for (uint64_t j = 0; j < h->keys; j++)
        if (h->bias[j] > -INFINITY)
            return false;
    return true;
}

// Rounding to odd keeps a sum on its own side of every tie, however small the second term is.
static void add_rounding_to_odd(mpfr_ptr sum, mpfr_srcptr term) {
    if (mpfr_add(sum, sum, term, MPFR_RNDZ) && mpfr_min_prec(sum) < mpfr_get_prec(sum))
        (mpfr_sgn(sum) > 0 ? mpfr_nextabove : mpfr_nextbelow)(sum);
}

// With c keys of weight 1 whose values add up to t, the result is t / c plus what the other keys pull it by:
// the sum of w (c v - t), over c times the sum of all the weights.
void head_true_result(void *head, uint64_t column, mpfr_ptr value) {
    struct head *h = head;
    const double *values = h->values.lines + column * h->stride;
    MPFR_DECL_INIT(pull, TRUE_PRECISION);
    MPFR_DECL_INIT(total, TRUE_PRECISION);
    MPFR_DECL_INIT(term, TRUE_PRECISION);
    bool is_empty = is_empty_row(h);
    if (is_empty || head_meets_nan(h, column, true)) {
        mpfr_set_d(value,
                   is_empty && h->judge->arithmetic.check->array.stage.masked_rows != MASKED_ROWS_NAN ? 0
                                                                                                      : NAN,
                   MPFR_RNDN);
        return;
    }
    if (!h->has_true_weights)
        find_true_weights(h);
    unsigned long count = 0;
    mpfr_set_zero(value, 1);
    mpfr_set_zero(pull, 1);
    mpfr_set_zero(total, 1);
    for (uint64_t j = 0; j < h->keys; j++) {
        mpfr_add(total, total, h->true_weights[j], MPFR_RNDN);
        if (mpfr_number_p(h->true_weights[j]) && !mpfr_cmp_ui(h->true_weights[j], 1)) {
            mpfr_add_d(value, value, values[j], MPFR_RNDN);
            count++;
        }
    }
    for (uint64_t j = 0; j < h->keys; j++) {
        if (mpfr_number_p(h->true_weights[j]) && !mpfr_cmp_ui(h->true_weights[j], 1))
            continue;
        mpfr_d_sub(term, (double)count * values[j], value, MPFR_RNDN);
        mpfr_fma(pull, term, h->true_weights[j], pull, MPFR_RNDN);
    }
    mpfr_div(pull, pull, total, MPFR_RNDN);
    mpfr_div_ui(pull, pull, count, MPFR_RNDN);
    mpfr_div_ui(value, value, count, MPFR_RNDN);
    add_rounding_to_odd(value, pull);
}
