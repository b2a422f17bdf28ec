#include "checks/accuracy/bounds.h"
#include "checks/oracle.h"
#include "operations/formula/arb.h"
#include "operations/formula/enclosure.h"
#include <math.h>

static const double LARGEST_BOUND = 1e6;

// Far outside every format. A true result beyond these has come from MPFR's own underflow or overflow.
enum { LEAST_EXPONENT = -30000, GREATEST_EXPONENT = 30000 };

// An error in ulps of the true result that lies between two ends.
struct allowed {
    double low, high;
};

static struct allowed either(struct allowed one, struct allowed other) {
    return (struct allowed){fmax(one.low, other.low), fmax(one.high, other.high)};
}

static int binade_of_truth(struct encoding e, struct real truth) {
    return truth.class == REAL_ZERO ? least_exponent(e) : MAX(truth.exponent, least_exponent(e));
}

// A value that was rounded to odd lies between its two neighbours.
static void set_result(struct formula_input *input, struct real truth) {
    struct real inner = truth, outer = truth;
    if (truth.class == REAL_FINITE && truth.significand & 1) {
        inner.significand--;
        outer = ++outer.significand
                    ? outer
                    : (struct real){HALF_ULP, truth.exponent + 1, REAL_FINITE, truth.negative};
        if (truth.exponent < LEAST_EXPONENT) {
            inner = (struct real){.class = REAL_ZERO, .negative = truth.negative};
            outer = (struct real){HALF_ULP, LEAST_EXPONENT, REAL_FINITE, truth.negative};
        }
        input->ranges = 1 << BOUND_RESULT_VARIABLE;
    }
    input->variables[BOUND_RESULT_VARIABLE] = truth.negative ? outer : inner;
    input->highest[BOUND_RESULT_VARIABLE] = truth.negative ? inner : outer;
}

// One end of a bound's value, in ulps. `size` is that end of the true result's size.
static double in_ulps(const struct check *check, enum bound_kind kind, struct real truth, mpfr_srcptr value,
                      struct real size, mpfr_rnd_t mode) {
    struct encoding e = check->format->encoding;
    if (mpfr_nan_p(value) || mpfr_sgn(value) <= 0)
        return 0;
    MPFR_DECL_INIT(ulps, 256);
    MPFR_DECL_INIT(factor, 64);
    mpfr_set_uj_2exp(factor, kind == BOUND_RELATIVE ? size.significand : 1,
                     kind == BOUND_RELATIVE ? size.exponent - 63 : 0, mode);
    if (mpfr_zero_p(factor))
        return 0;
    mpfr_mul(ulps, value, factor, mode);
    mpfr_mul_2si(ulps, ulps, kind == BOUND_ULP ? 0 : kept_fraction(e) - binade_of_truth(e, truth), mode);
    mpfr_add_d(ulps, ulps, kind == BOUND_RELATIVE && truth.exponent < least_exponent(e) ? 0.5 : 0, mode);
    return mpfr_get_d(ulps, mode);
}

// An infinite value allows nothing, or else 3 + 2 * abs(a) would let exp(-inf) be anything.
static struct allowed allowed_by_formula(const struct check *check, enum bound_kind kind,
                                         const struct trial *t) {
    const uint64_t operands[MOST_VALUES] = {t->x.a, t->x.b, t->x.c};
    struct formula_input input = {0};
    for (uint32_t i = 0; i < MIN(operation_arity(check->op), MOST_VALUES); i++)
        input.variables[i] = real_decode(operand_encoding(check, i), operands[i]);
    set_result(&input, t->truth);
    struct real low = input.variables[BOUND_RESULT_VARIABLE], high = input.highest[BOUND_RESULT_VARIABLE];
    struct enclosure e;
    // Each door has called oracle_open, and reported a missing library.
    if (!arb_open(NULL))
        g_assert_not_reached();
    double last_width = INFINITY;
    for (uint32_t bits = 0;; bits = e.next_bits) {
        formula_enclose(check->contract.formulas[kind]->formula, &input, bits, &e);
        if (!e.unknown && mpfr_inf_p(e.low) && mpfr_sgn(e.low) > 0)
            return (struct allowed){0, 0};
        struct allowed allowed = {
            mpfr_inf_p(e.high)
                ? 0
                : in_ulps(check, kind, t->truth, e.low, t->truth.negative ? high : low, MPFR_RNDD),
            in_ulps(check, kind, t->truth, e.high, t->truth.negative ? low : high, MPFR_RNDU)};
        // More precision does not narrow what comes from the true result's own width.
        double width = allowed.high - allowed.low;
        if (!e.next_bits || width <= allowed.low * 0x1p-50 || (input.ranges && width > last_width / 2))
            return allowed;
        last_width = width;
    }
}

