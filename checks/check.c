#include "checks/check.h"
#include <math.h>

const char *const cause_names[CAUSE_COUNT] = {
    [CAUSE_INPUT_FLUSHED] = "subnormal_input_flushed",
    [CAUSE_NAN_LOST] = "nan_lost",
    [CAUSE_NAN_INVENTED] = "nan_invented",
    [CAUSE_NAN_PAYLOAD] = "nan_payload",
    [CAUSE_NAN_COMPARE] = "nan_compare",
    [CAUSE_ZERO_SIGN] = "sign_of_zero",
    [CAUSE_RESULT_FLUSHED] = "subnormal_result_flushed",
    [CAUSE_OVERFLOW] = "overflow",
    [CAUSE_TIE] = "tie",
    [CAUSE_NEIGHBOUR] = "wrong_neighbour",
    [CAUSE_GROSS] = "gross_error",
};

static const double LARGEST_BOUND = 1e6;

static bool validate_formats(const struct check *check, GError **error) {
    const char *op = check->op->name, *format = check->format->name;
    if (!operation_has_source(check->op)) {
        if (check->from)
            return fail(error, FAULT_INPUT, "%s has no source format; 'from' goes with convert and bitcast",
                        op);
        if (!format_is_narrow(check->format))
            return fail(error, FAULT_INPUT, "%s is checked in bf16 and f16, not in %s", op, format);
        return true;
    }
    if (!check->from)
        return fail(error, FAULT_INPUT, "%s needs a source format, such as --from f32", op);
    if (!format_is_narrow(check->format) && !format_is_narrow(check->from))
        return fail(error, FAULT_INPUT, "one side of a %s must be bf16 or f16, not %s and %s", op,
                    check->from->name, format);
    if (check->op->kind == OPERATION_BITCAST && check->from->encoding.width != check->format->encoding.width)
        return fail(error, FAULT_INPUT, "bitcast needs formats of one width; did you mean convert?");
    if (check->op->kind == OPERATION_CONVERT && check->format->encoding.kind != KIND_FLOAT)
        return fail(
            error, FAULT_INPUT,
            "convert gives bf16, f16, f32 or f64, not %s; --format is the result's format and --from the source's",
            format);
    return true;
}

bool check_validate(const struct check *check, GError **error) {
    double ulp = check->contract.ulp;
    if (!(ulp >= 0 && ulp <= LARGEST_BOUND))
        return fail(error, FAULT_INPUT, "an ulp bound lies between 0 and %.0f, such as 1 or 0.6",
                    LARGEST_BOUND);
    if (ulp > 0 && (check->op->kind == OPERATION_COMPARE || check->op->kind == OPERATION_BITCAST))
        return fail(error, FAULT_INPUT, "%s does not round, so it takes no ulp bound", check->op->name);
    return validate_formats(check, error);
}

struct encoding check_result(const struct check *check) {
    return check->op->kind == OPERATION_COMPARE ? (struct encoding){KIND_UNSIGNED, 1, 0}
                                                : check->format->encoding;
}

struct space check_space(const struct check *check, enum depth depth, uint64_t seed) {
    struct domain domain = {seed, operation_arity(check->op), check_operand(check)->encoding,
                            check->format->encoding};
    return space_plan(domain, depth);
}

struct allowance check_allowance(const struct check *check) {
    struct contract c = check->contract;
    return (struct allowance){
        .outright = SEEN_EXCUSE | bits_if(c.flush_inputs, CAUSE_BIT(INPUT_FLUSHED)) |
                    bits_if(c.any_zero, CAUSE_BIT(ZERO_SIGN)),
        .unless_vetoed = SEEN_IN_BOUND | bits_if(c.flush_results, CAUSE_BIT(RESULT_FLUSHED)),
        .vetoes = bits_if(!c.any_zero, SEEN_WRONG_ZERO),
    };
}

// Where only input flushing is permitted, the second flush must not ride in on it.
bool check_flushes_twice(const struct check *check) {
    return check->op->kind != OPERATION_COMPARE &&
           (check->contract.flush_results || !check->contract.flush_inputs);
}

static enum screen screen_for(const struct check *check) {
    if (check->op->kind != OPERATION_CONVERT)
        return check->op->screen;
    struct encoding from = check->from->encoding;
    if (from.width <= 16)
        return SCREEN_NONE;
    if (from.kind == KIND_FLOAT)
        return from.width == 32 ? SCREEN_FROM_F32 : SCREEN_FROM_F64;
    return from.kind == KIND_SIGNED ? SCREEN_FROM_I32 : SCREEN_FROM_U32;
}

// A screen's error is rounded to odd, so it lies on the same side of every even number of units as the true
// error does. Only an error between the two even numbers around the bound is in doubt, and none is if the
// bound is such a number. From 2^24 units the screen's subtraction rounds too, and a margin takes over.
static void set_bound(struct rules *r, double ulp) {
    double units = ldexp(ulp, (int)spare_bits(r->format));
    double within = 2 * floor(units / 2), failing = within == units ? within + 1 : within + 2;
    if (units >= 0x1p23) {
        within = units * (1 - 0x1p-20);
        failing = units * (1 + 0x1p-20);
    }
    r->error_within = f32_bits((float)within);
    r->error_failing = ulp > 0 ? f32_bits((float)failing) : 1;
}

struct rules check_rules(const struct check *check) {
    struct rules r = {
        .screen = screen_for(check),
        .format = check->format->encoding,
        .operand = check_operand(check)->encoding,
        .allowance = check_allowance(check),
        .true_for = check->op->true_for,
        .fixed_nan = check->contract.fixed_nan,
        .via_f32 = check->contract.via_f32 && check->op->kind != OPERATION_COMPARE,
        .loose_order = check->op->kind == OPERATION_EXTREME && !check->contract.strict_order,
        .flush_twice = check_flushes_twice(check),
    };
    if (r.screen == SCREEN_NONE)
        return r;
    set_bound(&r, check->contract.ulp);
    return with_rounding(r, check->contract.round);
}

double error_of_key(struct encoding format, uint32_t key) {
    int exponent = (int)(key >> 23) - 150 - (int)spare_bits(format);
    return key ? ldexp((key & 0x7fffff) | 0x800000, exponent) : 0;
}
