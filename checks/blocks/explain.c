#include "checks/blocks/explain.h"
#include "checks/blocks/dequantizer.h"
#include "checks/blocks/quantizer.h"
#include <math.h>

static char *bits_and_value(struct encoding e, uint64_t bits, const char *value) {
    return g_strdup_printf("0x%0*jx (%s)", (int)(e.width + 3) / 4, (uintmax_t)bits,
                           bits > all_bits(e) ? "no code" : value);
}

char *number_text(struct encoding e, uint64_t bits) {
    char value[REAL_TEXT_SIZE];
    real_print(e, bits, value);
    return bits_and_value(e, bits, value);
}

char *code_text(const struct block_format *b, uint64_t code) {
    if (b->element.kind == KIND_FLOAT)
        return number_text(b->element, code);
    g_autofree char *value =
        g_strdup_printf("%g", block_element_value(b, (uint32_t)(code & all_bits(b->element))));
    return bits_and_value(b->element, code, value);
}

char *scale_text(const struct block_format *b, uint64_t scale) {
    if (b->scale.specials != SPECIALS_SCALE || scale > largest_code(b->scale))
        return number_text(b->scale, scale);
    g_autofree char *value = g_strdup_printf("2^%d", (int)scale - exponent_bias(b->scale));
    return bits_and_value(b->scale, scale, value);
}

// The zeros that end a block are left out, but for the first of them.
static void print_codes(FILE *out, const struct quantizer *q, const void *x, uint64_t start, double divisor) {
    const struct block_format *b = q->scaling.block;
    uint32_t bytes = q->source.width / 8, count = b->length;
    while (count > 1 && !load_bits(x, bytes, start + count - 1) && !load_bits(x, bytes, start + count - 2))
        count--;
    for (uint64_t i = start; i < start + count; i++) {
        uint32_t bits = (uint32_t)load_bits(x, bytes, i);
        g_autofree char *input = number_text(q->source, bits);
        g_autofree char *code = code_text(b, right_code(q, divisor, bits));
        fprintf(out, "  x[%ju] = %s has the quotient %.9g, and becomes %s%s\n", (uintmax_t)i, input,
                narrow_value(q->source, bits) / divisor, code,
                i + 1 == start + count && count < b->length ? ", as do the rest" : "");
    }
}

// Rules that agree are told together.
static void print_rules(FILE *out, const struct quantizer *q, const void *x, uint64_t start,
                        uint32_t largest) {
    const struct block_format *b = q->scaling.block;
    enum scale_rule required = q->check->array.block.scale_rule;
    struct scale_verdict all = judge_scale(q, largest, 0);
    for (uint32_t rules = required ? 1u << required : b->rules; rules;) {
        uint32_t scale = all.want[__builtin_ctz(rules)];
        g_autoptr(GString) names = g_string_new(NULL);
        for (enum scale_rule rule = 0; rule < SCALE_RULES; rule++)
            if (rules >> rule & 1 && all.want[rule] == scale) {
                g_string_append_printf(names, "%s%s", names->len ? ", " : "", scale_rule_names[rule]);
                rules &= ~(1u << rule);
            }
        g_autofree char *text = scale_text(b, scale);
        struct scale_verdict v = judge_scale(q, largest, scale);
        fprintf(out, "by %s, the scale is %s\n", names->str, text);
        if (v.codes_are_free || v.divisor == 0)
            fputs("  under it, one finite code is as good as another\n", out);
        else
            print_codes(out, q, x, start, v.divisor);
    }
}

void explain_quantized(FILE *out, const struct answered_case *a, uint64_t place) {
    struct quantizer q = quantizer_of(a->check, a->array_case->tensor_scale);
    uint64_t block = block_of_place(a->domain, place, false), start = block * q.scaling.block->length;
    uint32_t largest = largest_of(q.source, a->arrays.operands[0], start, q.scaling.block->length);
    g_autofree char *text = number_text(q.source, largest);
    double value = narrow_value(q.source, largest);
    fprintf(out, "the largest element of block %ju is %s\n", (uintmax_t)block, text);
    if (isfinite(value))
        print_rules(out, &q, a->arrays.operands[0], start, largest);
    else
        fputs(isnan(value) && !a->check->array.block.nan_blocks ? "so its scale must be NaN\n"
                                                                : "so any scale passes\n",
              out);
}

