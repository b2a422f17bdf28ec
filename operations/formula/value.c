#include "operations/formula/value.h"
#include "operations/formula/rational.h"
#include "operations/relation.h"

// An anchor with more bits moves into the tail. Ends are clamped to the exponent, which no anchor comes near.
enum { MOST_ANCHOR_BITS = 8192, FARTHEST_EXPONENT = 1 << 20 };

// A thread's values keep their memory from one evaluation to the next.
static _Thread_local struct pool {
    GPtrArray *values;
    guint used;
    long bits;
} pool;

static void free_value(void *data) {
    struct value *x = data;
    mpq_clear(x->anchor);
    arb.arb_clear(x->tail);
    arb.mag_clear(x->least);
    g_free(x);
}

static void free_pool(void *values) {
    g_ptr_array_unref(values);
    arb.flint_cleanup();
}

void values_begin(long bits) {
    static GPrivate owner = G_PRIVATE_INIT(free_pool);
    if (!pool.values) {
        pool.values = g_ptr_array_new_with_free_func(free_value);
        g_private_set(&owner, pool.values);
    }
    pool.used = 0;
    pool.bits = bits;
}

long values_precision(void) {
    return pool.bits;
}

static struct value *take_slot(void) {
    if (pool.used == pool.values->len) {
        struct value *x = g_new0(struct value, 1);
        mpq_init(x->anchor);
        arb.arb_init(x->tail);
        arb.mag_init(x->least);
        g_ptr_array_add(pool.values, x);
    }
    return pool.values->pdata[pool.used++];
}

arb_ptr new_ball(void) {
    arb_ptr ball = take_slot()->tail;
    arb.arb_zero(ball);
    return ball;
}

mag_ptr new_mag(void) {
    mag_ptr size = take_slot()->least;
    arb.mag_zero(size);
    return size;
}

mpq_ptr new_rational(void) {
    mpq_ptr x = take_slot()->anchor;
    mpq_set_ui(x, 0, 1);
    return x;
}

static struct value *new_value(enum value_class class, int sign) {
    struct value *x = take_slot();
    x->class = class;
    x->sign = sign;
    x->tail_sign = 0;
    x->ball = NULL;
    mpq_set_ui(x->anchor, 0, 1);
    arb.arb_zero(x->tail);
    return x;
}

Value value_special(enum value_class class, int sign) {
    return new_value(class, class == VALUE_UNKNOWN ? 0 : sign);
}

static Value unknown(void) {
    return value_special(VALUE_UNKNOWN, 0);
}

// Exact if the denominator is a power of two.
static arb_ptr ball_of_rational(mpq_srcptr x) {
    arb_ptr ball = new_ball();
    arb.arf_set_mpz(arb_midref(ball), mpq_numref(x));
    mp_bitcnt_t twos = mpz_scan1(mpq_denref(x), 0);
    if (twos + 1 == mpz_sizeinbase(mpq_denref(x), 2)) {
        arb.arb_mul_2exp_si(ball, ball, -(long)twos);
        return ball;
    }
    arb_ptr denominator = new_ball();
    arb.arf_set_mpz(arb_midref(denominator), mpq_denref(x));
    arb.arb_div(ball, ball, denominator, pool.bits);
    return ball;
}

static int sign_of_ball(arb_srcptr ball, int known) {
    return known || arb.arb_contains_zero(ball) ? known : arb.arf_sgn(arb_midref(ball));
}

static void add_to_tail(struct value *x, arb_srcptr term, int sign) {
    if (arb.arb_is_zero(term))
        return;
    x->tail_sign = arb.arb_is_zero(x->tail) || x->tail_sign == sign ? sign : 0;
    arb.arb_add(x->tail, x->tail, term, pool.bits);
}

static void move_tail_to_anchor(struct value *x) {
    mpfr_t exact;
    mpfr_init2(exact, MAX(arb.arf_bits(arb_midref(x->tail)), 2));
    arb.arf_get_mpfr(exact, arb_midref(x->tail), MPFR_RNDN);
    mpq_ptr rational = new_rational();
    mpfr_get_q(rational, exact);
    mpfr_clear(exact);
    mpq_add(x->anchor, x->anchor, rational);
    arb.arb_zero(x->tail);
}

