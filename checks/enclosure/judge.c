#include "checks/enclosure/judge.h"
#include "checks/accuracy/bounds.h"
#include "checks/enclosure/bounds.h"
#include "checks/enclosure/count.h"
#include "checks/enclosure/given.h"
#include "checks/fault_model.h"

// For fewer unsettled lanes, the reference is quicker than a second try at the block.
enum { WORTH_REFINING = 3 };

struct enclosure_judge *enclosure_judge_new(struct enclosure_task task) {
    struct enclosure_judge *j = g_aligned_alloc0(1, sizeof *j, _Alignof(struct enclosure_judge));
    j->task = task;
    j->check = task.fault_model ? fault_model_check(task.check, task.fault_model) : *task.check;
    j->rules = enclosure_rules_of(&j->check);
    j->scratch = task.encloser->scratch_new(task.encloser);
    j->bounds = task.fault_model ? NULL : bound_enclosures_new(&j->check);
    if (j->check.contract.reaches_limits && operation_arity(j->check.op) == 1)
        j->limit_count = bounds_limits(&j->check, operands_of(0, 0, 0), j->limits);
    return j;
}

bool enclosure_judge_knows(uint32_t fault_model) {
    return !(fault_model & (1 << TRAIT_THROUGH_F64 | 1 << TRAIT_UNFUSED));
}

void enclosure_judge_finish(struct enclosure_judge *j) {
    measure_champions(j);
    j->task.encloser->scratch_free(j->scratch);
    g_clear_pointer(&j->bounds, bound_enclosures_free);
    g_aligned_free(j);
}

static bool has_trait(const struct enclosure_judge *j, enum trait trait) {
    return j->task.fault_model >> trait & 1;
}

// Returns whether any verdict is unsettled.
static bool classify_batch(struct enclosure_judge *j) {
    if (!j->batch.count)
        return false;
    gather_given_evidence(j);
    return j->task.steps->classify(&j->rules, &j->batch);
}

static bool classify_block(struct enclosure_judge *j) {
    const struct enclosures *truth = &j->values.ends;
    if (has_trait(j, TRAIT_THROUGH_F32)) {
        round_enclosures_to_f32(j, truth, BLOCK, &j->other_values.ends);
        truth = &j->other_values.ends;
    }
    j->task.steps->gather(&j->rules, truth, &j->block->result, &j->batch);
    return classify_batch(j);
}

static void fill_lanes(uint32_t *lanes) {
    uint32_t value = lanes[0];
    for (int i = 0; i < BLOCK; i++)
        lanes[i] = value;
}

// Where all true values are alike and all results are, one lane is judged for the block. Returns whether that
// settled it.
static bool classify_one_for_all(struct enclosure_judge *j) {
    struct batch *b = &j->batch;
    if (!j->values.uniform || has_trait(j, TRAIT_THROUGH_F32) ||
        !j->task.steps->results_are_alike(&j->rules, &j->block->result))
        return false;
    struct lone_result now = {f64_bits(j->values.ends.low[0]), f64_bits(j->values.ends.high[0]),
                              load_bits(&j->block->result, j->rules.bytes, 0), true};
    b->count = 0;
    if (!memcmp(&now, &j->last_exact, sizeof now))
        return true;
    b->count = 1;
    b->lane[0] = 0;
    b->got[0] = (uint32_t)now.got;
    b->gathered.low[0] = j->values.ends.low[0];
    b->gathered.high[0] = j->values.ends.high[0];
    b->truth = &b->gathered;
    if (classify_batch(j) || (b->verdict[0] && given_evidence_varies(j)))
        return false;
    b->count = b->verdict[0] ? BLOCK : 0;
    if (!b->count) {
        j->last_exact = now;
        return true;
    }
    uint32_t *const alike[] = {b->got, b->verdict, b->error.low, b->error.high, b->share.low, b->share.high};
    for (size_t i = 0; i < G_N_ELEMENTS(alike); i++)
        fill_lanes(alike[i]);
    for (uint32_t i = 0; i < BLOCK; i++)
        b->lane[i] = i;
    return true;
}