void explain_dequantized(FILE *out, const struct answered_case *a, uint64_t place) {
    const struct block_format *b = check_block(a->check);
    enum packing packing = a->check->array.block.packing;
    uint64_t block = place / b->length;
    uint8_t codes[LONGEST_BLOCK];
    uint32_t count = b->length;
    struct coded_element x = {0, (uint32_t)load_bits(a->arrays.operands[1], element_bytes(b->scale), block),
                              case_scaling(a->domain, a->array_case).tensor_scale};
    g_autofree char *scale = scale_text(b, x.scale);
    block_unpack(b, packing, (const uint8_t *)a->arrays.operands[0] + block * block_bytes(b, packing), codes);
    while (count > 1 && !codes[count - 1] && !codes[count - 2])
        count--;
    fprintf(out, "the scale of block %ju is %s\n", (uintmax_t)block, scale);
    for (uint32_t i = 0; i < count; i++) {
        x.code = codes[i];
        g_autofree char *code = code_text(b, x.code);
        g_autofree char *want = number_text(a->check->format->encoding, right_value(a->check, x));
        fprintf(out, "  the code %s stands for %.17g, so out[%ju] is %s%s\n", code, coded_value(b, x),
                (uintmax_t)(block * b->length + i), want,
                i + 1 == count && count < b->length ? ", as are the rest" : "");
    }
}

// Takes the text.
static bool print_ruling(FILE *out, const struct check *check, const char *place, char *got,
                         struct ruling r) {
    fprintf(out, "got %s for %s: %s%s\n", got, place,
            !r.cause   ? "exact"
            : r.within ? "within-ulp: "
                       : "failing: ",
            r.cause ? check_cause_name(check, (enum cause)r.cause) : "");
    g_free(got);
    return !r.cause || r.within;
}

// One block cannot show that a rule is kept throughout, so under `any` the kindest rule decides.
static struct ruling ruling_on_scale(const struct check *check, const struct scale_verdict *v) {
    uint32_t rules =
        check->array.block.scale_rule ? 1u << check->array.block.scale_rule : check_block(check)->rules;
    return v->whole.cause || rules & ~(v->missed | v->near)
               ? v->whole
               : (struct ruling){QUANTIZE_WRONG_SCALE, rules & v->near};
}

static bool explain_codes(FILE *out, const struct check *check, const struct array_case *given,
                          const uint32_t *x, const uint32_t *got, uint32_t count) {
    struct quantizer q = quantizer_of(check, given->tensor_scale);
    const struct block_format *b = q.scaling.block;
    uint32_t stored[LONGEST_BLOCK];
    for (uint32_t i = 0; i < b->length; i++)
        store_bits(stored, q.source.width / 8, i, x[i]);
    struct scale_verdict v = judge_scale(&q, largest_of(q.source, stored, 0, b->length), got[0]);
    bool allowed = print_ruling(out, check, "the scale", scale_text(b, got[0]), ruling_on_scale(check, &v));
    for (uint32_t i = 1; i < count; i++) {
        g_autofree char *place = g_strdup_printf("x[%u]", i - 1);
        allowed &=
            print_ruling(out, check, place, code_text(b, got[i]), judge_code(&q, &v, x[i - 1], got[i]));
    }
    return allowed;
}

bool explain_block_results(FILE *out, const struct check *check, const struct array_case *given,
                           const uint32_t *got, uint32_t count) {
    uint32_t values[LONGEST_BLOCK + 1];
    bool allowed = true;
    given_values(given, values);
    if (check->op->kind == OPERATION_QUANTIZE)
        return explain_codes(out, check, given, values, got, count);
    for (uint32_t i = 0; i < count; i++) {
        struct coded_element x = {values[i + 1], values[0],
                                  given->tensor_scale > 0 ? given->tensor_scale : 1};
        g_autofree char *place = g_strdup_printf("out[%u]", i);
        allowed &= print_ruling(out, check, place, number_text(check->format->encoding, got[i]),
                                judge_value(check, x, got[i]));
    }
    return allowed;
}
