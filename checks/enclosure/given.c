#include "checks/enclosure/given.h"
#include "checks/enclosure/bounds.h"
#include "checks/enclosure/evidence.h"
#include "checks/oracle.h"
#include <math.h>

// Marks a lane with a subnormal operand, until its evidence is known.
enum { GIVEN_SUBNORMAL_OPERAND = 1 << 19 };

static void enclose_lanes(struct enclosure_judge *j, const struct block *operands, bool counted,
                          struct true_values *values) {
    values->uniform = false;
    j->task.encloser->enclose(j->task.encloser, j->scratch, operands, counted, values);
    spread_uniform(values);
}

static union lanes *operand_lanes(const struct block *block, uint32_t i) {
    return (union lanes *)(i == 0 ? &block->a : i == 1 ? &block->b : &block->c);
}

static uint32_t arity_of(const struct enclosure_judge *j) {
    return j->task.space->domain.arity;
}

PORTABLE uint32_t kind_of_operand(struct encoding e, uint64_t bits) {
    if (e.kind != KIND_FLOAT)
        return bits ? 0 : GIVEN_SPECIAL_OPERAND;
    uint64_t size = (bits & ~sign_bit(e)) >> e.padding << e.padding;
    if ((!size && e.specials != SPECIALS_SCALE) || size > largest_code(e))
        return GIVEN_SPECIAL_OPERAND;
    return size < min_normal_code(e) && size ? GIVEN_SUBNORMAL_OPERAND : 0;
}

// A counted block has zeros and subnormals only at its start, and the other special codes only at one end.
static uint32_t kinds_in_block(const struct enclosure_judge *j, const struct block *block, bool counted,
                               uint32_t operand) {
    static const int lanes[] = {0, 1, BLOCK - 1};
    struct encoding e = operand_encoding(&j->check, operand);
    uint32_t kinds = counted ? 0 : GIVEN_SPECIAL_OPERAND | GIVEN_SUBNORMAL_OPERAND;
    for (size_t i = 0; i < G_N_ELEMENTS(lanes); i++)
        kinds |= kind_of_operand(e, load_bits(operand_lanes(block, operand), storage_bytes(e), lanes[i]));
    return kinds;
}

// Returns whether the copy is a counted block.
static bool copy_flushed(const struct enclosure_judge *j, const struct block *from, bool counted,
                         struct block *to) {
    bool still_counted = counted;
    for (uint32_t k = 0; k < arity_of(j); k++) {
        struct encoding e = operand_encoding(&j->check, k);
        uint32_t bytes = storage_bytes(e);
        union lanes *lanes = memcpy(operand_lanes(to, k), operand_lanes(from, k), (size_t)BLOCK * bytes);
        if (!(kinds_in_block(j, from, counted, k) & GIVEN_SUBNORMAL_OPERAND))
            continue;
        still_counted = still_counted && k + 1 < arity_of(j);
        for (uint32_t i = 0; i < BLOCK; i++)
            if (kind_of_operand(e, load_bits(lanes, bytes, i)) == GIVEN_SUBNORMAL_OPERAND)
                store_bits(lanes, bytes, i, flush_subnormal(e, load_bits(lanes, bytes, i)));
    }
    return still_counted;
}

static uint32_t kinds_of_operands(const struct enclosure_judge *j) {
    uint32_t kinds = 0;
    for (uint32_t k = 0; k < arity_of(j); k++)
        kinds |= kinds_in_block(j, j->operands, j->operands_counted, k);
    return kinds;
}

void read_operands(struct enclosure_judge *j) {
    j->operands = j->block;
    j->operands_counted = j->counted;
    if (j->check.contract.must_flush_inputs && kinds_of_operands(j) & GIVEN_SUBNORMAL_OPERAND) {
        j->operands_counted = copy_flushed(j, j->block, j->counted, &j->flushed);
        j->operands = &j->flushed;
    }
}

static bool is_the_other_zero(const struct enclosure_judge *j, uint32_t i) {
    const struct batch *b = &j->batch;
    return b->truth->low[i] == 0 && b->truth->high[i] == 0 &&
           b->got[i] >> j->rules.padding == (signbit(b->truth->low[i]) ? 0 : j->rules.sign);
}