static struct allowed allowed_by(const struct check *check, enum bound_kind kind, const struct trial *t) {
    struct encoding e = check->format->encoding;
    const struct contract *c = &check->contract;
    if (c->formulas[kind])
        return allowed_by_formula(check, kind, t);
    int scale = kept_fraction(e) - binade_of_truth(e, t->truth);
    double size = ldexp((double)t->truth.significand, t->truth.exponent - 63 + scale),
           half = t->truth.class == REAL_FINITE && t->truth.exponent < least_exponent(e) ? 0.5 : 0,
           ulps = kind == BOUND_ULP        ? c->ulp
                  : kind == BOUND_ABSOLUTE ? ldexp(c->abs_error, scale)
                  : c->rel_error > 0       ? c->rel_error * size + half
                                           : 0;
    return (struct allowed){ulps, ulps};
}

// Vendors list results such as exp(0) and hypot(0, x) apart from their approximations' bounds. Those are the
// exact ones that have a zero, an infinity or a NaN for any operand.
static bool is_special_case(const struct check *check, const struct trial *t) {
    const uint64_t operands[MOST_VALUES] = {t->x.a, t->x.b, t->x.c};
    for (uint32_t i = 0; i < MIN(operation_arity(check->op), MOST_VALUES); i++)
        if (real_decode(operand_encoding(check, i), operands[i]).class != REAL_FINITE)
            return check->contract.special_cases != SPECIAL_CASES_BOUNDED &&
                   (t->truth.class != REAL_FINITE || !real_split(check->format->encoding, t->truth).rest);
    return false;
}

static int top_binade(struct encoding e) {
    return real_decode(e, largest_code(e)).exponent;
}

// Past the largest number, an ulp stays what it is there.
static struct allowed allowed_in_all(const struct check *check, const struct trial *t, bool special) {
    struct encoding e = check->format->encoding;
    const struct contract *c = &check->contract;
    struct allowed allowed = {0, 0};
    if (c->special_cases != SPECIAL_CASES_EXACT || !(special || t->truth.class == REAL_ZERO)) {
        int binade = binade_of_truth(e, t->truth);
        bool halved = c->lower_ulp && t->truth.significand == HALF_ULP && binade > least_exponent(e);
        int scale = binade > top_binade(e) ? top_binade(e) - binade : -halved;
        allowed = allowed_by(check, BOUND_ULP, t);
        allowed = (struct allowed){ldexp(allowed.low, scale), ldexp(allowed.high, scale)};
    }
    return special ? allowed
                   : either(allowed, either(allowed_by(check, BOUND_ABSOLUTE, t),
                                            allowed_by(check, BOUND_RELATIVE, t)));
}

uint32_t bounds_limits(const struct check *check, struct operands x, uint64_t limits[2 * MOST_VALUES]) {
    static const struct format with_infinity = {"f32", .encoding = {KIND_FLOAT, 32, 23}};
    uint32_t count = 0;
    for (uint32_t i = 0; i < 2 * MIN(operation_arity(check->op), MOST_VALUES); i++) {
        struct check at_infinity = *check;
        uint64_t operands[MOST_VALUES] = {x.a, x.b, x.c};
        at_infinity.operands[i / 2] = &with_infinity;
        at_infinity.assumption = NULL;
        operands[i / 2] = infinity_code(with_infinity.encoding) | i % 2 * sign_bit(with_infinity.encoding);
        struct operands there = operands_of(operands[0], operands[1], operands[2]);
        enum real_class class = oracle_value(&at_infinity, there).class;
        if (class != REAL_NAN && (class != REAL_INFINITE || has_infinity(check->format->encoding)))
            limits[count++] = oracle_answer(&at_infinity, there);
    }
    return count;
}

bool bounds_reach_limit(const struct check *check, struct operands x, uint64_t want) {
    uint64_t limits[2 * MOST_VALUES];
    for (uint32_t count = check->contract.reaches_limits ? bounds_limits(check, x, limits) : 0; count--;)
        if (limits[count] == want)
            return true;
    return false;
}

// How far the true result is from a magnitude of its own sign.
static double distance_to(const struct check *check, const struct trial *t, uint64_t magnitude) {
    return oracle_error(check, t->x, magnitude | (t->truth.negative ? sign_bit(check->format->encoding) : 0));
}

static bool may_flush(const struct check *check, const struct trial *t, struct allowed allowed) {
    struct encoding e = check->format->encoding;
    return check->contract.flush_in_bound && real_decode(e, t->got).class == REAL_ZERO &&
           (t->truth.exponent < least_exponent(e) || distance_to(check, t, min_normal_code(e)) < allowed.low);
}

