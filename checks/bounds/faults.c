#include "checks/bounds/faults.h"
#include "checks/family.h"
#include "checks/terms.h"

static bool has_format(const struct check *check, const char *name) {
    return check->format == format_find(name) || operand_format(check, 0) == format_find(name) ||
           operand_format(check, check->op->prototype->operand_count - 1) == format_find(name);
}

static bool has_f16(const struct check *check) {
    return has_format(check, "f16");
}

static bool has_bf16(const struct check *check) {
    return has_format(check, "bf16");
}

static bool lacks_f16(const struct check *check) {
    return !has_f16(check);
}

static bool lacks_bf16(const struct check *check) {
    return !has_bf16(check);
}

static bool has_bytes(const struct check *check) {
    return operand_encoding(check, 0).width <= 8;
}

// In attention, so rough an exp would explain any narrowing too, and that is likelier where 16 bits are in
// use.
static bool may_be_rough(const struct check *check) {
    return check->op->kind != OPERATION_ATTENTION || (lacks_f16(check) && lacks_bf16(check));
}

static bool may_be_f16(const struct check *check) {
    return has_f16(check) || !has_bf16(check);
}

#define FUNCTION_ULP(ulps, applies)                                                                          \
    {                                                                                                        \
        "function_ulp_" #ulps, "an inaccurate exp, log, rsqrt or reciprocal", "function_ulp " #ulps,         \
            applies, true                                                                                    \
    }
