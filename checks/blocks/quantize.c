// The family of quantize: a case's blocks, through the screen and the definition, into a tally.
#include "checks/blocks/explain.h"
#include "checks/blocks/quantizer.h"
#include "checks/blocks/screen.h"
#include <math.h>

// In one of so many blocks, the definition also judges a code that the screen has passed.
enum { AUDIT_STRIDE = 31, WHOLE_GROUP = (1 << SCREEN_GROUP) - 1 };

struct pass {
    struct quantizer q;
    const struct block_format *b;
    const struct code_screen *screen;
    enum packing packing;
    const char *x;
    const uint8_t *out;
    const void *scales;
    uint64_t blocks;
    bool no_scale_is_written;
    struct array_tally *tally;

    // Runs of blocks have the same maximum and scale, and so the same verdict on it.
    uint32_t largest, scale;
    struct scale_verdict verdict;
    struct screen_divisor divisor; // its ranges are NULL where the screen is of no use
};

static bool is_unwritten(const void *bytes, size_t size) {
    const uint8_t *at = bytes;
    return *at == POISON_BYTE && !memcmp(at, at + 1, size - 1);
}

// The maximum that a subject with a model's faults would find.
static uint32_t modelled_largest(const struct pass *p, uint64_t block) {
    uint32_t faults = p->q.check->array.block.faults, length = p->b->length, largest = 0;
    struct encoding e = p->q.source;
    if (faults & (1 << BLOCK_SCALE_OF_CALL | 1 << BLOCK_SCALE_OF_FIRST))
        return block
                   ? p->largest
                   : largest_of(e, p->x, 0, faults >> BLOCK_SCALE_OF_CALL & 1 ? p->blocks * length : length);
    if (faults >> BLOCK_SKIPPING_LAST & 1)
        return largest_of(e, p->x, block * length, length - 1);
    for (uint64_t i = block * length; i < (block + 1) * length; i++) {
        uint32_t bits = (uint32_t)load_bits(p->x, e.width / 8, i);
        largest = bits & sign_bit(e) ? largest : MAX(largest, bits);
    }
    return largest;
}

static void take_scale(struct pass *p, uint64_t block, uint32_t largest, uint32_t scale) {
    if (block && largest == p->largest && scale == p->scale)
        return;
    p->largest = largest;
    p->scale = scale;
    p->verdict = judge_scale(&p->q, largest, scale);
    bool is_screened = isfinite(p->verdict.largest) && !p->verdict.codes_are_free && p->verdict.divisor != 0;
    p->divisor = is_screened ? screen_divisor_of(p->screen, p->q.source, p->verdict.divisor)
                             : (struct screen_divisor){0};
}

// Where any one rule will do, the scale counts as exact until the rule is known.
static void count_scale(struct pass *p, uint64_t block) {
    const struct scale_verdict *v = &p->verdict;
    struct scale_evidence *evidence = &p->tally->blocks.scales;
    enum scale_rule required = evidence->required;
    uint32_t inexact = v->missed | v->near;
    evidence->blocks++;
    for (uint32_t rules = inexact; rules; rules &= rules - 1) {
        int rule = __builtin_ctz(rules);
        struct rule_evidence *e = &evidence->of[rule];
        if (v->near >> rule & 1) {
            e->near++;
            continue;
        }
        if (!e->missed++)
            e->first = (struct scale_miss){.place = block, .got = p->scale, .want = v->want[rule]};
        e->missed_by_cell[scale_cell(p->b, v->want[rule])]++;
    }
    if (inexact >> required & 1) {
        array_count(p->tally, QUANTIZE_WRONG_SCALE, v->near >> required & 1,
                    (struct finding){block, p->scale, v->want[required], .of_indices = true});
        return;
    }
    p->tally->exact++;
    if (inexact && !required)
        p->tally->digest += run_weight(block * DIGEST_RUN) * (p->scale + UINT64_C(1));
}

// The scale and all of the codes fail together.
static void count_whole_block(struct pass *p, uint64_t block, struct ruling r, const uint8_t *codes) {
    struct finding f = {block, p->scale, r.want, .of_indices = true};
    for (uint32_t i = 0; i <= p->b->length; i++)
        count_in_block(p->tally, p->b, r, f, p->scale, codes[i % p->b->length]);
}

static uint32_t input_at(const struct pass *p, uint64_t block, uint32_t i) {
    return (uint32_t)load_bits(p->x, p->q.source.width / 8, block * p->b->length + i);
}

// A finding is a whole byte, in which only this code is put right.
static void count_code(struct pass *p, uint64_t block, uint32_t i, uint32_t code) {
    struct ruling r = judge_code(&p->q, &p->verdict, input_at(p, block, i), code);
    if (!r.cause) {
        p->tally->exact++;
        return;
    }
    struct code_place place = code_place_of(p->b, p->packing, i);
    uint64_t at = block * block_bytes(p->b, p->packing) + place.byte, byte = p->out[at];
    r.cause = r.cause == QUANTIZE_GROSS && byte == POISON_BYTE && !p->packing ? ARRAY_NOT_WRITTEN : r.cause;
    count_in_block(p->tally, p->b, r,
                   (struct finding){at, byte, (byte & ~(place.mask << place.shift)) | r.want << place.shift},
                   p->scale, (uint32_t)r.want);
}

