// The family of dequantize: each result is the product of a code and its scales, rounded once.
#include "checks/blocks/dequantizer.h"
#include "checks/blocks/explain.h"

// For each code, the last result that the definition found exact, below the scale that it came with.
struct memo {
    uint64_t exact[MOST_CODES];
};

PORTABLE bool is_all_remembered(const struct memo *memo, uint64_t scale, const uint8_t *codes,
                                const void *out, uint32_t bytes, uint32_t length) {
    uint64_t differences = 0;
    for (uint32_t i = 0; i < length; i++)
        differences |= memo->exact[codes[i]] ^ (scale << 32 | load_bits(out, bytes, i));
    return !differences;
}

static void judge_block(const struct answered_case *a, uint64_t block, struct memo *memo,
                        struct array_tally *tally) {
    const struct check *check = a->check;
    const struct block_format *b = check_block(check);
    const struct block_terms *terms = &check->array.block;
    uint32_t bytes = element_bytes(check->format->encoding), length = b->length;
    uint64_t scale =
        load_bits(a->arrays.operands[1], element_bytes(b->scale), terms->faults & WRONG_MAXIMA ? 0 : block);
    uint8_t codes[LONGEST_BLOCK];
    uint64_t exact = 0;
    const void *out = a->arrays.results[0];
    block_unpack(b, terms->packing,
                 (const uint8_t *)a->arrays.operands[0] + block * block_bytes(b, terms->packing), codes);
    const char *values = (const char *)out + block * length * bytes;
    if (bytes == 2 ? is_all_remembered(memo, scale, codes, values, 2, length)
                   : is_all_remembered(memo, scale, codes, values, 4, length)) {
        tally->exact += length;
        return;
    }
    for (uint32_t i = 0; i < length; i++) {
        uint64_t place = block * length + i, got = load_bits(out, bytes, place), answer = scale << 32 | got;
        if (memo->exact[codes[i]] == answer) {
            exact++;
            continue;
        }
        struct coded_element x = {codes[i], (uint32_t)scale,
                                  case_scaling(a->domain, a->array_case).tensor_scale};
        struct ruling r = judge_value(check, x, got);
        if (r.cause) {
            count_in_block(tally, b, r, (struct finding){place, got, r.want}, x.scale, x.code);
            continue;
        }
        memo->exact[x.code] = answer;
        exact++;
    }
    tally->exact += exact;
}

// The memo starts with the one pair that is exact for every code: a NaN for a NaN scale.
static bool judge_dequantize(const struct answered_case *a, struct array_tally *tally, GError **error) {
    (void)error;
    const struct block_format *b = check_block(a->check);
    struct memo memo;
    for (int code = 0; code < MOST_CODES; code++)
        memo.exact[code] = code_for_nan(b->scale) << 32 | code_for_nan(a->check->format->encoding);
    for (uint64_t block = 0; block < a->array_case->n / b->length; block++)
        judge_block(a, block, &memo, tally);
    return true;
}

static bool has_one_answer(const struct check *check, int cause) {
    const struct block_format *b = check_block(check);
    struct contract c = check->contract;
    return cause == ARRAY_WROTE_OUTSIDE ||
           (cause > DEQUANTIZE_NAN_INVENTED && cause != DEQUANTIZE_OVERFLOW && !b->has_tensor_scale &&
            b->scale.width < 32 && !(c.ulp > 0 || c.any_zero || c.flush_inputs || c.flush_results));
}

const struct family dequantize_family = {
    .name = "dequantize",
    .counts = "elements",
    .causes =
        {ARRAY_CAUSES, [DEQUANTIZE_NAN_LOST] = "nan_lost", [DEQUANTIZE_NAN_INVENTED] = "nan_invented",
         [DEQUANTIZE_ZERO_SIGN] = "sign_of_zero", [DEQUANTIZE_INPUT_FLUSHED] = "subnormal_input_flushed",
         [DEQUANTIZE_RESULT_FLUSHED] = "subnormal_result_flushed", [DEQUANTIZE_OVERFLOW] = "overflow",
         [DEQUANTIZE_NEIGHBOUR] = "wrong_neighbour", [DEQUANTIZE_GROSS] = "gross_error"},
    .validate = block_validate,
    .cases = &dequantize_cases,
    .describe = block_describe,
    .judge = judge_dequantize,
    .has_one_answer = has_one_answer,
    .isolate = isolate_block,
    .sign = block_sign,
    .explain = explain_dequantized,
    .takes_block_formats = true,
    .trait_names = block_trait_names,
    .model_text = block_model_text,
};