// Restores what struct value promises of a number, after its anchor and tail have been set.
static Value settled(struct value *x) {
    if (!arb.arb_is_zero(x->tail) && arb.arb_is_exact(x->tail) && arb.arb_is_finite(x->tail) &&
        labs(arb.arf_abs_bound_lt_2exp_si(arb_midref(x->tail))) < MOST_ANCHOR_BITS / 2)
        move_tail_to_anchor(x);
    bool exact = arb.arb_is_zero(x->tail);
    if (!exact && !arb.arb_is_finite(x->tail))
        return unknown();
    x->tail_sign = exact ? 0 : sign_of_ball(x->tail, x->tail_sign);
    x->sign = mpq_sgn(x->anchor);
    if (x->sign) {
        long above = (long)mpz_sizeinbase(mpq_numref(x->anchor), 2),
             below = (long)mpz_sizeinbase(mpq_denref(x->anchor), 2);
        if (!exact)
            arb.arb_get_mag(x->least, x->tail);
        // The anchor's size exceeds 2^(above - below - 1).
        if (MAX(above, below) <= MOST_ANCHOR_BITS &&
            (exact || arb.mag_cmp_2exp_si(x->least, above - below - 2) <= 0))
            return x;
        add_to_tail(x, ball_of_rational(x->anchor), x->sign);
        mpq_set_ui(x->anchor, 0, 1);
        x->tail_sign = sign_of_ball(x->tail, x->tail_sign);
    }
    x->class = arb.arb_is_zero(x->tail) ? VALUE_ZERO : VALUE_NUMBER;
    x->sign = x->class == VALUE_ZERO ? 1 : x->tail_sign;
    return x;
}

Value value_of_rational(mpq_srcptr rational) {
    struct value *x = new_value(VALUE_NUMBER, 0);
    mpq_set(x->anchor, rational);
    return settled(x);
}

Value value_of_fraction(long numerator, unsigned long denominator) {
    struct value *x = new_value(numerator ? VALUE_NUMBER : VALUE_ZERO, numerator < 0 ? -1 : 1);
    mpq_set_si(x->anchor, numerator, denominator);
    return x;
}

Value value_of_real(struct real real) {
    static const enum value_class classes[] = {[REAL_ZERO] = VALUE_ZERO,
                                               [REAL_FINITE] = VALUE_NUMBER,
                                               [REAL_INFINITE] = VALUE_INFINITE,
                                               [REAL_NAN] = VALUE_NAN};
    struct value *x = new_value(classes[real.class], real.negative ? -1 : 1);
    if (real.class != REAL_FINITE)
        return x;
    rational_set_real(x->anchor, real);
    return settled(x);
}

Value value_of_mpfr(mpfr_srcptr number) {
    if (!mpfr_regular_p(number))
        return value_special(mpfr_nan_p(number)   ? VALUE_NAN
                             : mpfr_inf_p(number) ? VALUE_INFINITE
                                                  : VALUE_ZERO,
                             mpfr_signbit(number) ? -1 : 1);
    struct value *x = new_value(VALUE_NUMBER, 0);
    mpfr_get_q(x->anchor, number);
    return settled(x);
}

Value value_of_ball(arb_srcptr ball, int sign) {
    struct value *x = new_value(VALUE_NUMBER, 0);
    arb.arb_set(x->tail, ball);
    x->tail_sign = sign;
    return settled(x);
}

Value value_beyond(mag_srcptr least, int sign) {
    struct value *x = new_value(sign ? VALUE_UNBOUNDED : VALUE_UNKNOWN, sign);
    arb.mag_set(x->least, least);
    return x;
}

Value value_within(mag_srcptr most, int sign) {
    arb_ptr ball = new_ball();
    arb.arb_add_error_mag(ball, most);
    return arb.arb_is_finite(ball) ? value_of_ball(ball, sign) : value_beyond(new_mag(), sign);
}

// A zero of either sign cannot be told from the numbers around it.
static Value zero_with_sign(int sign) {
    if (sign)
        return value_special(VALUE_ZERO, sign);
    mag_ptr most = new_mag();
    arb.mag_set_ui_2exp_si(most, 1, -2L * FARTHEST_EXPONENT);
    return value_within(most, 0);
}

arb_srcptr value_ball(Value x) {
    if (!mpq_sgn(x->anchor))
        return x->tail;
    if (x->ball)
        return x->ball;
    arb_ptr ball = ball_of_rational(x->anchor);
    ((struct value *)x)->ball = ball;
    if (!arb.arb_is_zero(x->tail))
        arb.arb_add(ball, ball, x->tail, pool.bits);
    return ball;
}

