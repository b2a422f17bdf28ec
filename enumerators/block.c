#include "enumerators/block.h"
#include "enumerators/draws.h"

// A block never spans two values of the leading operands, so this is a broadcast and a count.
static void fill_all(struct domain d, uint64_t first, struct block *restrict block) {
    struct operands x = operands_of_kind(d, INPUTS_ALL, first);
    if (d.operand.width == 32) {
        for (uint32_t i = 0; i < BLOCK; i++)
            block->a.u32[i] = (uint32_t)x.a + i;
        return;
    }
    uint16_t *last = d.arity == 1   ? block->a.u16
                     : d.arity == 2 ? block->b.u16
                                    : block->c.u16,
             value = (uint16_t)first;
    if (d.arity > 1)
        for (int i = 0; i < BLOCK; i++)
            block->a.u16[i] = (uint16_t)x.a;
    if (d.arity > 2)
        for (int i = 0; i < BLOCK; i++)
            block->b.u16[i] = (uint16_t)x.b;
    for (int i = 0; i < BLOCK; i++)
        last[i] = value++;
}

static void fill_all_packed(struct domain d, uint64_t first, struct block *restrict block) {
    struct operands start = operands_of_kind(d, INPUTS_ALL, first / 2);
    if (d.operand.width == 32) {
        for (uint32_t i = 0; i < BLOCK / 2; i++) {
            struct operands low = operands_of((uint32_t)start.a + i, 0, 0);
            block->a.u64[i] = low.a | high_lane_of(1, 32, low).a << 32;
        }
        return;
    }
    uint32_t step_a = d.arity == 1, step_b = d.arity == 2;
    for (uint32_t i = 0; i < BLOCK / 2; i++) {
        struct operands low = operands_of((uint32_t)start.a + i * step_a, (uint32_t)start.b + i * step_b, 0);
        struct operands high = high_lane_of(2, 16, low);
        block->a.u32[i] = (uint32_t)(low.a | high.a << 16);
        block->b.u32[i] = (uint32_t)(low.b | high.b << 16);
    }
    for (uint32_t i = 0; i < BLOCK / 2 && d.arity == 3; i++) {
        struct operands low = operands_of(0, 0, (uint32_t)start.c + i);
        block->c.u32[i] = (uint32_t)(low.c | high_lane_of(3, 16, low).c << 16);
    }
}

PORTABLE void fill_narrow(struct domain d, enum input_kind kind, uint32_t arity, uint64_t first,
                          struct block *restrict block) {
    d.arity = arity;
    for (uint32_t i = 0; i < BLOCK; i++) {
        struct operands x = operands_of_kind(d, kind, first + i);
        block->a.u16[i] = (uint16_t)x.a;
        block->b.u16[i] = (uint16_t)x.b;
        block->c.u16[i] = (uint16_t)x.c;
    }
}

// One operand is the same throughout a block, and the other counts.
static void fill_special_row(struct domain d, uint64_t first, struct block *restrict block) {
    struct operands x = special_rows(d, first), next = special_rows(d, first + 1);
    uint16_t a = (uint16_t)x.a, b = (uint16_t)x.b, step_a = (uint16_t)(next.a - x.a),
             step_b = (uint16_t)(next.b - x.b);
    for (int i = 0; i < BLOCK; i++, a += step_a, b += step_b) {
        block->a.u16[i] = a;
        block->b.u16[i] = b;
    }
}

static void store_input(const struct domain *d, struct operands x, uint32_t i, struct block *restrict block) {
    store_bits(&block->a, storage_bytes(d->operands[0]), i, x.a);
    store_bits(&block->b, storage_bytes(d->operands[1]), i, x.b);
    store_bits(&block->c, storage_bytes(d->operands[2]), i, x.c);
}

// It leaves a limited domain to confine_block.
static void fill_any(struct domain d, enum input_kind kind, uint64_t first, struct block *restrict block) {
    d.limited = 0;
    for (uint32_t i = 0; i < BLOCK; i++)
        store_input(&d, input_operands(d, kind, first + i), i, block);
}

static void fill_drawn(const struct domain *d, enum input_kind kind, uint64_t first,
                       struct block *restrict block) {
    for (uint32_t i = 0; i < BLOCK; i++)
        store_input(d, drawn_operands(d, kind, first + i), i, block);
}

