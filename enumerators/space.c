#include "enumerators/space.h"

static void append(struct space *space, enum input_kind kind, uint64_t count) {
    count = (count + TILE - 1) / TILE * TILE << space->domain.packed;
    space->segments[space->segment_count++] = (struct segment){kind, space->count, count};
    space->count += count;
}

static void sample_conversions(struct space *space, enum depth depth) {
    struct domain d = space->domain;
    uint32_t heads = d.operand.kind == KIND_FLOAT ? d.operand.width - d.operand.fraction_bits : 6;
    uint64_t rounds = depth == DEPTH_BRIEF ? 3 : depth == DEPTH_QUICK ? 15 : 3 + 2 * bits_below_midpoint(d);
    append(space, INPUTS_BIT_RUNS, UINT64_C(256) << heads);
    append(space, INPUTS_BOUNDARIES, rounds << boundary_bits(d));
}

static struct space finished(struct space space) {
    struct domain d = space.domain;
    if (d.operand.width < 16) {
        space.count = UINT64_C(1) << (d.arity * d.operand.width + d.packed);
        return space;
    }
    if (d.packed && d.operand.kind == KIND_FLOAT)
        append(&space, INPUTS_LANE_SPECIALS, d.arity == 1 ? 1 << 2 * SPECIAL_BITS : 1 << 16);
    return space;
}

struct space space_plan(struct domain domain, enum depth depth) {
    static const int sample_bits[] = {[DEPTH_BRIEF] = 16,
                                      [DEPTH_QUICK] = 20,
                                      [DEPTH_SAMPLE] = 22,
                                      [DEPTH_STANDARD] = 26,
                                      [DEPTH_FULL] = 26};
    struct space space = {.domain = domain};
    uint32_t input_bits = input_bits_of(domain);
    if (input_bits <= (depth == DEPTH_FULL ? 48 : depth == DEPTH_STANDARD ? 32 : 24)) {
        append(&space, INPUTS_ALL, UINT64_C(1) << input_bits);
        return finished(space);
    }
    uint64_t sample = UINT64_C(1) << sample_bits[depth];
    if (domain.arity == 1)
        sample_conversions(&space, depth);
    else
        append(&space, INPUTS_SPECIALS, UINT64_C(1) << SPECIAL_BITS * domain.arity);
    if (domain.arity == 2) {
        if (depth != DEPTH_BRIEF)
            append(&space, INPUTS_SPECIAL_ROWS, UINT64_C(2) << (SPECIAL_BITS + domain.operand.width));
        append(&space, INPUTS_CLOSE_PAIRS, sample);
    }
    if (domain.arity == 3) {
        append(&space, INPUTS_HALF_ULP, sample);
        append(&space, INPUTS_PRODUCT_TIES, sample);
        append(&space, INPUTS_CANCELLATION, sample);
    }
    append(&space, INPUTS_RANDOM, sample);
    return finished(space);
}

struct space space_plan_unscreened(struct domain domain, enum depth depth) {
    struct space space = {.domain = domain};
    if (domain.arity == 1 && domain.operand.width == 16 && domain.operand.kind == KIND_FLOAT &&
        depth == DEPTH_BRIEF) {
        append(&space, INPUTS_SPREAD, 1 << 13);
        return finished(space);
    }
    if (domain.arity == 1 || domain.operand.width < 16)
        return space_plan(domain,
                          (enum depth)smaller(depth, domain.result.width > 16 ? DEPTH_QUICK : DEPTH_SAMPLE));
    uint64_t sample = UINT64_C(1) << (depth == DEPTH_BRIEF   ? 13
                                      : depth == DEPTH_QUICK ? 15
                                      : depth == DEPTH_FULL  ? 22
                                                             : 18);
    if (domain.arity == 2) {
        append(&space, INPUTS_SPECIALS, UINT64_C(1) << 2 * SPECIAL_BITS);
        append(&space, INPUTS_CLOSE_PAIRS, sample);
    }
    append(&space, INPUTS_MODERATE, sample);
    append(&space, INPUTS_RANDOM, sample);
    return finished(space);
}

struct space space_of_list(struct domain domain, const struct operands *inputs, uint64_t count) {
    struct space space = {.domain = domain};
    space.domain.listed = inputs;
    space.domain.listed_count = (uint32_t)count;
    append(&space, INPUTS_LISTED, count);
    space.count = count << domain.packed;
    return space;
}

struct space space_of_random(struct domain domain, uint64_t count) {
    struct space space = {.domain = domain};
    append(&space, INPUTS_RANDOM, count);
    return space;
}

bool space_is_exhaustive(const struct space *space) {
    return space->segments[0].kind == INPUTS_ALL && !space->domain.packed;
}

const struct segment *space_segment(const struct space *space, uint64_t index) {
    const struct segment *segment = space->segments;
    while (index >= segment->start + segment->count)
        segment++;
    return segment;
}

struct operands space_operands(const struct space *space, uint64_t index) {
    const struct segment *segment = space_segment(space, index);
    return input_operands(space->domain, segment->kind, index - segment->start);
}
