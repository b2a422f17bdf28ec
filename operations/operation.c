#include "operations/operation.h"
#include "formats/real.h"
#include <strings.h>

enum { LT = RELATION_LESS, EQ = RELATION_EQUAL, GT = RELATION_GREATER, UN = RELATION_UNORDERED };
#define COMPARE(relations) OPERATION_COMPARE, .true_for = (relations)

#define FUNCTION(name, definition)                                                                           \
    { name, OPERATION_FUNCTION, .unary = (definition) }
#define CLASSIFY(classes) OPERATION_CLASSIFY, .true_for = (classes)

// clang-format off
#define PROTOTYPE(...) .prototype = &(const struct prototype){__VA_ARGS__}
#define X {"x", EXTENT_N, .skew = 1}
#define Y {"y", EXTENT_N, .skew = 2}
#define INDICES(extent) {"indices", EXTENT_##extent, .skew = 4, .holds_indices = true}
#define OUT(extent) {"out", EXTENT_##extent, .skew = 5}
#define OF_BLOCKS(name, its_skew) {name, EXTENT_OWN, .skew = (its_skew)}
#define TENSOR_SCALE .shaped = true, .scalars = {{"tensor_scale", SCALAR_REAL}}
#define WEIGHT {"weight", EXTENT_SHARED_N, .skew = 2}
#define BIAS {"bias", EXTENT_SHARED_N, .skew = 3}
#define ROW(function, extent) OPERATION_ROW, PROTOTYPE(1, 1, {X}, {OUT(extent)}, "(x, m, n, out)", .shaped = true), ROW_##function
#define NORM(function, ...) OPERATION_ROW, PROTOTYPE(__VA_ARGS__, .shaped = true, .scalars = {{"eps", SCALAR_REAL}}), ROW_##function
#define SHAPED(name, by) {name, EXTENT_OWN, .skew = (by)}
#define SIZE(name) {name, SCALAR_DIMENSION}
#define PAIR(name) {name "_h", SCALAR_COUNT, name}, {name "_w", SCALAR_COUNT, name}
// clang-format on

static int increment(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
    return mpfr_add_ui(result, x, 1, mode);
}

static int decrement(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
    return mpfr_sub_ui(result, x, 1, mode);
}

static int reciprocal(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
    return mpfr_ui_div(result, 1, x, mode);
}

// IEEE 754 has -inf for -0, and MPFR has +inf.
static int reciprocal_root(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
    return mpfr_zero_p(x) ? reciprocal(result, x, mode) : mpfr_rec_sqrt(result, x, mode);
}

static int log_gamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
    int sign = 0;
    return mpfr_lgamma(result, &sign, x, mode);
}

// With a NaN operand, the sum is NaN.
static int min_or_nan(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
    return (mpfr_unordered_p(x, y) ? mpfr_add : mpfr_min)(result, x, y, mode);
}

static int max_or_nan(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode) {
    return (mpfr_unordered_p(x, y) ? mpfr_add : mpfr_max)(result, x, y, mode);
}

const struct operation operation_never = {"never", COMPARE(0)};

// Nothing is judged by these functions.
const struct operation unstated_operations[] = {
    {"any_unary", OPERATION_FUNCTION, .unstated = true, .unary = mpfr_set},
    {"any_binary", OPERATION_FUNCTION, .unstated = true, .binary = mpfr_add},
    {"any_ternary", OPERATION_FUNCTION, .unstated = true, .ternary = mpfr_fma},
};

