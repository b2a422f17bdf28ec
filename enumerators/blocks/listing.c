#include "enumerators/blocks/listing.h"
#include <math.h>

enum { PIECE = 1 << 17, SHORTEST_WHOLE_CALL = 4096 };

// With powers of two, no order of operations rounds, so ties have one answer. The next three are a tensor's
// maximum over 6 * 448, as real code makes them.
static void choose_tensor_scales(struct block_planner *p) {
    const struct array_domain *d = p->planner.domain;
    const double usual[TENSOR_SCALES] = {
        1,           0x1p-9,          12 / 2688.0f,
        3 / 2688.0f, 65504 / 2688.0f, 1e-7f,
        1e-25f,      1e25f,           f32_of(0x38000000 + seeded_word(d->seed, 0) % 0x08000000)};
    p->tensor_scale_count = 1;
    p->tensor_scales[0] = (float)domain_block_terms(d)->tensor_scale;
    if (p->block->has_tensor_scale && p->tensor_scales[0] == 0) {
        p->tensor_scale_count = TENSOR_SCALES;
        memcpy(p->tensor_scales, usual, sizeof usual);
    }
}

// A whole walk in very short calls would be millions of cases.
struct block_planner block_planner_for(struct array_cases *cases) {
    uint64_t longest = cases->domain.limits.longest;
    struct block_planner p = {planner_for(cases), domain_block(&cases->domain), cases->depth};
    if (longest && longest < SHORTEST_WHOLE_CALL)
        p.depth = MIN(p.depth, DEPTH_BRIEF);
    choose_tensor_scales(&p);
    return p;
}

// It is placed by what it is, and not by where it stands in the list, so that every depth has the same case.
static void add_call(struct block_planner *p, struct array_case t, uint64_t blocks) {
    t.m = 1;
    t.n = blocks * p->block->length;
    t = case_placed(p->planner.cases, t, seeded_word(t.key + t.largest, t.offset + blocks));
    g_array_append_val(p->planner.cases->listed, t);
}

void add_blocks(struct block_planner *p, enum depth whole, struct array_case t, uint64_t blocks) {
    static const uint64_t sampled[] = {
        [DEPTH_BRIEF] = 1 << 19, [DEPTH_QUICK] = 1 << 21, [DEPTH_SAMPLE] = 1 << 22};
    uint64_t length = p->block->length, piece = within_reach(p->planner.domain, PIECE) / length;
    if (p->depth < whole)
        blocks = MIN(blocks, sampled[MIN(p->depth, DEPTH_SAMPLE)] / length / p->tensor_scale_count);
    for (; t.offset < blocks; t.offset += piece)
        add_call(p, t, MIN(piece, blocks - t.offset));
}

static void add_count(struct block_planner *p, enum depth least, struct array_case t, uint64_t blocks) {
    uint64_t serial = p->planner.serial++, n = blocks * p->block->length;
    t.key = p->planner.domain->seed;
    t.offset = serial << 20;
    t.tensor_scale = p->tensor_scales[serial % p->tensor_scale_count];
    if (p->depth >= least && within_reach(p->planner.domain, n) == n)
        add_call(p, t, blocks);
}

void add_block_counts(struct block_planner *p, struct array_case of_longest) {
    const struct array_case mixed = {PATTERN_mixed};
    enum { EVERY_COUNT = 40, LONE_BLOCKS = 18 };
    for (uint64_t i = 0; i < LONE_BLOCKS + EVERY_COUNT; i++)
        add_count(p, DEPTH_BRIEF, mixed, i < LONE_BLOCKS ? 1 : i - LONE_BLOCKS + 1);
    for (uint64_t power = 64; power <= 1024; power *= 2)
        for (uint64_t blocks = power - 1; blocks <= power + 1; blocks++)
            add_count(p, power <= 256 ? DEPTH_BRIEF : DEPTH_QUICK, mixed, blocks);
    add_count(p, DEPTH_QUICK, mixed, 4099);
    add_count(p, DEPTH_STANDARD, of_longest, (1 << 21) / p->block->length + 3);
    add_count(p, DEPTH_FULL, of_longest, (1 << 23) / p->block->length + 3);
}

void block_form(const struct array_domain *d, const struct array_case *t, struct call_form *form) {
    const struct block_format *b = domain_block(d);
    uint64_t blocks = t->n / b->length;
    bool quantizes = d->maker == &quantize_cases;
    struct dimensions *coded = quantizes ? form->results : form->operands;
    *(quantizes ? form->operands : form->results) = (struct dimensions){1, {t->n}};
    coded[0] = (struct dimensions){1, {blocks * block_bytes(b, domain_block_terms(d)->packing)}};
    coded[1] = (struct dimensions){1, {blocks}};
    form->scalars[0] = case_scaling(d, t).tensor_scale;
}

static const char *problem_of_values(const struct array_domain *d, const struct array_case *t) {
    const struct block_format *b = domain_block(d);
    uint32_t values[LONGEST_BLOCK + 1], count = given_values(t, values);
    bool quantizes = d->maker == &quantize_cases;
    if ((t->pattern == PATTERN_given) != (count > 0))
        return "'values' and pattern=given go together";
    if (count && (t->n != b->length || count > b->length + !quantizes))
        return "pattern=given is one block, so n is the block's length, and there are no more elements than that";
    for (uint32_t i = 0; i < count; i++)
        if (values[i] > all_bits(quantizes ? d->element : i ? b->element : b->scale))
            return "one of its values has more bits than its format";
    return NULL;
}

const char *block_case_problem(const struct array_domain *d, const struct array_case *t) {
    const struct block_format *b = domain_block(d);
    double fixed = (float)domain_block_terms(d)->tensor_scale;
    if (!t->n || t->n % b->length) {
        g_autofree char *text =
            g_strdup_printf("n must be whole blocks, and a block has %u elements", b->length);
        return g_intern_string(text);
    }
    if (t->m != 1 || t->k || t->offset >> 48)
        return "m is 1, there is no k, and offset is under 2^48";
    if (t->tensor_scale != 0 && (!b->has_tensor_scale || !is_tensor_scale(t->tensor_scale)))
        return "tensor_scale goes with nvfp4, and lies between 2^-100 and 2^100";
    if (fixed != 0 && case_scaling(d, t).tensor_scale != fixed)
        return "its tensor_scale is not the one that the subject takes";
    return problem_of_values(d, t);
}