// Every `stride`-th element from `at` gets a value that grows by `step`.
PORTABLE void count_into(union lanes *restrict lanes, uint32_t bytes, int at, int stride, int count,
                         uint64_t value, uint64_t step) {
    uint16_t *narrow = lanes->u16 + at;
    uint32_t *middle = lanes->u32 + at;
    uint64_t *wide = lanes->u64 + at;
    if (bytes == 2)
        for (int i = 0; i < count; i++, narrow += stride)
            *narrow = (uint16_t)((uint32_t)value + (uint32_t)i * (uint32_t)step);
    else if (bytes == 4)
        for (int i = 0; i < count; i++, middle += stride)
            *middle = (uint32_t)value + (uint32_t)i * (uint32_t)step;
    else
        for (int i = 0; i < count; i++, wide += stride)
            *wide = value + (uint64_t)i * step;
}

PORTABLE void fill_lane_within(const struct domain *d, uint64_t first, int lane, int lanes,
                               struct block *restrict block) {
    union lanes *const operands[] = {&block->a, &block->b, &block->c};
    for (int done = 0, count = 0; done < BLOCK / lanes; done += count) {
        struct input_run run = run_within(*d, first + (uint64_t)done);
        const uint64_t values[] = {run.first.a, run.first.b, run.first.c};
        count = smaller((int32_t)(run.count < BLOCK ? run.count : BLOCK), BLOCK / lanes - done);
        for (uint32_t k = 0; k < 3 && k < d->arity; k++) {
            struct encoding e = d->operands[k];
            // A constant step lets the compiler use vectors.
            if (k + 1 < d->arity)
                count_into(operands[k], storage_bytes(e), lane + done * lanes, lanes, count, values[k], 0);
            else if (!e.padding)
                count_into(operands[k], storage_bytes(e), lane + done * lanes, lanes, count, values[k], 1);
            else
                count_into(operands[k], storage_bytes(e), lane + done * lanes, lanes, count, values[k],
                           (uint64_t)1 << e.padding);
        }
    }
}

static void fill_within(const struct domain *d, uint64_t first, struct block *restrict block) {
    if (!d->packed) {
        fill_lane_within(d, first, 0, 1, block);
        return;
    }
    fill_lane_within(d, first / 2, 0, 2, block);
    fill_lane_within(d, first / 2 + high_lane_lead(*d), 1, 2, block);
}

static void confine_operand(struct encoding e, struct codes codes, enum input_kind kind,
                            union lanes *restrict lanes) {
    if (e.width != 16 || e.padding || kind_is_special(kind)) {
        for (uint32_t i = 0; i < BLOCK; i++)
            store_bits(lanes, storage_bytes(e), i,
                       confined_operand(e, codes, kind, load_bits(lanes, storage_bytes(e), i)));
        return;
    }
    // The casts change nothing, and show the compiler that vectors will do.
    struct codes narrow = {{(uint16_t)codes.clear.first, (uint16_t)codes.clear.count},
                           {(uint16_t)codes.set.first, (uint16_t)codes.set.count}};
    for (uint32_t i = 0; i < BLOCK; i++)
        lanes->u16[i] = (uint16_t)code_within(narrow, 0x8000, lanes->u16[i]);
}

static void confine_block(const struct domain *d, enum input_kind kind, struct block *restrict block) {
    union lanes *const operands[] = {&block->a, &block->b, &block->c};
    for (uint32_t k = 0; k < 3; k++)
        if (d->limited >> k & 1)
            confine_operand(d->operands[k], d->codes[k], kind, operands[k]);
}

// Naming the large kinds as constants lets the compiler vectorise each.
static void fill_scalar(struct domain d, enum input_kind kind, uint64_t first, struct block *restrict block) {
    d.packed = false;
    switch (kind) {
    case INPUTS_ALL: fill_all(d, first, block); break;
    case INPUTS_SPECIAL_ROWS: fill_special_row(d, first, block); break;
    case INPUTS_CLOSE_PAIRS: fill_narrow(d, INPUTS_CLOSE_PAIRS, 2, first, block); break;
    case INPUTS_HALF_ULP: fill_narrow(d, INPUTS_HALF_ULP, 3, first, block); break;
    case INPUTS_PRODUCT_TIES: fill_narrow(d, INPUTS_PRODUCT_TIES, 3, first, block); break;
    case INPUTS_CANCELLATION: fill_narrow(d, INPUTS_CANCELLATION, 3, first, block); break;
    case INPUTS_MODERATE: fill_narrow(d, INPUTS_MODERATE, d.arity == 2 ? 2 : 3, first, block); break;
    default:
        if (kind == INPUTS_RANDOM && d.arity > 1)
            fill_narrow(d, INPUTS_RANDOM, d.arity == 2 ? 2 : 3, first, block);
        else
            fill_any(d, kind, first, block);
    }
}

