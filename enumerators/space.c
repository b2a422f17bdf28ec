#include "enumerators/space.h"
#include "enumerators/draws.h"
#include "enumerators/stochastic/repeated_inputs.h"

uint64_t domain_size(const struct domain *d) {
    uint64_t size = 1;
    for (uint32_t i = 0; i < 3 && i < d->arity; i++) {
        struct codes c = d->codes[i];
        if ((c.clear.count | c.set.count) >> 62 || __builtin_mul_overflow(size, codes_count(c), &size) ||
            size >> 62)
            return UINT64_MAX;
    }
    return size;
}

bool domain_is_uniform(const struct domain *d) {
    for (uint32_t i = 1; i < 3 && i < d->arity; i++)
        if (memcmp(&d->operands[i], &d->operand, sizeof d->operand) != 0)
            return false;
    return true;
}

static enum input_kind exhaustive_kind(const struct domain *d) {
    bool plain = d->arity == 1 ? d->operand.width <= 16 || d->operand.width == 32
                               : domain_is_uniform(d) && d->operand.width <= 16;
    return plain && !d->limited ? INPUTS_ALL : INPUTS_WITHIN;
}

struct operands domain_input(const struct domain *d, uint64_t i) {
    return operands_of_kind(*d, exhaustive_kind(d), i);
}

bool domain_holds(const struct domain *d, struct operands x) {
    const uint64_t operands[] = {x.a, x.b, x.c};
    for (uint32_t i = 0; i < 3; i++)
        if (d->limited >> i & 1 && !codes_hold(d->codes[i], operands[i] >> d->operands[i].padding))
            return false;
    return true;
}

static bool span_covers(struct code_span outer, struct code_span inner) {
    return !inner.count ||
           (inner.first >= outer.first && inner.first - outer.first + inner.count <= outer.count);
}

bool domain_covers(const struct domain *outer, const struct domain *inner) {
    for (uint32_t i = 0; i < 3; i++)
        if (!span_covers(outer->codes[i].clear, inner->codes[i].clear) ||
            !span_covers(outer->codes[i].set, inner->codes[i].set))
            return false;
    return true;
}

static bool has_at_most(const struct domain *d, int bits) {
    return domain_size(d) <= UINT64_C(1) << bits;
}

// The kinds of input_kinds.h are for narrowing one operand, and for arithmetic within one 16-bit format.
static bool has_own_kinds(const struct domain *d) {
    struct encoding e = d->operand;
    if (d->arity == 1)
        return d->result.kind == KIND_FLOAT && d->result.width < 32 && e.width >= 32 && !e.padding;
    return domain_is_uniform(d) && is_bf16_or_f16(e) && !memcmp(&e, &d->result, sizeof e);
}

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
    if (d.packed && d.operand.kind == KIND_FLOAT)
        append(&space, INPUTS_LANE_SPECIALS, d.arity == 1 ? 1 << 2 * SPECIAL_BITS : 1 << 16);
    return space;
}

static struct space every_input(struct domain d) {
    struct space space = {.domain = d};
    append(&space, exhaustive_kind(&d), domain_size(&d));
    if (d.packed && d.operand.width >= 16)
        return finished(space);
    space.count = domain_size(&d) << d.packed;
    return space;
}

static struct space drawn_sample(struct domain d, enum depth depth, int bits) {
    struct space space = {.domain = d};
    if (d.arity < 3 || depth != DEPTH_BRIEF)
        append(&space, INPUTS_DRAWN_SPECIALS, UINT64_C(1) << SPECIAL_BITS * d.arity);
    for (enum input_kind kind = INPUTS_DRAWN_HARD; kind <= INPUTS_DRAWN_ANYWHERE; kind++)
        append(&space, kind, UINT64_C(1) << bits);
    return space;
}

static const int sample_bits[] = {
    [DEPTH_BRIEF] = 16, [DEPTH_QUICK] = 20, [DEPTH_SAMPLE] = 22, [DEPTH_STANDARD] = 26, [DEPTH_FULL] = 26};

