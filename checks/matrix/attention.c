#include "enumerators/matrix/attention.h"
#include "checks/matrix/head.h"

enum {
    NO_MAXIMUM = TAIL_FAULTS,
    SEES_NEXT,
    HIDES_DIAGONAL,
    OTHER_CORNER,
    IGNORES_CAUSAL,
    IGNORES_MASK,
    SCALES_MASK,
    FIRST_MASK,
    LEADING_NAN,
    IGNORES_SCALE,
    USUAL_SCALE,
    SQUARED_SCALE,
    INTERLEAVED_HEADS
};

static bool is_causal(const struct check *check) {
    return check->array.matrix.causal;
}

static bool has_mask(const struct check *check) {
    return check->array.matrix.mask;
}

static bool has_additive_mask(const struct check *check) {
    return check->array.matrix.mask == MASK_ADDITIVE;
}

static bool has_scale(const struct check *check) {
    return check->array.scales;
}

static bool is_grouped(const struct check *check) {
    return check->array.matrix.grouped;
}

static const struct array_fault faults[] = {
    DROPPED("keys"),
    [NO_MAXIMUM] = {"no_maximum", "no maximum subtracted"},
    {"sees_next", "a causal mask that is off by one, and shows the next key", .applies = is_causal},
    {"hides_diagonal", "a causal mask that is off by one, and hides the diagonal", .applies = is_causal},
    {"other_corner", "a causal mask that starts from the other corner, which 'bottom_right' names",
     .applies = is_causal},
    {"ignores_causal", "no causal mask", .applies = is_causal},
    {"ignores_mask", "the mask left out", .applies = has_mask},
    {"scales_mask", "the mask added before the scale", .applies = has_additive_mask},
    {"first_mask", "the first mask used for the whole batch", .applies = has_mask},
    {"leading_nan", "NaN where a row starts with hidden keys, from -inf minus -inf", .applies = has_mask},
    {"ignores_scale", "the scale left out"},
    {"usual_scale", "1 / sqrt(k) in place of the given scale", .applies = has_scale},
    {"squared_scale", "a scale of 1 / k, with no root"},
    {"interleaved_heads", "head h reading key head h % kv_heads", .applies = is_grouped},
    {0},
};

struct reader {
    const struct matrix_judge *judge;
    uint32_t operand;
    uint64_t first_line;
};

static void read_line(const void *context, uint64_t line, double *values) {
    const struct reader *r = context;
    const struct answered_case *answered = r->judge->answered;
    uint64_t k = answered->array_case->k;
    decode_apart(r->judge->loops, answered->domain->signature.operands[r->operand].encoding,
                 answered->arrays.operands[r->operand], (r->first_line + line) * k, 1, k, values);
}

static uint64_t keys_seen(const struct head *h, const struct attention *a) {
    const struct matrix_judge *judge = h->judge;
    const struct array_case *t = judge->answered->array_case;
    int64_t diagonal =
        imitates(judge, OTHER_CORNER) ? (int64_t)t->n - (int64_t)t->m - a->diagonal : a->diagonal;
    int64_t seen =
        (int64_t)h->query + diagonal + 1 + imitates(judge, SEES_NEXT) - imitates(judge, HIDES_DIAGONAL);
    uint64_t taken = steps_taken(judge, t->n);
    return is_causal(judge->answered->check) && !imitates(judge, IGNORES_CAUSAL)
               ? MIN((uint64_t)MAX(seen, 0), taken)
               : taken;
}

static void read_mask(struct head *h, const struct attention *a, uint64_t mask) {
    const struct matrix_judge *judge = h->judge;
    const struct answered_case *answered = judge->answered;
    const void *codes = imitates(judge, IGNORES_MASK) ? NULL : answered->arrays.operands[3];
    struct encoding e = answered->domain->signature.operands[3].encoding;
    uint64_t start =
        ((imitates(judge, FIRST_MASK) ? 0 : mask) * answered->array_case->m + h->query) * h->keys;
    if (codes && has_additive_mask(answered->check)) {
        decode_apart(judge->loops, e, codes, start, 1, h->keys, h->bias);
        operand_drifts(&judge->arithmetic, e, h->bias, h->keys, h->bias_drifts);
    } else {
        for (uint64_t j = 0; j < h->keys; j++)
            h->bias[j] = !codes || load_bits(codes, 1, start + j) ? 0 : -INFINITY;
    }
    for (uint64_t j = 0; j < h->keys && imitates(judge, SCALES_MASK); j++)
        h->bias[j] *= h->scale;
    for (uint64_t j = keys_seen(h, a); j < h->keys; j++)
        h->bias[j] = -INFINITY;
}