const struct operation operations[] = {
    {"convert", OPERATION_CONVERT, .unary = mpfr_set},
    {"bitcast", OPERATION_BITCAST},
    {"neg", OPERATION_ARITHMETIC, .sign_only = true, .unary = mpfr_neg},
    {"abs", OPERATION_ARITHMETIC, .sign_only = true, .unary = mpfr_abs},
    {"sqrt", OPERATION_ARITHMETIC, .unary = mpfr_sqrt},
    {"add", OPERATION_ARITHMETIC, .binary = mpfr_add},
    {"sub", OPERATION_ARITHMETIC, .binary = mpfr_sub},
    {"mul", OPERATION_ARITHMETIC, .binary = mpfr_mul},
    {"div", OPERATION_ARITHMETIC, .binary = mpfr_div},
    {"fma", OPERATION_ARITHMETIC, .ternary = mpfr_fma},
    {"min", OPERATION_EXTREME, .may_signal = true, .binary = mpfr_min},
    {"max", OPERATION_EXTREME, .may_signal = true, .binary = mpfr_max},
    {"min_nan", OPERATION_EXTREME, .keeps_nan = true, .binary = min_or_nan},
    {"max_nan", OPERATION_EXTREME, .keeps_nan = true, .binary = max_or_nan},
    {"eq", COMPARE(EQ)},
    {"ne", COMPARE(LT | GT)},
    {"lt", COMPARE(LT)},
    {"le", COMPARE(LT | EQ)},
    {"gt", COMPARE(GT)},
    {"ge", COMPARE(GT | EQ)},
    {"equ", COMPARE(UN | EQ)},
    {"neu", COMPARE(UN | LT | GT)},
    {"ltu", COMPARE(UN | LT)},
    {"leu", COMPARE(UN | LT | EQ)},
    {"gtu", COMPARE(UN | GT)},
    {"geu", COMPARE(UN | GT | EQ)},
    {"isnan", CLASSIFY(1 << REAL_NAN)},
    {"isinf", CLASSIFY(1 << REAL_INFINITE)},
    {"nonzero", CLASSIFY(1 << REAL_FINITE | 1 << REAL_INFINITE | 1 << REAL_NAN)},
    {"isinf_sign", OPERATION_INFINITY_SIGN},
    {"inc", OPERATION_ARITHMETIC, .unary = increment},
    {"dec", OPERATION_ARITHMETIC, .unary = decrement},
    {"trunc", OPERATION_ARITHMETIC, .unary = mpfr_rint_trunc},
    {"ceil", OPERATION_ARITHMETIC, .unary = mpfr_rint_ceil},
    {"floor", OPERATION_ARITHMETIC, .unary = mpfr_rint_floor},
    {"rint", OPERATION_ARITHMETIC, .unary = mpfr_rint_roundeven},
    {"round", OPERATION_ARITHMETIC, .unary = mpfr_rint_round},
    {"copysign", OPERATION_ARITHMETIC, .sign_only = true, .binary = mpfr_copysign},
    {"fmod", OPERATION_ARITHMETIC, .binary = mpfr_fmod},
    {"cmadd", OPERATION_COMPLEX, .ternary = mpfr_fma},
    FUNCTION("rcp", reciprocal),
    FUNCTION("rsqrt", reciprocal_root),
    FUNCTION("cbrt", mpfr_cbrt),
    FUNCTION("exp", mpfr_exp),
    FUNCTION("exp2", mpfr_exp2),
    FUNCTION("exp10", mpfr_exp10),
    FUNCTION("expm1", mpfr_expm1),
    FUNCTION("log", mpfr_log),
    FUNCTION("log2", mpfr_log2),
    FUNCTION("log10", mpfr_log10),
    FUNCTION("log1p", mpfr_log1p),
    FUNCTION("sin", mpfr_sin),
    FUNCTION("cos", mpfr_cos),
    FUNCTION("tan", mpfr_tan),
    FUNCTION("asin", mpfr_asin),
    FUNCTION("acos", mpfr_acos),
    FUNCTION("atan", mpfr_atan),
    FUNCTION("sinh", mpfr_sinh),
    FUNCTION("cosh", mpfr_cosh),
    FUNCTION("tanh", mpfr_tanh),
    FUNCTION("asinh", mpfr_asinh),
    FUNCTION("acosh", mpfr_acosh),
    FUNCTION("atanh", mpfr_atanh),
    FUNCTION("erf", mpfr_erf),
    FUNCTION("erfc", mpfr_erfc),
    FUNCTION("tgamma", mpfr_gamma),
    FUNCTION("lgamma", log_gamma),
    {"pow", OPERATION_FUNCTION, .may_signal = true, .binary = mpfr_pow},
    {"hypot", OPERATION_FUNCTION, .may_signal = true, .binary = mpfr_hypot},
    {"atan2", OPERATION_FUNCTION, .binary = mpfr_atan2},
    {"fill_random", OPERATION_FILL,
     PROTOTYPE(0, 1, .results = {OUT(N)}, "(out, n, key, offset, low, high)", .keyed = true)},
    {"iota", OPERATION_FILL, PROTOTYPE(0, 1, .results = {OUT(N)}, "(out, n)")},
    {"sum", OPERATION_SUM, PROTOTYPE(1, 1, {X}, {OUT(ONE)}, "(x, n, out)", .scaled = true)},
    {"dot", OPERATION_SUM, PROTOTYPE(2, 1, {X, Y}, {OUT(ONE)}, "(x, y, n, out)", .scaled = true)},
    {"argmax", OPERATION_ORDER, PROTOTYPE(1, 1, {X}, {INDICES(ONE)}, "(x, m, n, indices)"),
     .greatest_first = true},
    {"argmin", OPERATION_ORDER, PROTOTYPE(1, 1, {X}, {INDICES(ONE)}, "(x, m, n, indices)")},
    {"topk", OPERATION_ORDER, PROTOTYPE(1, 2, {X}, {OUT(K), INDICES(K)}, "(x, n, k, out, indices)"),
     .greatest_first = true},
    {"sort", OPERATION_ORDER, PROTOTYPE(1, 1, {X}, {OUT(N)}, "(x, n, out)")},
    {"argsort", OPERATION_ORDER, PROTOTYPE(1, 1, {X}, {INDICES(N)}, "(x, n, indices)")},
    {"quantize", OPERATION_QUANTIZE,
     PROTOTYPE(1, 2, {OF_BLOCKS("x", 1)}, {OF_BLOCKS("out", 5), OF_BLOCKS("scales", 3)},
               "(x, n, out, scales)", TENSOR_SCALE)},
    {"dequantize", OPERATION_DEQUANTIZE,
     PROTOTYPE(2, 1, {OF_BLOCKS("x", 1), OF_BLOCKS("scales", 3)}, {OF_BLOCKS("out", 5)},
               "(x, scales, n, out)", TENSOR_SCALE)},
    {"softmax", ROW(SOFTMAX, N)},
    {"log_softmax", ROW(LOG_SOFTMAX, N)},
    {"logsumexp", ROW(LOGSUMEXP, ONE)},
    {"cumsum", ROW(CUMSUM, N)},
    {"mean", ROW(MEAN, ONE)},
    {"var", ROW(VAR, ONE)},
    {"amax", ROW(AMAX, ONE)},
    {"rms_norm", NORM(RMS_NORM, 2, 1, {X, WEIGHT}, {OUT(N)}, "(x, weight, m, n, eps, out)")},
    {"layer_norm", NORM(LAYER_NORM, 3, 1, {X, WEIGHT, BIAS}, {OUT(N)}, "(x, weight, bias, m, n, eps, out)")},
    // Their families add the operands that terms ask for, and list their arguments.
    {"matmul", OPERATION_MATMUL,
     PROTOTYPE(2, 1, {SHAPED("x", 1), SHAPED("y", 2)}, {OUT(OWN)}, .shaped = true,
               .scalars = {SIZE("batch"), {"scale", SCALAR_REAL}, {"beta", SCALAR_REAL}})},
    {"attention", OPERATION_ATTENTION,
     PROTOTYPE(3, 1, {SHAPED("query", 1), SHAPED("key", 2), SHAPED("value", 3)}, {OUT(OWN)}, .shaped = true,
               .scalars = {SIZE("batch"),
                           SIZE("heads"),
                           SIZE("kv_heads"),
                           SIZE("value_dim"),
                           {"scale", SCALAR_REAL, "scale"}})},
    {"conv2d", OPERATION_CONV2D,
     PROTOTYPE(2, 1, {SHAPED("x", 1), SHAPED("weight", 2)}, {OUT(OWN)}, .shaped = true,
               .scalars = {SIZE("batch"),
                           SIZE("filters"),
                           SIZE("kernel_h"),
                           SIZE("kernel_w"),
                           PAIR("stride"),
                           PAIR("padding"),
                           PAIR("dilation"),
                           {"groups", SCALAR_COUNT, "groups"},
                           SIZE("out_height"),
                           SIZE("out_width")})},
    {0},
};

const struct operation *operation_find(const char *name) {
    for (const struct operation *op = operations; op->name; op++)
        if (!strcasecmp(name, op->name))
            return op;
    for (size_t i = 0; i < sizeof unstated_operations / sizeof *unstated_operations; i++)
        if (!strcasecmp(name, unstated_operations[i].name))
            return &unstated_operations[i];
    return NULL;
}

const struct prototype *prototype_of_arity(uint32_t arity) {
    static const struct prototype by_arity[] = {{1, 1, {{"a"}}, {{"out"}}, "(a)"},
                                                {2, 1, {{"a"}, {"b"}}, {{"out"}}, "(a, b)"},
                                                {3, 1, {{"a"}, {"b"}, {"c"}}, {{"out"}}, "(a, b, c)"}};
    return &by_arity[arity - 1];
}

const struct prototype *operation_prototype(const struct operation *op) {
    return op->prototype ? op->prototype : prototype_of_arity(operation_arity(op));
}