// This covers an infinity for a true result in range, and a number for one that is beyond it.
static bool may_overflow(const struct check *check, const struct trial *t, struct allowed allowed) {
    struct encoding e = check->format->encoding;
    enum overflow_rule rule = check->contract.overflow;
    struct real got = real_decode(e, t->got);
    struct split split = real_split(e, t->truth);
    bool past = split.code == largest_code(e) && split.rest, own_sign = got.negative == t->truth.negative;
    if (rule == OVERFLOW_USUAL || (got.class != REAL_INFINITE && !past))
        return false;
    if (rule == OVERFLOW_EITHER && own_sign && (t->got & ~sign_bit(e)) == largest_code(e))
        return true;
    if (got.class != REAL_INFINITE)
        return is_beyond(e, t->truth) && oracle_error(check, t->x, t->got) <= allowed.low;
    if (!own_sign || is_beyond(e, t->truth))
        return own_sign;
    double distance = distance_to(check, t, largest_code(e));
    if (rule != OVERFLOW_AS_NEXT)
        return past || distance < allowed.low;
    double last_step = ldexp(1, top_binade(e) - binade_of_truth(e, t->truth));
    return last_step + (past ? -distance : distance) <= allowed.low;
}

static double share_of(double error, double allowed) {
    return allowed > 0 ? error / allowed : INFINITY;
}

struct bound_finding bounds_weigh(const struct check *check, struct trial t) {
    struct encoding e = check->format->encoding;
    const struct contract *c = &check->contract;
    struct bound_finding found = {INFINITY};
    if (bounds_are_plain(check))
        return t.error > 0 ? (struct bound_finding){share_of(t.error, c->ulp)} : found;
    bool may_be_excused = t.truth.class == REAL_FINITE && (c->flush_in_bound || c->overflow);
    if ((t.error == 0 && !may_be_excused) || bounds_reach_limit(check, t.x, t.want))
        return found;
    bool special = is_special_case(check, &t);
    struct allowed allowed =
        t.truth.exponent > GREATEST_EXPONENT ? (struct allowed){0, 0} : allowed_in_all(check, &t, special);
    found.excused = may_be_excused && (may_flush(check, &t, allowed) || may_overflow(check, &t, allowed));
    if (t.error == 0)
        return found;
    double steps = fabs((double)code_steps(e, t.got) - (double)code_steps(e, t.want));
    found.share = fmin(share_of(t.error, allowed.low), share_of(steps, special ? 0 : c->steps));
    // The true error is above the binary64 number before its rounded one.
    found.undecided = found.share > 1 && nextafter(t.error, 0) < allowed.high;
    found.share = found.undecided ? 1 : found.share;
    return found;
}

static bool validate_formulas(const struct check *check, GError **error) {
    for (enum bound_kind kind = 0; kind < BOUND_KINDS; kind++) {
        const struct bound_formula *bound = check->contract.formulas[kind];
        for (uint32_t i = operation_arity(check->op); bound && i < MOST_VALUES; i++)
            if (formula_result(bound->formula)->depends_on >> i & 1)
                return fail(error, FAULT_INPUT, "the bound '%s' names %c, and %s has no such operand",
                            bound->text, 'a' + i, check->op->name);
    }
    return true;
}

bool bounds_validate(const struct check *check, GError **error) {
    struct contract c = check->contract;
    const double bounds[] = {c.ulp, c.steps, c.abs_error, c.rel_error};
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        if (!(bounds[i] >= 0 && bounds[i] <= LARGEST_BOUND))
            return fail(error, FAULT_INPUT, "%s bound lies between 0 and %.0f, such as 1 or 0.6",
                        i ? "an error" : "an ulp", LARGEST_BOUND);
    bool bounded = c.ulp > 0 || c.faithful || !bounds_are_plain(check),
         clamped = c.unit_range || c.relu || c.saturate;
    if (!check_rounds(check) && (bounded || clamped || c.must_flush_results))
        return fail(error, FAULT_INPUT,
                    "%s does not round to a floating-point format here, so it takes no %s", check->op->name,
                    bounded ? "ulp bound or other error bound" : "clamp");
    if (c.must_keep_subnormals && (c.flush_results || c.must_flush_results || c.flush_in_bound))
        return fail(error, FAULT_INPUT, "must_keep_subnormals contradicts %s",
                    c.flush_results    ? "flush_results"
                    : c.flush_in_bound ? "flush_in_bound"
                                       : "must_flush_results");
    if (bounded && clamped)
        return fail(error, FAULT_INPUT,
                    "a clamped result takes no error bound: the bound would let it past the clamp");
    if (c.overflow && !has_infinity(check->format->encoding))
        return fail(error, FAULT_INPUT, "'overflow' is about infinity, and %s has none", check->format->name);
    if (c.faithful && c.reaches_limits)
        return fail(error, FAULT_INPUT,
                    "reaches_limits does not narrow 'faithful'; give 'ulp 1' in its place");
    return validate_formulas(check, error);
}