// min and max of two zeros may give either, and so a formula that has them may give the other zero.
static bool may_reverse_zeros(const struct enclosure_judge *j) {
    return j->task.encloser->enclose_reversed && !j->check.contract.strict_order;
}

static void add_reversed_zeros(struct enclosure_judge *j) {
    struct batch *b = &j->batch;
    struct true_values *other = &j->other_values;
    uint32_t i = 0;
    while (i < b->count && !is_the_other_zero(j, i))
        i++;
    if (i == b->count)
        return;
    other->uniform = false;
    j->task.encloser->enclose_reversed(j->task.encloser, j->scratch, j->operands, j->operands_counted, other);
    for (; i < b->count; i++) {
        if (!is_the_other_zero(j, i) || b->given[i] & CAUSE_BIT(INPUT_FLUSHED))
            continue;
        uint32_t lane = other->uniform ? 0 : b->lane[i];
        double low = other->ends.low[lane], high = other->ends.high[lane];
        b->given[i] |= low < 0 && high > 0                                                  ? GIVEN_UNSURE
                       : low == 0 && high == 0 && signbit(low) != signbit(b->truth->low[i]) ? SEEN_EXCUSE
                                                                                            : 0;
    }
}

bool given_evidence_varies(const struct enclosure_judge *j) {
    return kinds_of_operands(j) || (may_reverse_zeros(j) && is_the_other_zero(j, 0)) ||
           contract_has_formulas(&j->check.contract) || (j->check.contract.reaches_limits && arity_of(j) > 1);
}

static uint32_t mark_operands(struct enclosure_judge *j) {
    struct batch *b = &j->batch;
    uint32_t wanted =
                 GIVEN_SUBNORMAL_OPERAND | (j->bounds || j->check.op->may_signal ? GIVEN_SPECIAL_OPERAND : 0),
             found = 0;
    for (uint32_t k = 0; k < arity_of(j); k++) {
        struct encoding e = operand_encoding(&j->check, k);
        const union lanes *lanes = operand_lanes(j->operands, k);
        if (kinds_in_block(j, j->operands, j->operands_counted, k) & wanted)
            for (uint32_t i = 0; i < b->count; i++)
                found |= b->given[i] |= kind_of_operand(e, load_bits(lanes, storage_bytes(e), b->lane[i]));
    }
    return found;
}

static void answer_other_operands(struct enclosure_judge *j, bool counted) {
    enclose_lanes(j, &j->other_operands, counted, &j->other_values);
    j->task.steps->answer(&j->rules, &j->other_values.ends, BLOCK, &j->answers);
}

static void add_flushed_inputs(struct enclosure_judge *j) {
    struct batch *b = &j->batch;
    struct enclosure_rules r = j->rules;
    uint32_t least_kept = check_flushes_twice(&j->check) ? 1u << r.fraction_bits : 0;
    answer_other_operands(j, copy_flushed(j, j->operands, j->operands_counted, &j->other_operands));
    for (uint32_t i = 0; i < b->count; i++) {
        if (!(b->given[i] & GIVEN_SUBNORMAL_OPERAND))
            continue;
        uint32_t got = b->got[i] >> r.padding, want = j->answers.want[b->lane[i]], size = want & ~r.sign;
        bool follows = r.integer ? got == want
                                 : same_code_mask(r, got, want) ||
                                       (size && size < least_kept && got == (r.one_zero ? 0 : want & r.sign));
        b->given[i] |= j->answers.unsure[b->lane[i]] ? GIVEN_UNSURE : follows ? CAUSE_BIT(INPUT_FLUSHED) : 0;
    }
}

void round_enclosures_to_f32(struct enclosure_judge *j, const struct enclosures *from, uint32_t count,
                             struct enclosures *to) {
    struct check widening = {.op = operation_find("convert"), .format = format_find("f32")};
    struct enclosure_rules f32 = enclosure_rules_of(&widening);
    j->task.steps->answer(&f32, from, count, &j->answers);
    for (uint32_t i = 0; i < count; i++) {
        double value = f32_of(j->answers.want[i]);
        to->low[i] = j->answers.unsure[i] ? -INFINITY : value;
        to->high[i] = j->answers.unsure[i] ? INFINITY : value;
    }
}

