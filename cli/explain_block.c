// explain with the values of one block: a quantiser's inputs, or a scale and then codes.
#include "checks/blocks/explain.h"
#include "cli/commands.h"
#include "reports/explain.h"

// A coded list starts with its scale.
static bool parse_block(char **words, const struct check *check, bool is_coded,
                        uint32_t values[LONGEST_BLOCK + 1], GError **error) {
    bool quantizes = check->op->kind == OPERATION_QUANTIZE;
    const struct block_format *b = (quantizes ? check->format : operand_format(check, 0))->block;
    const struct format *plain = quantizes ? operand_format(check, 0) : check->format;
    guint count = words ? g_strv_length(words) : 0;
    if (!count || count > b->length + is_coded)
        return fail(error, FAULT_INPUT,
                    "a block is %s%u %s, of which the last may be left out; %u values were given",
                    is_coded ? "a scale and " : "", b->length, is_coded ? "codes" : "elements", count);
    for (guint i = 0; i < count; i++) {
        uint64_t bits = 0;
        bool rounded = false;
        if (!parse_value(g_strstrip(words[i]),
                         !is_coded ? plain->encoding
                         : i       ? b->element
                                   : b->scale,
                         &bits, &rounded, error))
            return false;
        if (rounded)
            printf("%s is not a value of its format, and stands for the nearest one\n", words[i]);
        values[i] = (uint32_t)bits;
    }
    return true;
}

static bool parse_given(const struct options *o, const struct check *check, struct array_case *given,
                        GError **error) {
    uint32_t values[LONGEST_BLOCK + 1];
    if (!parse_block(o->arguments, check, check->op->kind == OPERATION_DEQUANTIZE, values, error))
        return false;
    *given = (struct array_case){PATTERN_given, .m = 1, .n = check_block(check)->length,
                                 .tensor_scale = (float)check->array.block.tensor_scale,
                                 .values = given_values_of(values, g_strv_length(o->arguments))};
    return true;
}

int explain_given_block(const struct options *o, const struct check *check, GError **error) {
    g_auto(GStrv) results = o->got ? g_strsplit(o->got, ",", -1) : NULL;
    uint32_t got[LONGEST_BLOCK + 1];
    struct array_case given;
    if (!parse_given(o, check, &given, error) ||
        (results && !parse_block(results, check, check->op->kind == OPERATION_QUANTIZE, got, error)))
        return EXIT_BAD_INPUT;
    g_auto(ArrayCases) cases = cases_of_one(array_domain_of(check, 0), given, false);
    if (!explain_case(stdout, check, &cases, 0, error))
        return EXIT_BAD_INPUT;
    return !results || explain_block_results(stdout, check, &given, got, g_strv_length(results))
               ? EXIT_PASSED
               : EXIT_FAILED;
}

int explain_subject_block(const struct options *o, struct plan *plan, GError **error) {
    struct options without_values = *o;
    without_values.arguments = NULL;
    return parse_given(o, &plan_subject(plan, 0)->check, &plan->settings.only_case, error)
               ? explain_subject_case(&without_values, plan, error)
               : EXIT_BAD_INPUT;
}