// Takes both lanes from blocks of the scalar kind, the high one read backwards as input_operands has it.
static void fill_interleaved(struct domain d, enum input_kind kind, uint64_t first,
                             struct block *restrict block) {
    struct block low, high;
    uint64_t call = first / 2, start = call / BLOCK * BLOCK;
    int from = (int)(call - start);
    fill_scalar(d, kind, start, &low);
    fill_scalar(d, kind, start ^ (LANE_RUN - BLOCK), &high);
    for (int i = 0; i < BLOCK / 2; i++) {
        block->a.u32[i] = low.a.u16[from + i] | (uint32_t)high.a.u16[BLOCK - 1 - from - i] << 16;
        block->b.u32[i] = low.b.u16[from + i] | (uint32_t)high.b.u16[BLOCK - 1 - from - i] << 16;
        block->c.u32[i] = low.c.u16[from + i] | (uint32_t)high.c.u16[BLOCK - 1 - from - i] << 16;
    }
}

static void fill_repeated(const struct space *space, uint64_t start, struct block *restrict block) {
    const struct domain *d = &space->domain;
    union lanes *const operands[] = {&block->a, &block->b, &block->c};
    uint64_t whole = UINT64_C(1) << (space->words.repeat_bits + d->packed),
             length = whole < BLOCK ? whole : BLOCK;
    for (size_t first = 0; first < BLOCK; first += length)
        for (size_t place = first; place <= first + d->packed; place++) {
            struct operands x =
                space_repeated_input(space, repeated_number(space->words, d->packed, start + place));
            for (uint32_t k = 0; k < 3 && k < d->arity - !!space->words.random_bits; k++)
                if (d->packed)
                    count_into(operands[k], storage_bytes(d->operands[k]), place, 2, length / 2,
                               (uint64_t[]){x.a, x.b, x.c}[k], 0);
                else
                    count_into(operands[k], storage_bytes(d->operands[k]), place, 1, length,
                               (uint64_t[]){x.a, x.b, x.c}[k], 0);
        }
}

PORTABLE void fill_words(const struct space *space, uint64_t start, bool repeated, uint32_t bytes,
                         union lanes *restrict words) {
    struct random_words w = space->words;
    uint32_t packed = space->domain.packed, salt = word_salt(space->domain.seed, start),
             call = (uint32_t)(start >> packed);
    if (repeated && !packed && !w.noise)
        for (uint32_t i = 0; i < BLOCK; i++)
            store_bits(words, bytes, i, repeated_word(w, 0, call + i, 0, 0));
    else if (repeated)
        for (uint32_t i = 0; i < BLOCK; i++)
            store_bits(
                words, bytes, i,
                repeated_word(w, packed, call + (i >> packed), i, word_hash(salt, (uint32_t)start + i)));
    else
        for (uint32_t i = 0; i < BLOCK; i++)
            store_bits(words, bytes, i, single_word(w, word_hash(salt, (uint32_t)start + i)));
}

static void fill_with_words(const struct space *space, uint64_t start, struct block *block) {
    bool repeated = start < space_repeated_results(space) || space->words.every_input;
    uint32_t last = space->domain.arity - 1;
    if (repeated) {
        fill_repeated(space, start, block);
    } else {
        struct space values = space_without_words(space);
        BLOCK_FILL(&values, start - space_repeated_results(space), block);
    }
    if (space->words.random_bits && storage_bytes(space->domain.operands[last]) == 2)
        fill_words(space, start, repeated, 2, last == 1 ? &block->b : &block->c);
    else if (space->words.random_bits)
        fill_words(space, start, repeated, 4, last == 1 ? &block->b : &block->c);
}

void BLOCK_FILL(const struct space *space, uint64_t start, struct block *block) {
    if (space->words.repeat_bits) {
        fill_with_words(space, start, block);
        return;
    }
    const struct segment *segment = space_segment(space, start);
    struct domain d = space->domain;
    uint64_t first = start - segment->start;
    bool usual = (d.operand.width == 16 || d.operand.width >= 32) && !d.operand.padding;
    if (segment->kind == INPUTS_WITHIN)
        fill_within(&d, first, block);
    else if (kind_is_drawn(segment->kind))
        fill_drawn(&d, segment->kind, first, block);
    else if (usual && !d.packed)
        fill_scalar(d, segment->kind, first, block);
    else if (usual && segment->kind == INPUTS_ALL)
        fill_all_packed(d, first, block);
    else if (segment->kind == INPUTS_SPECIAL_ROWS || segment->kind == INPUTS_CLOSE_PAIRS)
        fill_interleaved(d, segment->kind, first, block);
    else
        fill_any(d, segment->kind, first, block);
    if (d.limited && segment->kind != INPUTS_WITHIN && segment->kind != INPUTS_LISTED)
        confine_block(&d, segment->kind, block);
}