static void add_route(struct enclosure_judge *j) {
    struct batch *b = &j->batch;
    round_enclosures_to_f32(j, b->truth, b->count, &j->other_values.ends);
    j->task.steps->answer(&j->rules, &j->other_values.ends, b->count, &j->answers);
    for (uint32_t i = 0; i < b->count; i++)
        b->given[i] |= j->answers.unsure[i] ? GIVEN_UNSURE
                       : same_code_mask(j->rules, b->got[i] >> j->rules.padding, j->answers.want[i])
                           ? SEEN_EXCUSE
                           : 0;
}

// The limits with one operand replaced by an infinity of one sign.
static void add_limits_along(struct enclosure_judge *j, const uint32_t *want, uint32_t operand,
                             bool negative) {
    struct batch *b = &j->batch;
    struct encoding e = operand_encoding(&j->check, operand);
    bool reachable = e.kind == KIND_FLOAT && has_infinity(e) && has_sign_bit(e);
    if (reachable) {
        j->other_operands = *j->operands;
        for (uint32_t i = 0; i < BLOCK; i++)
            store_bits(operand_lanes(&j->other_operands, operand), storage_bytes(e), i,
                       code_for_infinity(e) | (negative ? sign_bit(e) : 0));
        answer_other_operands(j, j->operands_counted && operand + 1 < arity_of(j));
    }
    // Where the result's format has no infinity, the reference tells an infinite limit from a finite one.
    for (uint32_t i = 0; i < b->count; i++)
        if (!reachable || j->answers.unsure[b->lane[i]])
            b->given[i] |= GIVEN_UNSURE;
        else if (j->answers.want[b->lane[i]] == want[i])
            b->given[i] |= j->rules.ieee ? GIVEN_NO_BOUND : GIVEN_UNSURE;
}

static void add_limits(struct enclosure_judge *j) {
    struct batch *b = &j->batch;
    uint32_t want[BLOCK];
    j->task.steps->answer(&j->rules, b->truth, b->count, &j->answers);
    memcpy(want, j->answers.want, b->count * sizeof *want);
    for (uint32_t k = 0; k < j->limit_count; k++)
        for (uint32_t i = 0, limit = (uint32_t)(j->limits[k] >> j->rules.padding); i < b->count; i++)
            b->given[i] |= want[i] == limit ? GIVEN_NO_BOUND : 0;
    for (uint32_t k = 0; arity_of(j) > 1 && k < 2 * arity_of(j); k++)
        add_limits_along(j, want, k / 2, k % 2);
}

// C lets a signalling NaN give NaN.
static void refer_signals(struct enclosure_judge *j) {
    struct batch *b = &j->batch;
    for (uint32_t i = 0; i < b->count; i++)
        if (b->given[i] & GIVEN_SPECIAL_OPERAND && nan_mask(j->rules, b->got[i] >> j->rules.padding))
            b->given[i] |= GIVEN_UNSURE;
}

void gather_given_evidence(struct enclosure_judge *j) {
    struct batch *b = &j->batch;
    memset(b->given, 0, MIN(b->count + GROUP, BLOCK) * sizeof *b->given);
    if (j->task.fault_model)
        return;
    uint32_t kinds = mark_operands(j);
    if (kinds & GIVEN_SUBNORMAL_OPERAND)
        add_flushed_inputs(j);
    if (j->rules.integer)
        return;
    if (may_reverse_zeros(j))
        add_reversed_zeros(j);
    if (kinds & GIVEN_SPECIAL_OPERAND && j->check.op->may_signal)
        refer_signals(j);
    if (j->check.contract.via_f32 && !j->check.op->sign_only)
        add_route(j);
    if (j->check.contract.reaches_limits)
        add_limits(j);
    if (j->bounds)
        enclose_bounds(j->bounds, &j->rules, j->operands, b);
}