Value value_tail(Value x) {
    return value_of_ball(x->tail, x->tail_sign);
}

mag_srcptr value_most(Value x) {
    mag_ptr most = new_mag();
    arb.arb_get_mag(most, value_ball(x));
    return most;
}

mag_srcptr value_least(Value x) {
    if (x->class == VALUE_UNBOUNDED)
        return x->least;
    mag_ptr least = new_mag();
    arb.arb_get_mag_lower(least, value_ball(x));
    return least;
}

bool value_is_below(Value x, long exponent) {
    return value_is_bounded(x) && arb.mag_cmp_2exp_si(value_most(x), exponent) < 0;
}

bool value_is_above(Value x, long exponent) {
    return x->class == VALUE_INFINITE ||
           (value_is_finite(x) && arb.mag_cmp_2exp_si(value_least(x), exponent) > 0);
}

Value value_neg(Value x) {
    struct value *y = new_value(x->class, -x->sign);
    mpq_neg(y->anchor, x->anchor);
    arb.arb_neg(y->tail, x->tail);
    y->tail_sign = -x->tail_sign;
    arb.mag_set(y->least, x->least);
    return y;
}

Value value_abs(Value x) {
    if (x->sign || x->class != VALUE_NUMBER)
        return x->sign < 0 ? value_neg(x) : x;
    arb_ptr ball = new_ball();
    arb.arb_abs(ball, x->tail);
    return value_of_ball(ball, 0);
}

Value value_copysign(Value x, Value y) {
    Value size = value_abs(x);
    return y->sign > 0 ? size : y->sign < 0 ? value_neg(size) : value_either(size, value_neg(size));
}

// NULL unless one of them is NaN or unknown.
static Value spoilt(Value x, Value y) {
    if (x->class == VALUE_NAN || y->class == VALUE_NAN)
        return value_special(VALUE_NAN, 1);
    return x->class == VALUE_UNKNOWN ? x : y->class == VALUE_UNKNOWN ? y : NULL;
}

static Value add_to_unbounded(Value x, Value y) {
    mag_ptr least = new_mag();
    if (x->sign == y->sign) {
        arb.mag_add_lower(least, x->least, value_least(y));
        return value_beyond(least, x->sign);
    }
    if (value_is_bounded(y))
        arb.mag_sub_lower(least, x->least, value_most(y));
    return arb.mag_is_zero(least) ? unknown() : value_beyond(least, x->sign);
}

Value value_add(Value x, Value y) {
    if (x->class < y->class)
        return value_add(y, x);
    switch (x->class) {
    case VALUE_UNKNOWN:
    case VALUE_NAN: return spoilt(x, y);
    case VALUE_INFINITE:
        return y->class == VALUE_INFINITE && x->sign != y->sign ? value_special(VALUE_NAN, 1) : x;
    case VALUE_UNBOUNDED: return add_to_unbounded(x, y);
    case VALUE_ZERO: return x->sign > 0 ? x : y;
    case VALUE_NUMBER: break;
    }
    if (y->class == VALUE_ZERO)
        return x;
    struct value *sum = new_value(VALUE_NUMBER, 0);
    mpq_add(sum->anchor, x->anchor, y->anchor);
    add_to_tail(sum, x->tail, x->tail_sign);
    add_to_tail(sum, y->tail, y->tail_sign);
    return settled(sum);
}

Value value_sub(Value x, Value y) {
    return value_add(x, value_neg(y));
}

static void add_product_to_tail(struct value *x, arb_srcptr u, arb_srcptr v, int sign) {
    arb_ptr product = new_ball();
    arb.arb_mul(product, u, v, pool.bits);
    add_to_tail(x, product, sign);
}

// (A + s)(B + t) = AB + At + s(B + t)
static Value multiply_numbers(Value x, Value y) {
    struct value *product = new_value(VALUE_NUMBER, 0);
    mpq_mul(product->anchor, x->anchor, y->anchor);
    if (mpq_sgn(x->anchor) && !value_is_exact(y))
        add_product_to_tail(product, ball_of_rational(x->anchor), y->tail, mpq_sgn(x->anchor) * y->tail_sign);
    if (!value_is_exact(x))
        add_product_to_tail(product, x->tail, value_ball(y), x->tail_sign * y->sign);
    return settled(product);
}

