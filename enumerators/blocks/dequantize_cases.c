// A dequantised element depends on its code and its block's scale, so every such pair is put in every
// position.
#include "enumerators/blocks/listing.h"

enum { FRACTIONS_OF_F32 = 8 };

// NVFP4's scale has no sign, and binary32 has too many scales for all to be tried.
static uint32_t scale_count(const struct block_format *b) {
    return b->scale.width == 32 ? 256 * FRACTIONS_OF_F32 : 1u << (b->scale.width - b->has_tensor_scale);
}

// An odd multiplier goes through all the scales in long strides, so the first few are a fair sample.
static uint32_t nth_scale(const struct block_format *b, const struct array_case *t, uint64_t number) {
    uint32_t i = (uint32_t)(number * 0x9e37 % scale_count(b)), kind = i / 256;
    if (b->scale.width < 32)
        return i;
    return i % 256 << 23 | (kind < 2 ? kind : kind == 2 ? 0x7fffff : seeded_word(t->key, i) >> 9);
}

// Over as many blocks as there are codes, each position counts through them all, from a start of its own.
static void make_codes(const struct block_format *b, const struct array_case *t, enum packing packing,
                       uint8_t *bytes, void *scales) {
    uint8_t starts[LONGEST_BLOCK], codes[LONGEST_BLOCK], last = (uint8_t)all_bits(b->element);
    uint32_t scale = 0, length = b->length;
    for (uint64_t i = 0; i < t->n / length; i++) {
        uint64_t number = t->offset + i;
        if (!i || !(number & last)) {
            uint64_t stream = stream_of_block(t, number >> b->element.width);
            scale = nth_scale(b, t, number >> b->element.width);
            for (uint32_t k = 0; k < length; k++)
                starts[k] = (uint8_t)next_word(&stream);
        }
        for (uint32_t k = 0; k < length; k++)
            codes[k] = (uint8_t)(starts[k] + (uint8_t)number) & last;
        block_pack(b, packing, codes, bytes + i * block_bytes(b, packing));
        store_bits(scales, element_bytes(b->scale), i, scale);
    }
}

// One block in eight has a scale from the ends of the range, and one has a single code throughout.
static uint32_t mixed_block(const struct block_format *b, const struct array_case *t, uint64_t number,
                            uint8_t *codes) {
    uint32_t most = (uint32_t)largest_code(b->scale);
    const uint32_t ends[] = {0, 1, most, most + 1, (uint32_t)code_for_nan(b->scale)};
    uint64_t stream = stream_of_block(t, number);
    uint32_t kind = next_word(&stream) % 8;
    for (uint32_t k = 0; k < b->length; k++)
        codes[k] = k && kind == 1 ? codes[0] : (uint8_t)(next_word(&stream) & all_bits(b->element));
    return kind ? nth_scale(b, t, next_word(&stream)) : ends[next_word(&stream) % G_N_ELEMENTS(ends)];
}

static uint32_t given_block(const struct block_format *b, const struct array_case *t, uint8_t *codes) {
    uint32_t values[LONGEST_BLOCK + 1];
    given_values(t, values);
    for (uint32_t k = 0; k < b->length; k++)
        codes[k] = (uint8_t)values[k + 1];
    return values[0];
}

static void make_arrays(const struct array_domain *d, const struct array_case *t, void *const operands[],
                        void *const results[]) {
    (void)results;
    const struct block_format *b = domain_block(d);
    enum packing packing = domain_block_terms(d)->packing;
    if (t->pattern == PATTERN_codes) {
        make_codes(b, t, packing, operands[0], operands[1]);
        return;
    }
    for (uint64_t i = 0; i < t->n / b->length; i++) {
        uint8_t codes[LONGEST_BLOCK];
        store_bits(operands[1], element_bytes(b->scale), i,
                   t->pattern == PATTERN_given ? given_block(b, t, codes)
                                               : mixed_block(b, t, t->offset + i, codes));
        block_pack(b, packing, codes, (uint8_t *)operands[0] + i * block_bytes(b, packing));
    }
}

static void list(struct array_cases *cases) {
    struct block_planner p = block_planner_for(cases);
    uint64_t blocks = (uint64_t)scale_count(p.block) << p.block->element.width;
    add_block_counts(&p, (struct array_case){PATTERN_codes});
    guint before = cases->listed->len;
    for (uint32_t i = 0; i < p.tensor_scale_count; i++)
        add_blocks(
            &p, DEPTH_STANDARD,
            (struct array_case){PATTERN_codes, .key = cases->domain.seed, .tensor_scale = p.tensor_scales[i]},
            blocks);
    uint64_t elements = 0;
    for (guint i = before; i < cases->listed->len; i++)
        elements += g_array_index(cases->listed, struct array_case, i).n;
    if (p.block->scale.width < 32 && elements == blocks * p.block->length * p.tensor_scale_count)
        cases->factoring = FACTORING_CODES;
}

static bool has_pattern(const struct array_domain *d, enum pattern pattern) {
    (void)d;
    return !pattern || pattern == PATTERN_codes || pattern == PATTERN_mixed || pattern == PATTERN_given;
}

static uint64_t hostile_code(const struct array_domain *d) {
    (void)d;
    return 0x77;
}

const struct case_maker dequantize_cases = {.list = list,
                                            .has_pattern = has_pattern,
                                            .hostile_part = hostile_code,
                                            .form = block_form,
                                            .make_arrays = make_arrays,
                                            .problem = block_case_problem};
