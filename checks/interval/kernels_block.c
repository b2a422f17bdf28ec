// A loop over a strip for each kind of instruction. Built once for each instruction set.
#include "checks/interval/special.h"
#include "checks/screen/isa_names.h"

PORTABLE struct interval load(struct strip strip, size_t lane) {
    struct interval x;
    lane &= (size_t)strip.uniform - 1;
    memcpy(&x.low, strip.low + lane, sizeof x.low);
    memcpy(&x.high, strip.high + lane, sizeof x.high);
    return x;
}

PORTABLE struct interval scale_of(struct interval x) {
    doubles size = size_of(x).low;
    return point(pick(less(splat(64), size) & less(size, splat(0x1p1000)), pick(is_negative(x), -size, size),
                      splat(0)));
}

// X(KIND, what it makes of x, y and z)
#define KERNELS(X)                                                                                           \
    X(STEP_COMPARE, compare(x, y, instruction->detail))                                                      \
    X(STEP_CLASSIFY, classify(x, instruction->detail))                                                       \
    X(STEP_SELECT, select_by(x, y, z))                                                                       \
    X(STEP_CONVERT, round_to_grid(x, &instruction->grid))                                                    \
    X(STEP_NEG, negate(x))                                                                                   \
    X(STEP_ABS, even(x, unchanged))                                                                          \
    X(STEP_ADD, add_rounding(x, y, instruction->detail))                                                     \
    X(STEP_SUB, add_rounding(x, negate(y), instruction->detail))                                             \
    X(STEP_MUL, multiply(x, y))                                                                              \
    X(STEP_DIV, divide(x, y))                                                                                \
    X(STEP_MIN, minimum(x, y, instruction->detail))                                                          \
    X(STEP_MAX, maximum(x, y, instruction->detail))                                                          \
    X(STEP_COPYSIGN, with_sign_of(x, y))                                                                     \
    X(STEP_FMOD, remainder_toward_zero(x, y))                                                                \
    X(STEP_TRUNC, odd(x, round_down))                                                                        \
    X(STEP_CEIL, round_up(x))                                                                                \
    X(STEP_FLOOR, round_down(x))                                                                             \
    X(STEP_RINT, odd(x, round_size_to_even))                                                                 \
    X(STEP_ROUND, odd(x, round_size_away))                                                                   \
    X(STEP_SQRT, square_root(x))                                                                             \
    X(STEP_CBRT, odd(x, cube_root_of_size))                                                                  \
    X(STEP_POW, power(x, y, z, second.even))                                                                 \
    X(STEP_HYPOT, hypotenuse(x, y))                                                                          \
    X(STEP_ATAN2, angle_of(x, y))                                                                            \
    X(STEP_EXP, exponential(x))                                                                              \
    X(STEP_EXP2, exp2_of(x))                                                                                 \
    X(STEP_EXP10, exp10_of(x))                                                                               \
    X(STEP_EXPM1, expm1_of(x))                                                                               \
    X(STEP_LOG, log_of(x))                                                                                   \
    X(STEP_LOG2, log2_of(x))                                                                                 \
    X(STEP_LOG10, log10_of(x))                                                                               \
    X(STEP_LOG1P, log1p_of(x))                                                                               \
    X(STEP_SIN, odd(x, sine_of_size))                                                                        \
    X(STEP_COS, even(x, cosine_of_size))                                                                     \
    X(STEP_TAN, odd(x, tangent_of_size))                                                                     \
    X(STEP_ASIN, odd(x, arcsine_of_size))                                                                    \
    X(STEP_ACOS, arccosine(x))                                                                               \
    X(STEP_ATAN, odd(x, arctangent_of_size))                                                                 \
    X(STEP_SINH, odd(x, sinh_of_size))                                                                       \
    X(STEP_COSH, even(x, cosh_of_size))                                                                      \
    X(STEP_TANH, odd(x, tanh_of_size))                                                                       \
    X(STEP_ASINH, odd(x, asinh_of_size))                                                                     \
    X(STEP_ACOSH, acosh_of(x))                                                                               \
    X(STEP_ATANH, odd(x, atanh_of_size))                                                                     \
    X(STEP_ERF, odd(x, erf_of_size))                                                                         \
    X(STEP_ERFC, erfc_of(x))                                                                                 \
    X(STEP_ERFINV, odd(x, erfinv_of_size))                                                                   \
    X(STEP_TGAMMA, gamma_of(x))                                                                              \
    X(STEP_LGAMMA, log_gamma(x))                                                                             \
    X(KERNEL_COPY, x)                                                                                        \
    X(KERNEL_INTERSECT, intersect(x, y))                                                                     \
    X(KERNEL_TO_BINARY64, round_to_binary64(x))                                                              \
    X(KERNEL_POWER_SIGN, power_sign(x, y, second.even))                                                      \
    X(KERNEL_POWER_EXPONENT, power_exponent(x, y))                                                           \
    X(KERNEL_LOG_OF_SUM, log_of_sum(x, y))                                                                   \
    X(KERNEL_SCALE, scale_of(x))

#define X(kind, expression)                                                                                  \
    static void run_##kind(const struct instruction *instruction, const struct strip operands[3],            \
                           struct strip_ends result, size_t count) {                                         \
        const struct strip first = operands[0], second = operands[1], third = operands[2];                   \
        for (size_t i = 0; i < count; i += WIDTH) {                                                          \
            struct interval x = load(first, i), y = load(second, i), z = load(third, i), r = (expression);   \
            (void)instruction, (void)y, (void)z;                                                             \
            memcpy(result.low + i, &r.low, sizeof r.low);                                                    \
            memcpy(result.high + i, &r.high, sizeof r.high);                                                 \
        }                                                                                                    \
    }
KERNELS(X)
#undef X

static bool any_wide(struct strip strip, size_t count) {
    mask wide = {0};
    for (size_t i = 0; i < count; i += WIDTH) {
        struct interval x = load(strip, i), size = size_of(x);
        wide |= spans_zero(x) | (less(size.low * (1 + 0x1p-36), size.high) & less(size.low, splat(0x1p200)) &
                                 less(splat(0x1p-200), size.high));
    }
    return any(wide);
}

#define X(kind, expression) [kind] = run_##kind,
const struct interval_kernels FOR_ISA(interval_kernels) = {{KERNELS(X)}, any_wide};