struct space space_plan(struct domain domain, enum depth depth) {
    struct space space = {.domain = domain};
    bool triples = domain.arity == 3 && has_own_kinds(&domain);
    if (has_at_most(&domain, depth == DEPTH_FULL && triples ? 48 : depth >= DEPTH_STANDARD ? 32 : 24))
        return every_input(domain);
    if (!has_own_kinds(&domain))
        return drawn_sample(domain, depth, sample_bits[depth] - 3);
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

// Beyond what arithmetic needs, a function's sample has operands near 1, where it neither overflows nor
// vanishes.
struct space space_plan_enclosed(struct domain domain, enum depth depth) {
    if (domain.arity == 1 || has_at_most(&domain, depth >= DEPTH_STANDARD ? 32 : 24))
        return space_plan(domain, depth);
    int bits = sample_bits[depth] + (depth == DEPTH_FULL ? 3 : 0);
    if (!has_own_kinds(&domain))
        return drawn_sample(domain, depth, bits - 3);
    struct space space = {.domain = domain};
    append(&space, INPUTS_SPECIALS, UINT64_C(1) << SPECIAL_BITS * domain.arity);
    if (domain.arity == 2 && depth != DEPTH_BRIEF)
        append(&space, INPUTS_SPECIAL_ROWS, UINT64_C(2) << (SPECIAL_BITS + domain.operand.width));
    if (domain.arity == 2)
        append(&space, INPUTS_CLOSE_PAIRS, UINT64_C(1) << bits);
    else
        append(&space, INPUTS_DRAWN_HARD, UINT64_C(1) << (bits - 3));
    append(&space, INPUTS_MODERATE, UINT64_C(1) << bits);
    append(&space, INPUTS_RANDOM, UINT64_C(1) << bits);
    return finished(space);
}

struct space space_plan_unscreened(struct domain domain, enum depth depth) {
    static const struct {
        int sample, whole;
    } bits[] = {[DEPTH_BRIEF] = {13, 16},
                [DEPTH_QUICK] = {15, 18},
                [DEPTH_SAMPLE] = {18, 20},
                [DEPTH_STANDARD] = {18, 24},
                [DEPTH_FULL] = {22, 26}};
    struct space space = {.domain = domain};
    if (domain.arity == 1 && domain.operand.width == 16 && domain.operand.kind == KIND_FLOAT &&
        !domain.limited && depth == DEPTH_BRIEF) {
        append(&space, INPUTS_SPREAD, 1 << 13);
        return finished(space);
    }
    bool small =
        domain_is_uniform(&domain) && domain.arity * (domain.operand.width - domain.operand.padding) <= 24;
    if (small || has_at_most(&domain, bits[depth].whole))
        return every_input(domain);
    if (!has_own_kinds(&domain))
        return drawn_sample(domain, depth, bits[depth].sample);
    if (domain.arity == 1)
        return space_plan(domain,
                          (enum depth)smaller(depth, domain.result.width > 16 ? DEPTH_QUICK : DEPTH_SAMPLE));
    uint64_t sample = UINT64_C(1) << bits[depth].sample;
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

struct space space_of_words(struct space values, struct domain call, struct random_words words,
                            uint64_t repeated) {
    uint64_t count = (words.every_input ? domain_size(&values.domain) << call.packed : repeated)
                     << words.repeat_bits;
    struct space space = {call, count, 1, {{INPUTS_REPEATED, 0, count}}, words};
    for (int i = 0; i < values.segment_count && !words.every_input; i++) {
        space.segments[space.segment_count] = values.segments[i];
        space.segments[space.segment_count++].start += count;
    }
    space.count += words.every_input ? 0 : values.count;
    return space;
}

static struct domain values_of(const struct space *space) {
    struct domain values = space->domain;
    if (space->words.random_bits) {
        values.operands[--values.arity] = values.operand;
        values.codes[values.arity] = every_code(values.operand);
    }
    return values;
}

struct space space_without_words(const struct space *space) {
    uint64_t repeated = space_repeated_results(space);
    struct space values = {values_of(space), space->count - repeated};
    for (int i = repeated > 0; i < space->segment_count; i++) {
        values.segments[values.segment_count] = space->segments[i];
        values.segments[values.segment_count++].start -= repeated;
    }
    return values;
}

struct space space_repeating(const struct space *space, const struct operands *input) {
    uint64_t count = UINT64_C(1) << (space->words.repeat_bits + space->domain.packed);
    struct space one = {space->domain, count, 1, {{INPUTS_REPEATED, 0, count}}, space->words};
    one.domain.listed = input;
    one.words.every_input = true;
    return one;
}

struct operands space_repeated_input(const struct space *space, uint64_t number) {
    struct domain values = values_of(space);
    if (values.listed)
        return *values.listed;
    if (!space->words.every_input)
        return repeated_input(&values, space->words, number);
    uint64_t lead = number & values.packed ? high_lane_lead(values) : 0;
    return domain_input(&values, ((number >> values.packed) + lead) % domain_size(&values));
}

bool space_is_exhaustive(const struct space *space) {
    enum input_kind kind = space->segments[0].kind;
    return (kind == INPUTS_ALL || kind == INPUTS_WITHIN) && !space->domain.packed;
}

bool space_counts_up(const struct space *space, uint64_t start) {
    const struct domain *d = &space->domain;
    if (!space_is_exhaustive(space) || d->operands[d->arity - 1].padding)
        return false;
    return space->segments[0].kind == INPUTS_ALL ? d->operand.width >= 16
                                                 : start < leading_count(*d) * codes_in_runs(last_codes(*d));
}

const struct segment *space_segment(const struct space *space, uint64_t index) {
    const struct segment *segment = space->segments;
    while (index >= segment->start + segment->count)
        segment++;
    return segment;
}

static struct operands operands_with_word(const struct space *space, uint64_t index) {
    struct random_words w = space->words;
    uint32_t packed = space->domain.packed,
             hash = word_hash(word_salt(space->domain.seed, index), (uint32_t)index);
    uint64_t repeated = space_repeated_results(space);
    // The last tile of a walk of every input is filled up with more of them.
    bool is_repeated = index < repeated || w.every_input;
    struct space values = space_without_words(space);
    struct operands x = is_repeated ? space_repeated_input(space, repeated_number(w, packed, index))
                                    : space_operands(&values, index - repeated);
    if (w.random_bits)
        *(values.domain.arity == 1 ? &x.b : &x.c) =
            is_repeated ? repeated_word(w, packed, (uint32_t)(index >> packed), (uint32_t)index, hash)
                        : single_word(w, hash);
    return x;
}

struct operands space_operands(const struct space *space, uint64_t index) {
    if (space->words.repeat_bits)
        return operands_with_word(space, index);
    const struct segment *segment = space_segment(space, index);
    uint64_t i = index - segment->start;
    return kind_is_drawn(segment->kind)
               ? confined(space->domain, segment->kind, drawn_operands(&space->domain, segment->kind, i))
               : input_operands(space->domain, segment->kind, i);
}