Value value_mul(Value x, Value y) {
    if (x->class < y->class)
        return value_mul(y, x);
    int sign = x->sign * y->sign;
    if (x->class >= VALUE_NAN)
        return spoilt(x, y);
    if (x->class == VALUE_INFINITE)
        return value_special(y->class == VALUE_ZERO ? VALUE_NAN
                             : sign                 ? VALUE_INFINITE
                                                    : VALUE_UNKNOWN,
                             sign);
    if (y->class == VALUE_ZERO)
        return zero_with_sign(sign);
    if (x->class == VALUE_NUMBER)
        return multiply_numbers(x, y);
    mag_ptr least = new_mag();
    arb.mag_mul_lower(least, x->least, value_least(y));
    return value_beyond(least, sign);
}

// (A + s) / (B + t) = A/B + (s - (A/B) t) / (B + t)
static Value divide_numbers(Value x, Value y) {
    struct value *quotient = new_value(VALUE_NUMBER, 0);
    if (mpq_sgn(y->anchor)) {
        mpq_div(quotient->anchor, x->anchor, y->anchor);
        add_to_tail(quotient, x->tail, x->tail_sign);
        if (mpq_sgn(x->anchor) && !value_is_exact(y)) {
            arb_ptr factor = ball_of_rational(quotient->anchor);
            arb.arb_neg(factor, factor);
            add_product_to_tail(quotient, factor, y->tail, -mpq_sgn(quotient->anchor) * y->tail_sign);
        }
    } else {
        add_to_tail(quotient, value_ball(x), x->sign);
    }
    if (!arb.arb_is_zero(quotient->tail))
        arb.arb_div(quotient->tail, quotient->tail, value_ball(y), pool.bits);
    quotient->tail_sign *= y->sign;
    return settled(quotient);
}

Value value_div(Value x, Value y) {
    int sign = x->sign * y->sign;
    if (x->class >= VALUE_NAN || y->class >= VALUE_NAN)
        return spoilt(x, y);
    if (x->class == y->class && (x->class == VALUE_ZERO || x->class == VALUE_INFINITE))
        return value_special(VALUE_NAN, 1);
    if (!y->sign)
        return unknown();
    if (x->class == VALUE_ZERO || y->class == VALUE_INFINITE)
        return zero_with_sign(sign);
    if (x->class == VALUE_INFINITE || y->class == VALUE_ZERO)
        return value_special(sign ? VALUE_INFINITE : VALUE_UNKNOWN, sign);
    if (x->class == VALUE_NUMBER && y->class == VALUE_NUMBER &&
        (mpq_sgn(y->anchor) || !arb.arb_contains_zero(y->tail)))
        return divide_numbers(x, y);
    mag_ptr bound = new_mag();
    if (x->class == VALUE_NUMBER && y->class == VALUE_UNBOUNDED) {
        arb.mag_div(bound, value_most(x), y->least);
        return value_within(bound, sign);
    }
    if (y->class == VALUE_NUMBER)
        arb.mag_div_lower(bound, value_least(x), value_most(y));
    return value_beyond(bound, sign);
}

Value value_either(Value x, Value y) {
    if (x == y || (x->class == y->class &&
                   (x->class == VALUE_NAN || (x->sign == y->sign && x->class == VALUE_INFINITE))))
        return x;
    if (x->class == VALUE_ZERO && y->class == VALUE_ZERO)
        return zero_with_sign(x->sign == y->sign ? x->sign : 0);
    int sign = x->sign == y->sign && x->class != VALUE_ZERO && y->class != VALUE_ZERO ? x->sign : 0;
    if (!value_is_bounded(x) || !value_is_bounded(y))
        return value_is_finite(x) && value_is_finite(y) ? value_beyond(new_mag(), sign) : unknown();
    struct value *either = new_value(VALUE_NUMBER, 0);
    if (mpq_equal(x->anchor, y->anchor)) {
        mpq_set(either->anchor, x->anchor);
        arb.arb_union(either->tail, x->tail, y->tail, pool.bits);
        either->tail_sign = x->tail_sign == y->tail_sign ? x->tail_sign : 0;
    } else {
        arb.arb_union(either->tail, value_ball(x), value_ball(y), pool.bits);
        either->tail_sign = sign;
    }
    return settled(either);
}

