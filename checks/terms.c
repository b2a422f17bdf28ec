#include "checks/terms.h"
#include "checks/array/unit.h"
#include "checks/bounds/term_types.h"
#include "checks/term_types.h"
#include "enumerators/intervals.h"
#include "operations/formula/defined.h"
#include <math.h>

enum {
    EVERY_KIND = INT32_MAX,
    VALUES = (1 << OPERATION_FILL) - 1,
    FILLS = 1 << OPERATION_FILL,
    SUMS = 1 << OPERATION_SUM,
    ORDERS = 1 << OPERATION_ORDER,
    QUANTIZE = 1 << OPERATION_QUANTIZE,
    BLOCKS = QUANTIZE | 1 << OPERATION_DEQUANTIZE,
    ROWS = 1 << OPERATION_ROW,
    MATMUL = 1 << OPERATION_MATMUL,
    ATTENTION = 1 << OPERATION_ATTENTION,
    PRODUCTS = MATMUL | 1 << OPERATION_CONV2D,
    MATRICES = PRODUCTS | ATTENTION,
    ARRAYS = MATRICES | BLOCKS | FILLS | SUMS | ORDERS | ROWS,
};

// A term has its member's name. `part` is the way to that member, and the rest is the field's type.
#define TERM(part, name, ...)                                                                                \
    {#name, offsetof(struct check, part name), .type = __VA_ARGS__},                                         \
        sizeof(__typeof__(((struct check *)0)->part name))
#define BOUND(name) TERM(contract., name, &bound_field), EVERY_KIND, STORED_NUMBER
#define FORMULA_BOUND(name, kind)                                                                            \
    TERM(contract., name, &formula_bound_field, .most = (kind)), EVERY_KIND, STORED_NUMBER
#define FLAG(name) TERM(contract., name, &flag_field), EVERY_KIND, STORED_BOOLEAN
#define OF_ROWS(set) .may_be_absent = true, .rows = (set)
#define MATRIX(kinds, name, ...) TERM(array.matrix., name, __VA_ARGS__), kinds, .may_be_absent = true
#define COUNT(largest) &count_field, .most = (largest)
#define CHOICE(...)                                                                                          \
    &choice_field, .choices = (const char *const[]) {                                                        \
        __VA_ARGS__, NULL                                                                                    \
    }

const struct contract_term contract_terms[] = {
    {TERM(contract., round, &rounding_field), EVERY_KIND, .role = TERM_IDENTITY},
    {TERM(, from, &format_field), EVERY_KIND, .role = TERM_IDENTITY},

    {FORMULA_BOUND(ulp, BOUND_ULP)},
    {BOUND(steps)},
    {FORMULA_BOUND(abs_error, BOUND_ABSOLUTE)},
    {FORMULA_BOUND(rel_error, BOUND_RELATIVE)},
    {FLAG(flush_inputs)},
    {FLAG(flush_results)},
    {FLAG(any_zero)},
    {FLAG(via_f32)},
    {FLAG(any_order)},
    {FLAG(fixed_nan)},
    {FLAG(strict_order)},
    {FLAG(must_flush_inputs)},
    {FLAG(must_flush_results)},
    {FLAG(unit_range)},
    {FLAG(relu)},
    {FLAG(saturate)},
    {FLAG(nan_to_top_bit)},
    {FLAG(any_nan_bits), .may_be_absent = true},
    {FLAG(any_out_of_range), .may_be_absent = true},
    {FLAG(must_keep_subnormals), .may_be_absent = true},
    {TERM(, against, &code_field), EVERY_KIND, .may_be_absent = true},
    {TERM(, operands, &formats_field), EVERY_KIND, .role = TERM_CALL, .may_be_absent = true},
    {TERM(, domain, &domain_field), VALUES, .may_be_absent = true},
    {TERM(, profile, &name_field), VALUES, .may_be_absent = true},
    {TERM(contract., reaches_limits, &flag_field), VALUES, STORED_BOOLEAN, .may_be_absent = true},
    {TERM(contract., faithful, &flag_field), VALUES, STORED_BOOLEAN, .may_be_absent = true},
    {TERM(contract., lower_ulp, &flag_field), VALUES, STORED_BOOLEAN, .may_be_absent = true},
    {TERM(contract., flush_in_bound, &flag_field), VALUES, STORED_BOOLEAN, .may_be_absent = true},
    {TERM(contract., special_cases, CHOICE("usual", "exact", "bounded")), VALUES, .may_be_absent = true},
    {TERM(contract., overflow, CHOICE("usual", "as_next", "past_largest", "either")), VALUES,
     .may_be_absent = true},

    {TERM(contract.random., random_bits, COUNT(MOST_RANDOM_BITS)), EVERY_KIND, .may_be_absent = true},
    {TERM(contract.random., hidden_bits, COUNT(MOST_RANDOM_BITS)), EVERY_KIND, .may_be_absent = true},
    {TERM(contract.random., used_bits, COUNT(MOST_RANDOM_BITS)), EVERY_KIND, .may_be_absent = true},
    {TERM(contract.random., word_bits, COUNT(MOST_RANDOM_BITS)), EVERY_KIND, .may_be_absent = true},
    {TERM(contract.random., word_shift, COUNT(MOST_RANDOM_BITS)), EVERY_KIND, .may_be_absent = true},

    {TERM(array., interval, &interval_field), FILLS},
    {TERM(array., half_open, &flag_field), FILLS},
    {TERM(array., only_range, CHOICE("usual", "closed", "open_low", "open_high", "open")), FILLS,
     .may_be_absent = true},

    {TERM(array., accumulator, &format_field), SUMS | ROWS | MATRICES, .rows = ROWS_SUMMING},
    {TERM(array., depth, &height_field), SUMS | ROWS | MATRICES, .rows = ROWS_SUMMING},
    {TERM(array., scales, &flag_field), SUMS | MATMUL | ATTENTION},
    {TERM(array., adds, &flag_field), SUMS | MATMUL},
    {TERM(array., kept_bits, COUNT(MOST_KEPT_BITS)), SUMS | PRODUCTS},
    {TERM(array., model, &model_field), SUMS},
    {TERM(array., identify, &flag_field), SUMS},

    {TERM(array., order, CHOICE("usual", "ascending", "descending")), ORDERS},
    {TERM(array., ties, CHOICE("first", "last", "any")), ORDERS},
    {TERM(array., nans, CHOICE("above", "below", "first", "last", "by_bits")), ORDERS | ROWS,
     .rows = 1 << ROW_AMAX},
    {TERM(array., zeros, CHOICE("equal", "ordered")), ORDERS},
    {TERM(array., index, &format_field), ORDERS},

    {TERM(array.block., scale_rule, &choice_field, .choices = scale_rule_names), QUANTIZE,
     .may_be_absent = true},
    {TERM(array.block., tie_rule, &choice_field, .choices = tie_rule_names), QUANTIZE, .may_be_absent = true},
    {TERM(array.block., least_amax, &bound_field), QUANTIZE, STORED_NUMBER, .may_be_absent = true},
    {TERM(array.block., packing, &choice_field, .choices = packing_names), BLOCKS | MATMUL,
     .may_be_absent = true},
    {TERM(array.block., nan_blocks, CHOICE("scale", "element", "any")), BLOCKS, .may_be_absent = true},
    {TERM(array.block., tensor_scale, &bound_field), BLOCKS, STORED_NUMBER, TERM_CALL, .may_be_absent = true},
    {TERM(array.stage., function_ulp, &function_ulp_field), ROWS | ATTENTION,
     OF_ROWS(ROWS_EXPONENTIAL | ROWS_NORM)},
    {TERM(array.stage., operands_via, &format_field), ROWS | MATRICES, .may_be_absent = true},
    {TERM(array.stage., stages_via, &format_field), ROWS | MATRICES, OF_ROWS(ROWS_EXPONENTIAL | ROWS_NORM)},
    {TERM(array.stage., shift_invariant, &flag_field), ROWS, OF_ROWS(ROWS_EXPONENTIAL)},
    {TERM(array.stage., masked_rows, CHOICE("usual", "nan", "zeros", "free")), ROWS | ATTENTION,
     OF_ROWS(ROWS_SOFTMAX)},
    {TERM(array.row., eps, &eps_field), ROWS, OF_ROWS(ROWS_NORM)},
    {TERM(array.row., weight_plus_one, &flag_field), ROWS, OF_ROWS(ROWS_NORM)},
    {TERM(array.row., correction, COUNT(1)), ROWS, OF_ROWS(1 << ROW_VAR)},

    {MATRIX(MATMUL, transposed, CHOICE("usual", "x", "y", "both"))},
    {MATRIX(MATMUL, batched, &flag_field)},
    {MATRIX(MATMUL, beta, &flag_field)},
    {MATRIX(PRODUCTS, bias, &flag_field)},
    {MATRIX(PRODUCTS, bias_format, &format_field)},
    {MATRIX(MATRICES, split_k, COUNT(1 << 20))},
    {MATRIX(ATTENTION, mask, CHOICE("usual", "boolean", "additive"))},
    {MATRIX(ATTENTION, head_masks, &flag_field)},
    {MATRIX(ATTENTION, causal, &flag_field)},
    {MATRIX(ATTENTION, bottom_right, &flag_field)},
    {MATRIX(ATTENTION, grouped, &flag_field)},
    {MATRIX(ATTENTION, any_value_dim, &flag_field)},
    {MATRIX(ATTENTION, scores_via, &format_field)},
    {MATRIX(MATRICES | ROWS, finite_only, &flag_field)},
    {MATRIX(ATTENTION, self_attention, &flag_field), .role = TERM_CALL},
    {MATRIX(MATRICES, multiple_of, COUNT(1024)), .role = TERM_CALL},
    {MATRIX(MATRICES, fixed_sizes, &fixed_sizes_field), .role = TERM_CALL},

    {TERM(array.limits., longest, COUNT(UINT64_MAX)), ARRAYS, .role = TERM_CALL},
    {TERM(array.limits., aligned, COUNT(256)), ARRAYS, .role = TERM_CALL},
    {TERM(array.limits., threads, &threads_field), ARRAYS, .role = TERM_CALL},
    {TERM(array.limits., blocks, CHOICE("usual", "one", "rows", "cover", "any")), ARRAYS, .role = TERM_CALL},
    {TERM(array., workspace, COUNT(1 << 30)), ARRAYS, .role = TERM_CALL},
    {TERM(array., shared_bytes, COUNT(48 << 10)), ARRAYS, .role = TERM_CALL},
    {TERM(array., stages, COUNT(64)), ARRAYS, .role = TERM_CALL},
    {TERM(array.limits., most_rows, COUNT(UINT64_MAX)), ARRAYS, .role = TERM_CALL, .may_be_absent = true},
    {TERM(array.limits., most_shapes, COUNT(1 << 16)), SUMS | ORDERS | ROWS | MATRICES, .role = TERM_CALL,
     .may_be_absent = true},
    {TERM(array.limits., shape, &shape_field), ROWS | MATRICES, .role = TERM_CALL, .may_be_absent = true},
    {{0}},
};

char *term_operations_text(const struct contract_term *term) {
    GString *text = g_string_new(NULL);
    for (const struct operation *op = operations; op->name; op++)
        if (term_goes_with(term, op))
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", op->name);
    return g_string_free(text, false);
}

void check_clear_unused_terms(struct check *check) {
    for (const struct contract_term *term = contract_terms; term->field.name; term++)
        if (!term_goes_with(term, check->op))
            memset((char *)check + term->field.offset, 0, term->size);
}

char *contract_text(const struct check *check) {
    static const char *const unsaid[] = {"", "usual", "0", "-0", "false", NULL};
    GString *text = g_string_new("round ");
    g_string_append(text, rounding_names[check->contract.round]);
    for (const struct contract_term *term = contract_terms; term->field.name; term++) {
        g_autofree char *value = field_print(&term->field, check);
        if (term->role != TERM_PROMISE || !term_goes_with(term, check->op) || g_strv_contains(unsaid, value))
            continue;
        g_string_append_printf(text, "; %s", term->field.name);
        if (term->stored == STORED_NUMBER && parse_bound(value, &(double){0}, NULL))
            g_string_append_printf(text, " %g", g_ascii_strtod(value, NULL));
        else if (term->field.type != &flag_field)
            g_string_append_printf(text, " %s", value);
    }
    g_string_append(text, strchr(text->str, ';') ? "" : "; no latitude");
    g_autofree char *definition = operation_definition(check->op);
    g_string_prepend(g_string_prepend(text, *definition ? "; " : ""), definition);
    return g_string_free(text, false);
}

GStrv split_terms(const char *text) {
    g_auto(GStrv) parts = g_strsplit(text, ";", -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **term = parts; *term; term++) {
        size_t length = strcspn(g_strstrip(*term), " \t=:");
        g_autofree char *name = g_strdelimit(g_ascii_strdown(*term, (gssize)length), "-", '_');
        if (**term)
            g_strv_builder_add_many(words, name, *term + length + strspn(*term + length, " \t=:"), NULL);
    }
    return g_strv_builder_end(words);
}

static bool is_same_value(const char *one, const char *other) {
    double x = 0, y = 0;
    return !g_ascii_strcasecmp(*one ? one : "true", *other ? other : "true") ||
           (parse_bound(one, &x, NULL) && parse_bound(other, &y, NULL) && x == y && fabs(x) < 0x1p53) ||
           (format_find(one) && format_find(one) == format_find(other));
}

bool terms_agree(char *const *words, GError **error) {
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    for (char *const *term = words; *term; term += 2) {
        const char *earlier = g_hash_table_lookup(values, term[0]);
        if (earlier && !is_same_value(earlier, term[1]))
            return fail(error, FAULT_INPUT, "%s is given twice, as '%s' and as '%s'; keep one", term[0],
                        *earlier ? earlier : "true", *term[1] ? term[1] : "true");
        g_hash_table_insert(values, term[0], term[1]);
    }
    return true;
}

static bool set_term(struct check *check, const struct contract_term *term, const char *value,
                     GError **error) {
    if (!term_goes_with(term, check->op))
        return fail(error, FAULT_INPUT, "'%s' does not go with %s; remove it", term->field.name,
                    check->op->name);
    if (!*value && term->field.type != &flag_field)
        return fail(error, FAULT_INPUT, "'%s' needs a value", term->field.name);
    return field_parse(&term->field, *value ? value : "true", check, error);
}

bool check_set_term(struct check *check, const char *name, const char *value, GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const struct contract_term *term = contract_terms; term->field.name; term++) {
        if (!strcmp(name, term->field.name))
            return set_term(check, term, value, error);
        if (term_goes_with(term, check->op))
            g_ptr_array_add(known, (char *)term->field.name);
    }
    g_ptr_array_add(known, NULL);
    return fail_unknown(error, "term", name, (const char *const *)known->pdata);
}

bool check_set_terms(struct check *check, const char *text, GError **error) {
    g_auto(GStrv) words = split_terms(text);
    if (!terms_agree(words, error))
        return false;
    for (char **term = words; *term; term += 2)
        if (!check_set_term(check, term[0], term[1], error))
            return false;
    return true;
}
