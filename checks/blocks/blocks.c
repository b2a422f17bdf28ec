#include "checks/blocks/blocks.h"
#include "checks/terms.h"

static bool is_plain(const struct format *format) {
    return format == format_find("bf16") || format == format_find("f16") || format == format_find("f32");
}

static bool validate_formats(const struct check *check, GError **error) {
    bool quantizes = check->op->kind == OPERATION_QUANTIZE;
    const struct format *coded = quantizes ? check->format : operand_format(check, 0),
                        *plain = quantizes ? operand_format(check, 0) : check->format;
    if (!check->from && !check->operands[0])
        return fail(error, FAULT_INPUT, "%s needs a source format, such as --from %s (from_ in Python)",
                    check->op->name, quantizes ? "bf16" : "mxfp4");
    if (!coded->block) {
        g_autoptr(GString) names = g_string_new(NULL);
        for (const struct format *format = block_formats; format->name; format++)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", format->name);
        return fail(error, FAULT_INPUT, "%s goes %s a block format, and %s is not one. Choices: %s",
                    check->op->name, quantizes ? "to" : "from", coded->name, names->str);
    }
    return is_plain(plain) || fail(error, FAULT_INPUT, "%s goes %s bf16, f16 or f32, not %s", check->op->name,
                                   quantizes ? "from" : "to", plain->name);
}

// Of the terms that operations on single values take, only a few have a meaning here.
static bool validate_scalar_terms(const struct check *check, GError **error) {
    static const char *const taken[] = {"flush_results", "ulp",      "via_f32", "any_zero",
                                        "flush_inputs",  "saturate", NULL};
    const struct check usual = {.op = check->op, .format = check->format};
    const struct operation *add = operation_find("add");
    for (const struct contract_term *term = contract_terms; term->field.name; term++) {
        if (term->role != TERM_PROMISE || !term_goes_with(term, add) ||
            g_strv_contains(taken + (check->op->kind == OPERATION_QUANTIZE ? 3 : 0), term->field.name))
            continue;
        g_autofree char *value = field_print(&term->field, check);
        g_autofree char *unsaid = field_print(&term->field, &usual);
        if (strcmp(value, unsaid) != 0)
            return fail(error, FAULT_INPUT, "'%s' does not go with %s; remove it", term->field.name,
                        check->op->name);
    }
    if (check->contract.round > ROUND_AWAY)
        return fail(error, FAULT_INPUT, "%s rounds with rn, rz, rd, ru or ra", check->op->name);
    if (check->packed || check->answer != ANSWER_FLAG)
        return fail(error, FAULT_INPUT,
                    "'lanes' and 'answer' are for operations on single values; see 'packing'");
    return (check->contract.ulp >= 0 && check->contract.ulp <= 1e6) ||
           fail(error, FAULT_INPUT, "an ulp bound lies between 0 and 1000000, such as 1 or 0.6");
}

static bool validate_rule(const struct block_format *b, const char *name, enum scale_rule rule,
                          GError **error) {
    g_autoptr(GString) names = g_string_new(scale_rule_names[SCALE_ANY]);
    for (enum scale_rule other = 0; other < SCALE_RULES; other++)
        if (b->rules >> other & 1)
            g_string_append_printf(names, ", %s", scale_rule_names[other]);
    return !rule || b->rules >> rule & 1 ||
           fail(error, FAULT_INPUT, "%s has no scale_rule '%s'. Choices: %s", name, scale_rule_names[rule],
                names->str);
}

static const char *problem_of_terms(const struct check *check) {
    const struct block_format *b = check_block(check);
    const struct block_terms *t = &check->array.block;
    if (t->packing && b->element.width != 4)
        return "'packing' puts two codes in a byte, so it goes with 4-bit elements";
    if (t->tie_rule && check->contract.round != ROUND_EVEN)
        return "'tie_rule' goes with rounding to nearest, which is 'round rn'";
    if (t->tensor_scale != 0 && !(b->has_tensor_scale && is_tensor_scale(t->tensor_scale)))
        return "'tensor_scale' goes with nvfp4, and lies between 2^-100 and 2^100";
    if (t->least_amax != 0 &&
        !(b->rules >> SCALE_CLAMPED & 1 && t->least_amax >= 0x1p-126 && t->least_amax < 0x1p127))
        return "'least_amax' goes with nvfp4 and fp8_block128, and is a normal binary32 number";
    if (t->nan_blocks == NAN_BLOCKS_ELEMENT &&
        !(check->op->kind == OPERATION_QUANTIZE && is_nan(b->element, code_for_nan(b->element))))
        return "'nan_blocks element' goes with quantize, and with elements that can be NaN";
    return NULL;
}

bool block_validate(const struct check *check, GError **error) {
    const struct block_format *b = check_block(check);
    if (!validate_formats(check, error) || !b || !validate_scalar_terms(check, error))
        return false;
    const char *name = (check->format->block ? check->format : operand_format(check, 0))->name;
    const char *problem = problem_of_terms(check);
    if (problem)
        return fail(error, FAULT_INPUT, "%s: %s", name, problem);
    if (check->array.limits.longest % b->length)
        return fail(error, FAULT_INPUT,
                    "'longest' is %ju, which is no whole number of blocks: a block of %s has %u elements",
                    (uintmax_t)check->array.limits.longest, name, b->length);
    return validate_rule(b, name, check->array.block.scale_rule, error);
}

void block_sign(const struct check *check, struct signature *s) {
    const struct block_format *b = check_block(check);
    struct argument *coded = check->op->kind == OPERATION_QUANTIZE ? s->results : s->operands;
    if (!b)
        return;
    coded[0].encoding = (struct encoding){KIND_UNSIGNED, 8};
    coded[1].format = block_scale_format(b);
    coded[1].encoding = b->scale;
    if (!b->has_tensor_scale)
        signature_drop_scalar(s, "tensor_scale");
    else
        s->arguments =
            coded == s->results ? "(x, n, out, scales, tensor_scale)" : "(x, scales, n, out, tensor_scale)";
}

void block_describe(const struct check *check, struct array_domain *domain) {
    domain->terms = &check->array.block;
    domain->length_step = check_block(check)->length;
}

uint64_t block_of_place(const struct array_domain *d, uint64_t place, bool of_scales) {
    const struct block_format *b = domain_block(d);
    return of_scales ? place
                     : place / (d->maker == &quantize_cases ? block_bytes(b, domain_block_terms(d)->packing)
                                                            : b->length);
}

struct isolated isolate_block(const struct array_domain *d, struct array_case t, struct finding finding) {
    uint64_t block = block_of_place(d, finding.place, finding.of_indices), length = domain_block(d)->length;
    struct isolated isolated = {t, t};
    if (block >= t.n / length)
        return (struct isolated){0};
    isolated.alone.offset += block;
    isolated.alone.n = length;
    isolated.with_earlier.n = (block + 1) * length;
    return isolated;
}

void count_in_block(struct array_tally *tally, const struct block_format *b, struct ruling r,
                    struct finding finding, uint32_t scale, uint32_t code) {
    finding.error = r.error;
    array_count(tally, r.cause, r.within, finding);
    tally->blocks.has_failures |= !r.within;
    tally->blocks.map[scale_cell(b, scale)][code_cell(b, code)] += !r.within;
}
