// The family of quantize: a case's blocks, through the screen and the definition, into a tally.
#include "checks/blocks/explain.h"
#include "checks/blocks/quantizer.h"
#include "checks/blocks/screen.h"
#include "checks/screen/block.h"
#include <math.h>

struct pass {
    struct quantizer q;
    const struct block_format *b;
    enum packing packing;
    const char *x;
    const uint8_t *out;
    const void *scales;
    uint64_t blocks;
    struct array_tally *tally;
    const struct quantize_loops *loops;
    struct code_rounding rounding;
    bool no_scale_is_written;

    uint64_t first_in_lanes; // of the blocks
    struct block_lanes *lanes;

    // Of the latest run.
    uint32_t largest, scale;
    struct scale_verdict verdict;
    struct plain_elements plain;
    bool has_plain;
};

// Blocks with the same maximum and the same scale, which are judged together.
struct run {
    uint64_t first;
    uint32_t blocks;
    uint32_t lane, lanes;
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

static uint32_t scale_of_block(const struct pass *p, uint64_t block) {
    return (uint32_t)load_bits(p->scales, element_bytes(p->b->scale), block);
}

// The maximum that the scale follows from.
static uint32_t largest_of_block(const struct pass *p, uint64_t block) {
    uint32_t size = p->lanes->largest[block - p->first_in_lanes];
    if (p->q.check->array.block.faults & WRONG_MAXIMA)
        return modelled_largest(p, block);
    if (p->b->target > 0)
        return size;
    for (uint64_t i = block * p->b->length;; i++)
        if ((load_bits(p->x, p->q.source.width / 8, i) & ~sign_bit(p->q.source)) == size)
            return (uint32_t)load_bits(p->x, p->q.source.width / 8, i);
}

// Where any one rule will do, the scales count as exact until the rule is known.
static void count_scales(struct pass *p, struct run run) {
    const struct scale_verdict *v = &p->verdict;
    struct scale_evidence *evidence = &p->tally->blocks.scales;
    enum scale_rule required = evidence->required;
    uint32_t inexact = v->missed | v->near;
    evidence->blocks += run.blocks;
    for (uint32_t rules = inexact; rules; rules &= rules - 1) {
        int rule = __builtin_ctz(rules);
        struct rule_evidence *e = &evidence->of[rule];
        if (v->near >> rule & 1) {
            e->near += run.blocks;
            continue;
        }
        if (!e->missed)
            e->first = (struct scale_miss){.place = run.first, .got = p->scale, .want = v->want[rule]};
        e->missed += run.blocks;
        e->missed_by_cell[scale_cell(p->b, v->want[rule])] += run.blocks;
    }
    if (!(inexact >> required & 1)) {
        p->tally->exact += run.blocks;
        if (inexact && !required)
            p->tally->digest += run_weight(run.first * DIGEST_RUN) * run.blocks * (p->scale + UINT64_C(1));
        return;
    }
    for (uint64_t block = run.first; block < run.first + run.blocks; block++)
        array_count(p->tally, QUANTIZE_WRONG_SCALE, v->near >> required & 1,
                    (struct finding){block, p->scale, v->want[required], .of_indices = true});
}

// The scale and all of the codes fail together. Where the contract allows it, only the scale is inexact.
static void count_whole_blocks(struct pass *p, struct run run, struct ruling r) {
    uint32_t length = p->b->length;
    for (uint32_t k = 0; k < run.blocks; k++)
        for (uint32_t i = 0; i <= (r.within ? 0 : length); i++)
            count_in_block(p->tally, p->b, r,
                           (struct finding){run.first + k, p->scale, r.want, .of_indices = true}, p->scale,
                           p->lanes->codes[run.lane + k * length + i % length]);
}

static uint32_t input_in_lane(const struct pass *p, uint32_t lane) {
    return (uint32_t)load_bits(p->x, p->q.source.width / 8, p->first_in_lanes * p->b->length + lane);
}

// The poison is a code like any other unless it has too many bits, so it must also run to the end of the
// block.
static bool looks_unwritten(const struct pass *p, uint64_t at) {
    uint64_t size = block_bytes(p->b, p->packing), rest = size - at % size;
    if (!p->packing && POISON_BYTE > all_bits(p->b->element))
        return p->out[at] == POISON_BYTE;
    return is_unwritten(p->out + at, rest) && (rest > 1 || p->out[p->blocks * size - 1] == POISON_BYTE);
}

// A finding is a whole byte, in which only this code is put right.
static void count_code(struct pass *p, uint32_t lane) {
    struct ruling r = judge_code(&p->q, &p->verdict, input_in_lane(p, lane), p->lanes->codes[lane]);
    if (!r.cause)
        return;
    struct code_place place = code_place_of(p->b, p->packing, lane % p->b->length);
    uint64_t at = (p->first_in_lanes + lane / p->b->length) * block_bytes(p->b, p->packing) + place.byte,
             byte = p->out[at];
    r.cause = r.cause == QUANTIZE_GROSS && looks_unwritten(p, at) ? ARRAY_NOT_WRITTEN : r.cause;
    p->tally->exact--;
    count_in_block(p->tally, p->b, r,
                   (struct finding){at, byte, (byte & ~(place.mask << place.shift)) | r.want << place.shift},
                   p->scale, (uint32_t)r.want);
}

// Under a scale of zero, all of these are exact.
static bool is_finite_code(struct encoding e, uint32_t code) {
    return code <= all_bits(e) && (e.kind != KIND_FLOAT || (code & ~sign_bit(e)) <= largest_code(e));
}

// A short run would not repay the making of `plain`.
static bool is_plain(struct pass *p, struct run run) {
    enum { SHORTEST = SCREENED_AT_ONCE / 4 };
    if (p->q.source.width != 16 || run.lanes < SHORTEST)
        return false;
    if (!p->has_plain)
        p->plain = plain_elements_of(&p->q, p->verdict.divisor, p->largest);
    p->has_plain = true;
    return p->loops->all_plain(&p->plain, run.lane, run.lanes, p->lanes);
}

// The definition also judges about one in 4096 of the codes that the screen has passed. False if they
// disagree.
static bool count_codes(struct pass *p, struct run run, bool is_finite) {
    const struct block_lanes *lanes = p->lanes;
    p->tally->exact += run.lanes;
    if (p->verdict.codes_are_free)
        return true;
    if (is_finite && p->verdict.divisor == 0) {
        for (uint32_t lane = run.lane; lane < run.lane + run.lanes; lane++)
            if (!is_finite_code(p->b->element, lanes->codes[lane]))
                count_code(p, lane);
        return true;
    }
    float factor = is_finite ? screen_factor(p->verdict.divisor) : 0;
    bool has_doubts = factor == 0 || (!is_plain(p, run) &&
                                      p->loops->screen(&p->rounding, factor, run.lane, run.lanes, p->lanes));
    for (uint32_t lane = run.lane; has_doubts && lane < run.lane + run.lanes; lane++)
        if (factor == 0 || lanes->doubts[lane])
            count_code(p, lane);
    uint32_t audited = (uint32_t)(run_weight((p->first_in_lanes + p->blocks) * DIGEST_RUN) >> 52);
    return factor == 0 || audited - run.lane >= run.lanes || (has_doubts && lanes->doubts[audited]) ||
           lanes->codes[audited] == right_code(&p->q, p->verdict.divisor, input_in_lane(p, audited));
}

static bool judge_run(struct pass *p, struct run run) {
    const struct block_format *b = p->b;
    bool is_finite = p->lanes->largest[run.first - p->first_in_lanes] <= largest_code(p->q.source);
    if (p->q.check->array.block.faults & WRONG_MAXIMA && !(is_finite && isfinite(p->verdict.largest))) {
        p->tally->exact += run.lanes + run.blocks;
        return true;
    }
    struct ruling whole = p->verdict.whole;
    uint32_t size = block_bytes(b, p->packing);
    if (p->verdict.missed == b->rules && p->scale == poison_of(b->scale) &&
        (p->no_scale_is_written || is_unwritten(p->out + run.first * size, (size_t)run.blocks * size)))
        whole = (struct ruling){ARRAY_NOT_WRITTEN, false, p->verdict.want[__builtin_ctz(b->rules)]};
    if (whole.cause)
        count_whole_blocks(p, run, whole);
    else
        count_scales(p, run);
    return (whole.cause && !whole.within) || count_codes(p, run, is_finite);
}

// Where the run ends that starts with block k of the lanes.
static uint32_t end_of_run(const struct pass *p, uint32_t k, uint32_t blocks, bool sizes_agree) {
    bool size_is_all = p->b->target > 0 && !(p->q.check->array.block.faults & WRONG_MAXIMA);
    size_t bytes = element_bytes(p->b->scale);
    const char *scales = (const char *)p->scales + p->first_in_lanes * bytes;
    if (!k && sizes_agree && size_is_all && !memcmp(scales, scales + bytes, (blocks - 1) * bytes))
        return blocks;
    uint32_t end = k + 1;
    while (end < blocks && p->lanes->largest[end] == p->lanes->largest[k] &&
           scale_of_block(p, p->first_in_lanes + end) == p->scale &&
           (size_is_all || largest_of_block(p, p->first_in_lanes + end) == p->largest))
        end++;
    return end;
}

static bool judge_lanes(struct pass *p, uint32_t blocks) {
    uint32_t length = p->b->length;
    p->lanes->x = p->x + p->first_in_lanes * length * (p->q.source.width / 8);
    p->lanes->count = blocks * length;
    bool sizes_agree = p->loops->load(p->b, p->packing,
                                      p->out + p->first_in_lanes * block_bytes(p->b, p->packing), p->lanes);
    for (uint32_t k = 0, end = 0; k < blocks; k = end) {
        uint64_t first = p->first_in_lanes + k;
        uint32_t largest = largest_of_block(p, first), scale = scale_of_block(p, first);
        if (!first || largest != p->largest || scale != p->scale) {
            p->verdict = judge_scale(&p->q, largest, scale);
            p->has_plain = false;
        }
        p->largest = largest;
        p->scale = scale;
        end = end_of_run(p, k, blocks, sizes_agree);
        if (!judge_run(p, (struct run){first, end - k, k * length, (end - k) * length}))
            return false;
    }
    return true;
}

static bool judge_quantize(const struct answered_case *a, struct array_tally *tally, GError **error) {
    const struct check *check = a->check;
    const struct block_terms *terms = &check->array.block;
    const struct block_format *b = check_block(check);
    struct block_lanes lanes;
    struct pass p = {quantizer_of(check, a->array_case->tensor_scale),
                     b,
                     terms->packing,
                     a->arrays.operands[0],
                     a->arrays.results[0],
                     a->arrays.results[1],
                     a->array_case->n / b->length,
                     tally,
                     a->screens->quantize,
                     code_rounding_of(check),
                     .lanes = &lanes};
    lanes.source = p.q.source;
    p.no_scale_is_written = is_unwritten(p.scales, p.blocks * element_bytes(b->scale));
    tally->blocks.scales.rules = b->rules;
    tally->blocks.scales.required = terms->scale_rule;
    for (uint32_t most = SCREENED_AT_ONCE / b->length; p.first_in_lanes < p.blocks;
         p.first_in_lanes += most) {
        if (!judge_lanes(&p, (uint32_t)MIN(most, p.blocks - p.first_in_lanes))) {
            g_autofree char *text = fields_print(case_fields, a->array_case);
            return fail(error, FAULT_SYSTEM,
                        "internal error: the screen and the definition disagree on --case '%s'", text);
        }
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