// Without a maximum, the sum of binary32 exponentials overflows or underflows somewhere past these scores.
static void imitate_lapses(const struct head *h, double max) {
    struct enclosures *e = &h->judge->enclosures;
    for (uint64_t c = 0; c < h->judge->width; c++) {
        if (imitates(h->judge, NO_MAXIMUM) &&
            (max + log((double)h->keys * MAX(h->values.largest, 1)) > 88 || max < -60))
            allow_anything(e, c);
        if (imitates(h->judge, LEADING_NAN) && h->bias[0] == -INFINITY)
            e->also[c] |= ALSO_NAN;
    }
}

static double modelled_scale(const struct matrix_judge *judge, const struct attention *a) {
    double k = (double)judge->answered->array_case->k;
    return imitates(judge, IGNORES_SCALE)   ? 1
           : imitates(judge, USUAL_SCALE)   ? 1 / sqrt(k)
           : imitates(judge, SQUARED_SCALE) ? 1 / k
                                            : a->scale;
}

// `number` counts the heads of the whole batch.
static bool judge_head(struct head *h, const struct attention *a, uint64_t number, GError **error) {
    uint64_t m = h->judge->answered->array_case->m;
    products_forget(&h->scores);
    for (h->query = 0; h->query < m; h->query++) {
        if (!matrix_judge_wants(h->judge, number * m + h->query))
            continue;
        read_mask(h, a, a->mask_heads > 1 ? number : number / a->heads);
        double max = head_enclose(h);
        if (h->judge->answered->faults)
            imitate_lapses(h, max);
        if (!matrix_judge_row(h->judge, number * m + h->query, head_true_result, h, error))
            return false;
    }
    return true;
}

static bool walk(struct matrix_judge *judge, GError **error) {
    const struct answered_case *answered = judge->answered;
    const struct array_case *t = answered->array_case;
    const struct argument *operands = answered->domain->signature.operands;
    struct attention a = attention_of(answered->domain, t);
    struct reader queries = {judge, 0}, keys = {judge, 1, UINT64_MAX};
    g_auto(Head) h = head_new(judge, (struct lines_of){t->m, operands[0].encoding, read_line, &queries},
                              (struct lines_of){t->n, operands[1].encoding, read_line, &keys});
    h.scale = modelled_scale(judge, &a);
    judge->audit_period *= 4;
    for (uint64_t number = 0; number < a.batch * a.heads; number++) {
        uint64_t head = number % a.heads, kv_head = imitates(judge, INTERLEAVED_HEADS)
                                                        ? head % a.kv_heads
                                                        : head / (a.heads / a.kv_heads);
        uint64_t first_key = (number / a.heads * a.kv_heads + kv_head) * t->n;
        if (first_key != keys.first_line)
            head_read_values(&h, operands[2].encoding,
                             (const char *)answered->arrays.operands[2] +
                                 first_key * a.value_dim * element_bytes(operands[2].encoding));
        queries.first_line = number * t->m;
        keys.first_line = first_key;
        if (!judge_head(&h, &a, number, error))
            return false;
    }
    return true;
}

static bool judge_case(const struct answered_case *answered, struct array_tally *tally, GError **error) {
    return matrix_judge_case(walk, answered, tally, error);
}

static void explain(FILE *out, const struct answered_case *answered, uint64_t place) {
    matrix_explain(walk, out, answered, place);
}

// An additive mask needs -inf. It is in the queries' format, or in the result's where they are narrower.
static void sign(const struct check *check, struct signature *s) {
    const struct format *query = operand_format(check, 0);
    const struct format *format =
        query->encoding.width >= 16 && has_infinity(query->encoding) ? query : check->format;
    struct argument mask = {{"mask", EXTENT_OWN, .skew = 4}, format, format->encoding, 1};
    if (!has_additive_mask(check))
        mask = (struct argument){mask.parameter, NULL, format_find("u8")->encoding, 1};
    if (has_mask(check))
        s->operands[s->operand_count++] = mask;
    s->scalars[signature_scalar(s, "scale")].kind = has_scale(check) ? SCALAR_REAL : SCALAR_CONSTANT;
    s->arguments = arguments_of_operands(s, "batch, heads, kv_heads, m, n, k, value_dim, scale");
}

static const char *problem_of_attention(const struct check *check) {
    const struct matrix_terms *terms = &check->array.matrix;
    if (terms->bottom_right && !terms->causal)
        return "'bottom_right' goes with 'causal'";
    return terms->head_masks && !terms->mask ? "'head_masks' goes with a 'mask'" : NULL;
}

static bool validate(const struct check *check, GError **error) {
    return matrix_validate(check, problem_of_attention(check), ATTENTION_SIZES, error);
}

const struct family attention_family = {.name = "attention",
                                        MATRIX_FAMILY,
                                        .validate = validate,
                                        .cases = &attention_cases,
                                        .judge = judge_case,
                                        .sign = sign,
                                        .explain = explain,
                                        .faults = faults};
