#include "checks/family.h"
#include "checks/stochastic/plan.h"

const struct family *const families[] = {&elementwise_family,
                                         &fill_family,
                                         &sum_family,
                                         &order_family,
                                         &row_family,
                                         &quantize_family,
                                         &dequantize_family,
                                         &matmul_family,
                                         &attention_family,
                                         &conv2d_family,
                                         &comparison_family,
                                         &stochastic_family,
                                         NULL};

// With no default, the compiler refuses a kind that has no family.
const struct family *operation_family(const struct operation *op) {
    switch (op->kind) {
    case OPERATION_FILL: return &fill_family;
    case OPERATION_SUM: return &sum_family;
    case OPERATION_ORDER: return &order_family;
    case OPERATION_ROW: return &row_family;
    case OPERATION_QUANTIZE: return &quantize_family;
    case OPERATION_DEQUANTIZE: return &dequantize_family;
    case OPERATION_MATMUL: return &matmul_family;
    case OPERATION_ATTENTION: return &attention_family;
    case OPERATION_CONV2D: return &conv2d_family;
    case OPERATION_ARITHMETIC:
    case OPERATION_FUNCTION:
    case OPERATION_COMPLEX:
    case OPERATION_EXTREME:
    case OPERATION_COMPARE:
    case OPERATION_CLASSIFY:
    case OPERATION_INFINITY_SIGN:
    case OPERATION_CONVERT:
    case OPERATION_BITCAST: break;
    }
    return &elementwise_family;
}

struct signature check_signature(const struct check *check) {
    struct signature signature = usual_signature(check);
    if (check_family(check)->sign)
        check_family(check)->sign(check, &signature);
    return signature;
}

struct space check_space(const struct check *check, enum depth depth, uint64_t seed) {
    return (check_family(check)->space ? check_family(check)->space : usual_space)(check, depth, seed);
}

bool check_validate(const struct check *check, GError **error) {
    if (contract_has_formulas(&check->contract) && check_has_cases(check))
        return fail(error, FAULT_INPUT,
                    "a bound is a formula only for operations on single values, and %s is not one",
                    check->op->name);
    uint32_t given = 0, count = operation_prototype(check->op)->operand_count;
    for (uint32_t i = 0; i < MOST_OPERANDS; i++)
        given += check->operands[i] != NULL;
    if (given && given != count)
        return fail(
            error, FAULT_INPUT,
            "%s has %u operand%s, and 'operands' lists %u format%s; list one for each, or give them all one with 'from'",
            check->op->name, count, count == 1 ? "" : "s", given, given == 1 ? "" : "s");
    const struct format *named[MOST_OPERANDS + 3] = {check->format, check->array.accumulator,
                                                     check->array.index};
    for (uint32_t i = 0; i < MOST_OPERANDS; i++)
        named[i + 3] = operand_format(check, i);
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++)
        if (named[i] && named[i]->block && (i == 1 || !operation_family(check->op)->takes_block_formats))
            return fail(error, FAULT_INPUT,
                        "%s is a block format, which %s does not take there; see quantize and dequantize",
                        named[i]->name, check->op->name);
    return check->op->unstated && !check->against
               ? fail(error, FAULT_INPUT, "%s defines no result, so it needs 'against'", check->op->name)
               : validate_stochastic(check, error) && check_family(check)->validate(check, error);
}

const char *check_cause_name(const struct check *check, enum cause cause) {
    return check_family(check)->causes[cause];
}

struct array_domain array_domain_of(const struct check *check, uint64_t seed) {
    const struct family *family = check_family(check);
    struct array_domain domain = {.prototype = operation_prototype(check->op),
                                  .maker = family->cases,
                                  .element = operand_encoding(check, 0),
                                  .result = check->format->encoding,
                                  .limits = check->array.limits,
                                  .has_fault_models = family->faults,
                                  .seed = seed,
                                  .signature = check_signature(check)};
    if (family->describe)
        family->describe(check, &domain);
    return domain;
}
