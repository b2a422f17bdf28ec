// The family of operations on single values: its causes, and the checks that have a meaning.
#include "checks/accuracy/bounds.h"
#include "checks/family.h"
#include "checks/formula/judge.h"
#include "enumerators/intervals.h"

static bool is_checked_format(const struct format *format) {
    return format_is_narrow(format) || format == format_find("f32");
}

static bool validate_conversion(const struct check *check, GError **error) {
    const char *op = check->op->name;
    const struct format *from = operand_format(check, 0), *to = check->format;
    if (!check->from && !check->operands[0])
        return fail(error, FAULT_INPUT, "%s needs a source format, such as --from f32 (from_ in Python)", op);
    if (!is_checked_format(to) && !is_checked_format(from))
        return fail(error, FAULT_INPUT, "one side of a %s must be f32 or a narrower float, not %s and %s", op,
                    from->name, to->name);
    if (check->op->kind == OPERATION_BITCAST &&
        (from->encoding.width != to->encoding.width || from->encoding.padding || to->encoding.padding))
        return fail(error, FAULT_INPUT, "bitcast needs formats of one width; did you mean convert?");
    return true;
}

static bool validate_formats(const struct check *check, GError **error) {
    const char *op = check->op->name;
    for (uint32_t i = 0; i < operation_arity(check->op); i++)
        if (check->format->encoding.kind == KIND_COMPLEX || operand_encoding(check, i).kind == KIND_COMPLEX)
            return fail(error, FAULT_INPUT, "complex formats go with topk, sort and argsort, not with %s",
                        op);
    if (formula_gives_integers(check))
        return formula_validate_integers(check, error);
    if (operation_has_source(check->op))
        return validate_conversion(check, error);
    if (!is_checked_format(check->format) || check->format->encoding.padding)
        return fail(error, FAULT_INPUT, "%s is checked in f32 and in floats of 16 bits or fewer, not in %s",
                    op, check->format->name);
    return true;
}

static bool validate_domain(const struct check *check, GError **error) {
    for (uint32_t i = 0; i < MOST_VALUES; i++) {
        g_autofree char *interval = interval_text(check->domain, i);
        if (!interval)
            continue;
        if (i >= operation_arity(check->op))
            return fail(error, FAULT_INPUT, "the domain names %c, and %s has no such operand", 'a' + i,
                        check->op->name);
        struct codes codes = codes_within(interval, operand_encoding(check, i));
        if (!codes.clear.count && !codes.set.count)
            return fail(error, FAULT_INPUT,
                        "the domain %c=%s is empty, since no %s value lies in it; widen it", 'a' + i,
                        interval, operand_format(check, i)->name);
    }
    return true;
}

static bool validate_call(const struct check *check, GError **error) {
    uint32_t operand = operand_encoding(check, 0).width, result = check->format->encoding.width;
    const char *problem = NULL;
    if (check->answer != ANSWER_FLAG && !operation_is_predicate(check->op))
        problem = "'answer' goes with compares, isnan, isinf and nonzero";
    else if (check->op->kind == OPERATION_COMPLEX && !check->packed)
        problem = "cmadd takes the real and imaginary parts as two lanes; give it 'lanes: 2' in a suite file";
    else if (check->packed && !operation_has_source(check->op) &&
             (!check_operands_agree(check) || operand_format(check, 0) != check->format))
        problem = "of packed operations, only conversions take operands in another format than the result's";
    else if (check->packed && operation_is_predicate(check->op) && operand > 16)
        problem = "a packed compare or test has lanes of 16 bits";
    else if (check->packed && (MAX(operand, result) > 32 || check->format->encoding.padding ||
                               operand_encoding(check, 0).padding))
        problem = "a lane holds at most 32 bits, and no tf32";
    else if (check->packed && MIN(operand, result) < 16 && check->op->kind != OPERATION_CONVERT)
        problem = "with lanes of under 16 bits, only conversions are packed";
    else if (check_joins_lanes(check) && check->op->kind != OPERATION_COMPARE)
        problem = "only a compare joins two lanes into one flag; give 'answer: number' or 'answer: mask'";
    return !problem || fail(error, FAULT_INPUT, "%s", problem);
}

static bool validate(const struct check *check, GError **error) {
    return validate_formats(check, error) && validate_domain(check, error) && bounds_validate(check, error) &&
           validate_call(check, error);
}

const struct family elementwise_family = {
    .name = "element-wise",
    .counts = "inputs",
    .causes = {ROUNDING_CAUSES, [CAUSE_TIE] = "tie"},
    .validate = validate,
};