uint32_t value_relations(Value x, Value y) {
    enum { ORDERED = RELATION_LESS | RELATION_EQUAL | RELATION_GREATER };
    if (x->class >= VALUE_NAN || y->class >= VALUE_NAN)
        return spoilt(x, y)->class == VALUE_NAN ? RELATION_UNORDERED : RELATION_UNORDERED | ORDERED;
    if (x == y || (x->class == VALUE_INFINITE && y->class == VALUE_INFINITE && x->sign == y->sign))
        return RELATION_EQUAL;
    Value difference = value_sub(x, y);
    if (difference->class == VALUE_ZERO)
        return RELATION_EQUAL;
    return difference->sign > 0 ? RELATION_GREATER : difference->sign < 0 ? RELATION_LESS : ORDERED;
}

// A bound on the wrong side of a known sign becomes the least number on the right side.
static void set_clamped(mpfr_ptr number, arf_srcptr bound, int known_sign) {
    int sign = arb.arf_sgn(bound);
    if (known_sign && sign != known_sign)
        mpfr_set_si_2exp(number, known_sign, -FARTHEST_EXPONENT, MPFR_RNDN);
    else if (sign && arb.arf_cmpabs_2exp_si(bound, -FARTHEST_EXPONENT) < 0)
        mpfr_set_si_2exp(number, sign, -FARTHEST_EXPONENT, MPFR_RNDN);
    else if (arb.arf_cmpabs_2exp_si(bound, FARTHEST_EXPONENT) > 0)
        mpfr_set_si_2exp(number, sign, FARTHEST_EXPONENT, MPFR_RNDN);
    else
        arb.arf_get_mpfr(number, bound, MPFR_RNDN);
}

static void make_odd(mpfr_ptr truncated, int inexact) {
    if (inexact && mpfr_min_prec(truncated) < mpfr_get_prec(truncated))
        (mpfr_signbit(truncated) ? mpfr_nextbelow : mpfr_nextabove)(truncated);
}

static void set_end(mpfr_ptr end, mpq_srcptr anchor, arf_srcptr bound, int known_sign) {
    mpfr_t tail;
    mpfr_init2(tail, MAX(arb.arf_bits(bound), 2));
    set_clamped(tail, bound, known_sign);
    make_odd(end,
             mpq_sgn(anchor) ? mpfr_add_q(end, tail, anchor, MPFR_RNDZ) : mpfr_set(end, tail, MPFR_RNDZ));
    mpfr_clear(tail);
}

static void number_ends(Value x, mpfr_ptr low, mpfr_ptr high) {
    if (value_is_exact(x)) {
        make_odd(low, mpfr_set_q(low, x->anchor, MPFR_RNDZ));
        mpfr_set(high, low, MPFR_RNDN);
        return;
    }
    arf_ptr bound = arb_midref(new_ball());
    arb.arb_get_lbound_arf(bound, x->tail, pool.bits);
    set_end(low, x->anchor, bound, x->tail_sign);
    arb.arb_get_ubound_arf(bound, x->tail, pool.bits);
    set_end(high, x->anchor, bound, x->tail_sign);
    if (mpfr_zero_p(low))
        mpfr_set_zero(low, -1);
}

void value_ends(Value x, mpfr_ptr low, mpfr_ptr high) {
    switch (x->class) {
    case VALUE_NUMBER: number_ends(x, low, high); return;
    case VALUE_UNKNOWN:
        mpfr_set_inf(low, -1);
        mpfr_set_inf(high, 1);
        return;
    case VALUE_UNBOUNDED: {
        arf_ptr least = arb_midref(new_ball());
        mpfr_ptr inner = x->sign > 0 ? low : high;
        arb.arf_set_mag(least, x->least);
        set_end(inner, x->anchor, least, 1);
        mpfr_setsign(inner, inner, x->sign < 0, MPFR_RNDN);
        mpfr_set_si_2exp(x->sign > 0 ? high : low, x->sign, FARTHEST_EXPONENT, MPFR_RNDN);
        return;
    }
    case VALUE_ZERO: mpfr_set_zero(low, x->sign); break;
    case VALUE_INFINITE: mpfr_set_inf(low, x->sign); break;
    case VALUE_NAN: mpfr_set_nan(low); break;
    }
    mpfr_set(high, low, MPFR_RNDN);
}