static bool refine(struct enclosure_judge *j) {
    const struct encloser *encloser = j->task.encloser;
    uint16_t lanes[BLOCK];
    uint32_t count = 0;
    for (uint32_t i = 0; encloser->refine && i < j->batch.count; i++)
        if (j->batch.verdict[i] == VERDICT_UNSETTLED)
            lanes[count++] = (uint16_t)j->batch.lane[i];
    if (count >= WORTH_REFINING)
        encloser->refine(encloser, j->scratch, j->operands, lanes, count, &j->values);
    return count >= WORTH_REFINING;
}

static void settle_lane(struct enclosure_judge *j, uint32_t i) {
    struct batch *b = &j->batch;
    if (j->task.fault_model) {
        uint64_t index = (j->start + b->lane[i]) ^ has_trait(j, TRAIT_SWAPS_LANES);
        bool matches =
            fault_model_matches(j->task.check, j->task.fault_model, j->task.space, index, b->got[i]);
        b->verdict[i] = matches ? 0 : CAUSE_BIT(GROSS);
        return;
    }
    struct judgement found = ask_reference(j, i);
    b->verdict[i] = found.verdict & ~(uint32_t)VERDICT_UNDECIDED;
    j->task.tally->undecided += !!(found.verdict & VERDICT_UNDECIDED);
    b->error.low[i] = b->error.high[i] = rank_of_error(found.error);
    b->share.low[i] = b->share.high[i] = rank_of_error(found.bound_used);
}

static void find_verdicts(struct enclosure_judge *j) {
    read_operands(j);
    j->values.uniform = false;
    j->task.encloser->enclose(j->task.encloser, j->scratch, j->operands, j->operands_counted, &j->values);
    if (classify_one_for_all(j))
        return;
    spread_uniform(&j->values);
    if (!classify_block(j) || (refine(j) && !classify_block(j)))
        return;
    for (uint32_t i = 0; i < j->batch.count; i++)
        if (j->batch.verdict[i] == VERDICT_UNSETTLED)
            settle_lane(j, i);
}

// A conversion that the contract leaves unspecified matches every model.
static void count_matches(struct enclosure_judge *j) {
    uint32_t misses = 0, free = j->rules.frees_overflow ? VERDICT_WITHIN : 0;
    for (uint32_t i = 0; i < j->batch.count; i++)
        misses += j->batch.verdict[i] && !(j->batch.verdict[i] & free);
    j->task.tally->exact += BLOCK - misses;
}

static void swap_lanes(union lanes *results, uint32_t bytes) {
    for (uint32_t i = 0; i < BLOCK; i += 2) {
        uint64_t low = load_bits(results, bytes, i);
        store_bits(results, bytes, i, load_bits(results, bytes, i + 1));
        store_bits(results, bytes, i + 1, low);
    }
}

static void take_sample(const struct enclosure_judge *j) {
    struct sample *sample = sample_near(j->task.audit->samples, j->task.audit->stratum_bits, j->start);
    uint64_t lane = sample->index - j->start;
    if (lane >= BLOCK)
        return;
    sample->got = (uint32_t)load_bits(&j->block->result, j->rules.bytes, lane);
    sample->verdict = 0;
    sample->taken = true;
    for (uint32_t i = 0; i < j->batch.count; i++)
        if (j->batch.lane[i] == lane)
            sample->verdict = (uint16_t)j->batch.verdict[i];
}

void enclosure_judge_block(struct enclosure_judge *j, uint64_t start, struct block *block) {
    j->start = start;
    j->block = block;
    j->counted = space_counts_up(j->task.space, start);
    if (has_trait(j, TRAIT_SWAPS_LANES))
        swap_lanes(&block->result, j->rules.bytes);
    find_verdicts(j);
    if (j->task.fault_model) {
        count_matches(j);
        return;
    }
    if (j->batch.count)
        count_batch(j);
    else
        j->task.tally->exact += BLOCK;
    if (j->task.audit)
        take_sample(j);
    if ((start + BLOCK) % TILE == 0)
        end_tile(j);
}