static bool count_codes(struct pass *p, uint64_t block, const float *wide, const uint8_t *codes,
                        bool is_finite) {
    uint32_t audited =
        block % AUDIT_STRIDE ? LONGEST_BLOCK : (uint32_t)(block / AUDIT_STRIDE * 7 % p->b->length);
    for (uint32_t start = 0; start < p->b->length; start += SCREEN_GROUP) {
        uint32_t exact =
            p->divisor.ranges && is_finite ? screen_group(p->divisor, wide + start, codes + start) : 0;
        if (audited - start < SCREEN_GROUP && exact >> (SCREEN_GROUP - 1 - (audited - start)) & 1 &&
            codes[audited] != right_code(&p->q, p->verdict.divisor, input_at(p, block, audited)))
            return false;
        if (exact == WHOLE_GROUP) {
            p->tally->exact += SCREEN_GROUP;
            continue;
        }
        for (uint32_t i = 0; i < SCREEN_GROUP; i++)
            if (exact >> (SCREEN_GROUP - 1 - i) & 1)
                p->tally->exact++;
            else
                count_code(p, block, start + i, codes[start + i]);
    }
    return true;
}

// False if the screen and the definition disagree.
static bool judge_block(struct pass *p, uint64_t block) {
    const struct block_format *b = p->b;
    struct encoding e = p->q.source;
    uint32_t length = b->length, size = block_bytes(b, p->packing);
    float wide[LONGEST_BLOCK];
    uint8_t unpacked[LONGEST_BLOCK];
    const uint8_t *bytes = p->out + block * size, *codes = p->packing ? unpacked : bytes;
    uint32_t largest = screen_widen(e, p->x + block * length * (e.width / 8), length, wide);
    bool is_finite = largest < infinity_code(e), is_modelled = p->q.check->array.block.faults & WRONG_MAXIMA;
    if (p->packing)
        block_unpack(b, p->packing, bytes, unpacked);
    if (is_modelled || b->target < 0)
        largest = is_modelled ? modelled_largest(p, block) : largest_of(e, p->x, block * length, length);
    take_scale(p, block, largest, (uint32_t)load_bits(p->scales, element_bytes(b->scale), block));
    struct ruling whole = p->verdict.whole;
    if (is_modelled && (!is_finite || !isfinite(p->verdict.largest))) {
        p->tally->exact += length + 1;
        return true;
    }
    if (p->verdict.missed == b->rules && p->scale == poison_of(b->scale) &&
        (p->no_scale_is_written || is_unwritten(bytes, size)))
        whole = (struct ruling){ARRAY_NOT_WRITTEN, false, p->verdict.want[__builtin_ctz(b->rules)]};
    if (whole.cause && !whole.within) {
        count_whole_block(p, block, whole, codes);
        return true;
    }
    if (whole.cause)
        array_count(p->tally, whole.cause, true,
                    (struct finding){block, p->scale, whole.want, .of_indices = true});
    else
        count_scale(p, block);
    if (!p->verdict.codes_are_free)
        return count_codes(p, block, wide, codes, is_finite);
    p->tally->exact += length;
    return true;
}

static bool judge_quantize(const struct answered_case *a, struct array_tally *tally, GError **error) {
    const struct check *check = a->check;
    const struct block_terms *terms = &check->array.block;
    const struct block_format *b = check_block(check);
    struct pass p = {quantizer_of(check, a->array_case->tensor_scale),
                     b,
                     code_screen_for(check->format, check->contract.round, terms->tie_rule),
                     terms->packing,
                     a->arrays.operands[0],
                     a->arrays.results[0],
                     a->arrays.results[1],
                     a->array_case->n / b->length,
                     .tally = tally};
    p.no_scale_is_written = is_unwritten(p.scales, p.blocks * element_bytes(b->scale));
    tally->blocks.scales.rules = b->rules;
    tally->blocks.scales.required = terms->scale_rule;
    for (uint64_t block = 0; block < p.blocks; block++)
        if (!judge_block(&p, block)) {
            g_autofree char *text = fields_print(case_fields, a->array_case);
            return fail(error, FAULT_SYSTEM,
                        "internal error: the screen and the definition disagree in block %ju of --case '%s'",
                        (uintmax_t)block, text);
        }
    return true;
}

// A code depends on the scale that the subject chooses.
static bool has_one_answer(const struct check *check, int cause) {
    (void)check;
    return cause == ARRAY_WROTE_OUTSIDE;
}

const struct family quantize_family = {
    .name = "quantize",
    .counts = "codes and scales",
    .causes = {ARRAY_CAUSES, [QUANTIZE_WRONG_SCALE] = "wrong_scale", [QUANTIZE_NAN_LOST] = "nan_lost",
               [QUANTIZE_NAN_INVENTED] = "nan_invented", [QUANTIZE_ZERO_SIGN] = "sign_of_zero",
               [QUANTIZE_INPUT_FLUSHED] = "subnormal_input_flushed", [QUANTIZE_TIE] = "tie",
               [QUANTIZE_NEIGHBOUR] = "wrong_neighbour", [QUANTIZE_GROSS] = "gross_error"},
    .validate = block_validate,
    .cases = &quantize_cases,
    .describe = block_describe,
    .judge = judge_quantize,
    .has_one_answer = has_one_answer,
    .isolate = isolate_block,
    .sign = block_sign,
    .explain = explain_quantized,
    .takes_block_formats = true,
    .trait_names = block_trait_names,
    .model_text = block_model_text,
};
