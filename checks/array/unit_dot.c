#include "checks/array/unit_dot.h"
#include "checks/array/true_sum.h"
#include "checks/oracle.h"
#include "enumerators/elements.h"
#include <math.h>

static const struct encoding F32 = {KIND_FLOAT, 32, 23}, F64 = {KIND_FLOAT, 64, 52};

// A product's exponent is the sum of its factors', not renormalised, and a subnormal has the format's least.
struct term {
    double value;
    int exponent;
};

static struct term term_of(const struct unit_model *model, struct encoding e, uint64_t bits) {
    struct real x = real_decode(e, model->flush_inputs ? flush_subnormal(e, bits) : bits);
    return (struct term){real_value(x), MAX(x.exponent, least_exponent(e))};
}

static struct real exact_sum(const struct term *terms, int count) {
    if (count == 1)
        return real_decode(F64, f64_bits(terms->value));
    MPFR_DECL_INIT(sum, SUM_PRECISION);
    mpfr_set_zero(sum, 1);
    for (int i = 0; i < count; i++)
        mpfr_add_d(sum, sum, terms[i].value, MPFR_RNDN);
    return oracle_real(sum);
}

// The aligned terms are whole numbers below 2^43, so a double adds them exactly. Infinities and NaN pass
// through.
static struct real aligned_sum(const struct unit_model *model, const struct term *terms, int count) {
    int top = model->floor ? -(int)model->floor : -400;
    for (int i = 0; i < count; i++)
        top = terms[i].value != 0 ? MAX(top, terms[i].exponent) : top;
    double sum = 0, scale = ldexp(1, (int)model->bits - top);
    for (int i = 0; i < count; i++)
        sum += trunc(terms[i].value * scale);
    return real_decode(F64, f64_bits(sum / scale));
}

static uint64_t rounded_sum(const struct unit_model *model, const struct term *terms, int count) {
    struct encoding result = F32;
    result.padding = (uint16_t)(model->bits && model->bits < 23 ? 23 - model->bits : 0);
    struct real sum = model->bits ? aligned_sum(model, terms, count) : exact_sum(terms, count);
    bool nearest = model->nearest || (model->odd && is_beyond(result, sum));
    uint64_t bits = real_round(result, sum, nearest ? ROUND_EVEN : model->odd ? ROUND_ODD : ROUND_ZERO);
    return model->flush_results ? flush_subnormal(F32, bits) : bits;
}

static struct term rounded_term(const struct unit_model *model, const struct term *terms, int count) {
    return term_of(model, F32, rounded_sum(model, terms, count));
}

uint32_t unit_answer(const struct unit_model *model, const struct dot_case *dot) {
    uint64_t sum = dot->c, end = dot->n + (model->high_first & dot->n);
    for (uint64_t start = 0; start < end; start += model->block) {
        struct term terms[LARGEST_BLOCK + 1] = {term_of(model, F32, sum)};
        int count = 1;
        for (uint64_t step = start; step < MIN(start + model->block, end); step++) {
            uint64_t i = step ^ model->high_first;
            if (i >= dot->n)
                continue;
            struct term a = term_of(model, dot->e, load_bits(dot->x, element_bytes(dot->e), i)),
                        b = term_of(model, dot->e, load_bits(dot->y, element_bytes(dot->e), i)),
                        product = {a.value * b.value, a.exponent + b.exponent};
            terms[count++] = model->unfused ? rounded_term(model, &product, 1) : product;
        }
        if (model->adds_last) {
            terms[1] = rounded_term(model, terms + 1, count - 1);
            count = 2;
        }
        sum = rounded_sum(model, terms, count);
    }
    return (uint32_t)sum;
}

bool unit_matches(const struct unit_model *model, const struct dot_case *dot) {
    uint32_t want = unit_answer(model, dot);
    return want == dot->got || !((want | dot->got) << 1) || (is_nan(F32, want) && is_nan(F32, dot->got));
}
