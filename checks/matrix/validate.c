// The checks that the matrix families take, and how their subjects are called.
#include "checks/matrix/judge.h"
#include "formats/block_format.h"

static bool is_judged(const struct format *format) {
    return !format || (!format->block && format->encoding.kind == KIND_FLOAT &&
                       has_sign_bit(format->encoding) && format->encoding.width <= 32);
}

static const char *problem_of_formats(const struct check *check) {
    const struct matrix_terms *terms = &check->array.matrix;
    for (uint32_t i = 0; i < check->op->prototype->operand_count; i++)
        if (!is_judged(operand_format(check, i)) && !operand_format(check, i)->block)
            return "its operands are in signed floating-point formats of up to 32 bits";
    if (!is_judged(check->format) || !is_ieee(check->format->encoding) || check->format->encoding.width < 16)
        return "its results are in bf16, f16 or f32; name narrower operands with 'from'";
    if (!is_judged(terms->bias_format) || !is_judged(terms->scores_via))
        return "'bias_format' and 'scores_via' name signed floating-point formats of up to 32 bits";
    if (terms->bias_format && !terms->bias)
        return "'bias_format' goes with 'bias'";
    if (terms->split_k && !check->array.stage.stages_via)
        return "any order of additions is allowed already; 'split_k' goes with 'stages_via', the format of the partial sums";
    return problem_of_arithmetic(check);
}

static bool limits_shapes(const struct check *check) {
    static const struct fixed_sizes none;
    const struct array_terms *terms = &check->array;
    return terms->limits.longest || terms->limits.most_rows || terms->matrix.multiple_of ||
           memcmp(&terms->matrix.fixed_sizes, &none, sizeof none) != 0;
}

static const char *problem_of_shapes(const struct check *check, const char *sizes, GError **why) {
    struct array_domain domain = array_domain_of(check, 0);
    struct array_case shape = check->array.limits.shape;
    shape.pattern = PATTERN_normal;
    if (fixes_unused_size(&check->array.matrix, sizes))
        return "'fixed_sizes' names a size that the operation does not have";
    if (shape.n && !case_validate(&domain, &shape, why)) {
        g_prefix_error(why, "bad 'shape': ");
        return (*why)->message;
    }
    if (shape.n || !limits_shapes(check))
        return NULL;
    g_auto(ArrayCases) cases = cases_plan(domain, DEPTH_QUICK, usual_fill_range, false);
    return cases.count
               ? NULL
               : "no case has the sizes that 'fixed_sizes', 'multiple_of' and 'longest' ask for; name one with 'shape'";
}

bool matrix_validate(const struct check *check, const char *own_problem, const char *sizes, GError **error) {
    g_autoptr(GError) why = NULL;
    const char *problem = problem_of_formats(check);
    problem = problem ? problem : own_problem;
    return array_validate(check, problem ? problem : problem_of_shapes(check, sizes, &why), error);
}

void matrix_describe(const struct check *check, struct array_domain *domain) {
    domain->terms = &check->array.matrix;
    domain->scales = check->array.scales || check->array.matrix.beta;
    domain->adds = check->array.adds;
    domain->packing = check->array.block.packing;
    for (uint32_t i = 0; i < 2; i++)
        domain->blocks[i] = operand_format(check, i)->block;
}

bool matrix_has_one_answer(const struct check *check, int cause) {
    (void)check;
    return cause < ARRAY_NOT_WRITTEN || cause == BOUND_EXACT_MISSED;
}

// Elements depend on their places and not on the shape, so lowering each size is enough.
struct isolated matrix_isolate(const struct array_domain *domain, struct array_case array_case,
                               struct finding finding) {
    (void)domain, (void)finding;
    struct isolated isolated = {array_case, array_case};
    isolated.alone.batch = 0;
    return isolated;
}

// Operands of a byte or less go with a bias in the result's format.
void add_bias_operand(const struct check *check, struct signature *s, enum extent extent) {
    const struct matrix_terms *terms = &check->array.matrix;
    const struct format *format = operand_format(check, 0);
    format = terms->bias_format ? terms->bias_format : format->encoding.width >= 16 ? format : check->format;
    if (terms->bias)
        s->operands[s->operand_count++] =
            (struct argument){{"bias", extent, .skew = 3}, format, format->encoding, 1};
}

const char *arguments_of_operands(const struct signature *s, const char *sizes) {
    g_autoptr(GString) text = g_string_new("(");
    for (uint32_t i = 0; i < s->operand_count; i++)
        g_string_append_printf(text, "%s, ", s->operands[i].parameter.name);
    g_string_append_printf(text, "%s, out)", sizes);
    return g_intern_string(text->str);
}