#define OPERANDS_VIA(format)                                                                                 \
    { "operands_via_" #format, "operands rounded to " #format, "operands_via " #format, .loosens = true }
#define STAGES_VIA(format, applies)                                                                          \
    { "stages_via_" #format, "narrowing to " #format " between stages", "stages_via " #format, applies, true }
#define SCORES_VIA(format)                                                                                   \
    { "scores_via_" #format, "scores rounded to " #format, "scores_via " #format, .loosens = true }
#define ACCUMULATOR(format, applies)                                                                         \
    { "accumulator_" #format, "a narrow accumulator, in " #format, "accumulator " #format, applies, true }

// A kernel is likelier to narrow to a format that it reads or writes than to another.
static const struct array_fault weaker_contracts[] = {
    {"any_order", "a deeper tree of additions than it states", "depth n"},
    {"shift_variant", "errors that grow with the row's maximum", "shift_invariant false"},
    {"any_masked_rows", "the other answer for a row of only -inf", "masked_rows usual"},
    {"free_masked_rows", "neither NaN nor zeros for a row that is all masked", "masked_rows free"},
    {"finite_only", "wrong results only where an input holds an infinity or NaN", "finite_only"},
    {"flushing_accumulator", "an accumulator that flushes subnormals", "must_keep_subnormals false"},
    {"flushes_results", "flushed subnormal results", "flush_results"},
    {"flushes_inputs", "flushed subnormal inputs", "flush_inputs"},
    ACCUMULATOR(f32, NULL),
    {"rz", "rounding toward zero", "round rz"},
    {"kept_bits_23", "a matrix unit that truncates its sums", "kept_bits 23", .loosens = true},
    {"kept_bits_13", "a matrix unit that keeps few bits of its sums", "kept_bits 13", has_bytes, true},
    FUNCTION_ULP(16, NULL),
    FUNCTION_ULP(256, NULL),
    OPERANDS_VIA(tf32),
    OPERANDS_VIA(f16),
    OPERANDS_VIA(bf16),
    STAGES_VIA(f16, has_f16),
    STAGES_VIA(bf16, has_bf16),
    FUNCTION_ULP(1024, may_be_rough),
    FUNCTION_ULP(8192, may_be_rough),
    STAGES_VIA(f16, lacks_f16),
    STAGES_VIA(bf16, lacks_bf16),
    SCORES_VIA(f16),
    SCORES_VIA(bf16),
    ACCUMULATOR(f16, may_be_f16),
    ACCUMULATOR(bf16, NULL),
};

static uint32_t own_faults(const struct check *check) {
    const struct array_fault *faults = check_family(check)->faults;
    uint32_t count = 0;
    while (faults && faults[count].name)
        count++;
    return count;
}

const struct array_fault *array_fault_numbered(const struct check *check, uint32_t number) {
    uint32_t own = own_faults(check);
    if (!check_family(check)->faults || !number || number > own + G_N_ELEMENTS(weaker_contracts))
        return NULL;
    return number <= own ? &check_family(check)->faults[number - 1] : &weaker_contracts[number - own - 1];
}

static bool applies(const struct check *check, const struct array_fault *fault) {
    if (fault->applies && !fault->applies(check))
        return false;
    if (!fault->term)
        return true;
    struct check weaker = *check;
    if (!check_set_terms(&weaker, fault->term, NULL) || !check_validate(&weaker, NULL))
        return false;
    g_autofree char *before = contract_text(check), *after = contract_text(&weaker);
    return strcmp(before, after) != 0;
}

static bool set_one_term(const struct array_fault *a, const struct array_fault *b) {
    return a->term && b->term && !strncmp(a->term, b->term, strcspn(a->term, " ") + 1);
}

// Pairs come in the order of their looser fault.
GArray *array_models(const struct check *check) {
    GArray *models = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t number = 1; array_fault_numbered(check, number); number++)
        if (applies(check, array_fault_numbered(check, number)))
            g_array_append_val(models, number);
    for (guint singles = models->len, j = 0; j < singles; j++)
        for (guint i = 0; i < j; i++) {
            uint32_t one = g_array_index(models, uint32_t, i), other = g_array_index(models, uint32_t, j);
            uint32_t pair = one | other << FAULT_NUMBER_BITS;
            if (!set_one_term(array_fault_numbered(check, one), array_fault_numbered(check, other)))
                g_array_append_val(models, pair);
        }
    return models;
}

struct check array_model_check(const struct check *check, uint32_t model, uint32_t *faults) {
    struct check weaker = *check;
    for (*faults = 0; model; model >>= FAULT_NUMBER_BITS) {
        const struct array_fault *fault = array_fault_numbered(check, first_fault(model));
        if (fault->term)
            check_set_terms(&weaker, fault->term, NULL);
        else
            *faults |= 1u << (first_fault(model) - 1);
    }
    return weaker;
}

GStrv array_model_names(const struct check *check, uint32_t model) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (; model; model >>= FAULT_NUMBER_BITS)
        g_strv_builder_add(names, array_fault_numbered(check, first_fault(model))->name);
    return g_strv_builder_end(names);
}

bool array_model_add(const struct check *check, const char *name, uint32_t *model) {
    for (uint32_t number = 1; array_fault_numbered(check, number) && *model == first_fault(*model); number++)
        if (!strcmp(name, array_fault_numbered(check, number)->name)) {
            *model |= number << (*model ? FAULT_NUMBER_BITS : 0);
            return true;
        }
    return false;
}

char *array_model_text(const struct check *check, uint32_t model) {
    GString *text = g_string_new("a kernel with ");
    for (; model; model >>= FAULT_NUMBER_BITS)
        g_string_append_printf(text, "%s%s", array_fault_numbered(check, first_fault(model))->words,
                               model == first_fault(model) ? "" : " and with ");
    return g_string_free(text, false);
}

char *array_model_terms(const struct check *check, uint32_t model) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (; model; model >>= FAULT_NUMBER_BITS) {
        const struct array_fault *fault = array_fault_numbered(check, first_fault(model));
        const char *term = fault->term ? fault->term : fault->excused_by;
        if (!term)
            return NULL;
        if (strcmp(text->str, term) != 0)
            g_string_append_printf(text, "%s%s", text->len ? "; " : "", term);
    }
    return g_string_free(g_steal_pointer(&text), false);
}
