#include "checks/tally.h"
#include "checks/error_map.h"
#include "checks/judge.h"
#include "checks/screen/one.h"

void tally_witness(struct tally *tally, int bin, struct indexed_result found) {
    struct indexed_result *first = tally->first[bin];
    int place = tally->kept[bin];
    if (place < WITNESSES_PER_BIN)
        tally->kept[bin]++;
    for (; place > 0 && first[place - 1].index > found.index; place--)
        if (place < WITNESSES_PER_BIN)
            first[place] = first[place - 1];
    if (place < WITNESSES_PER_BIN)
        first[place] = found;
}

void tally_worst(struct tally *tally, double error, struct indexed_result found) {
    if (error > tally->worst_error || (error == tally->worst_error && found.index < tally->worst.index)) {
        tally->worst_error = error;
        tally->worst = found;
    }
}

void tally_count(struct tally *tally, uint16_t verdict, struct indexed_result found) {
    if (!verdict) {
        tally->exact++;
        return;
    }
    tally->undecided += !!(verdict & VERDICT_UNDECIDED);
    tally->counts[bin_of(verdict)]++;
    tally_witness(tally, bin_of(verdict), found);
    if (bin_of(verdict) < CAUSE_COUNT)
        failure_sink_add(tally->failures, found.index, found.got, bin_of(verdict));
}

static struct indexed_result moved(struct indexed_result found, uint64_t offset) {
    return (struct indexed_result){found.index + offset, found.got};
}

void tally_merge(struct tally *into, const struct tally *from, uint64_t offset) {
    into->exact += from->exact;
    into->undecided += from->undecided;
    into->referrals += from->referrals;
    into->bound_used = MAX(into->bound_used, from->bound_used);
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        into->counts[bin] += from->counts[bin];
        for (int i = 0; i < from->kept[bin]; i++)
            tally_witness(into, bin, moved(from->first[bin][i], offset));
    }
    tally_worst(into, from->worst_error, moved(from->worst, offset));
}

uint64_t tally_total(const struct tally *tally) {
    uint64_t total = tally->exact;
    for (int bin = 0; bin < BIN_COUNT; bin++)
        total += tally->counts[bin];
    return total;
}

struct judgement tally_judge(struct tally *tally, const struct check *check, const struct space *space,
                             struct indexed_result found) {
    struct judgement j = judge_input(check, space, found.index, found.got);
    tally_count(tally, j.verdict, found);
    tally_worst(tally, j.error, found);
    // A result that another term excuses, such as a flush, makes no use of the bound.
    if (j.bound_used <= 1 || !(j.verdict & VERDICT_WITHIN))
        tally->bound_used = MAX(tally->bound_used, j.bound_used);
    return j;
}

uint16_t tally_settle(struct tally *tally, const struct check *check, struct operands x,
                      struct indexed_result found) {
    uint16_t verdict = judge(check, x, found.got).verdict;
    tally_count(tally, verdict, found);
    return verdict;
}

bool tally_screen(struct tally *tally, struct error_map *error_map, const struct check *check,
                  const struct rules *r, const struct space *space, struct indexed_result found) {
    struct operands x = space_operands(space, found.index);
    struct screening s =
        screen_one(*r, r->flushed_operands ? flush_all(r->operand, x) : x, (uint16_t)found.got);
    uint16_t verdict = s.verdict & VERDICT_UNSETTLED ? judge(check, x, found.got).verdict : s.verdict;
    tally_count(tally, verdict, found);
    if (!verdict)
        return false;
    tally_worst(tally, error_of_key(r->format, s.error_key), found);
    error_map_add(error_map, r->operand, screen_arity(*r),
                  (struct inexact){found.index, found.got, x, verdict, size_of_key(r->format, s.error_key)});
    return true;
}

static struct indexed_result result_in_block(const struct block *block, uint64_t start, int i) {
    return (struct indexed_result){start + (uint64_t)i, block->result.u16[i]};
}

static void find_witnesses(struct tally *tally, int bin, uint64_t start, const struct block *block,
                           const struct block_verdicts *verdicts) {
    for (int i = 0; i < BLOCK && tally->kept[bin] < WITNESSES_PER_BIN; i++)
        if (verdicts->verdict[i] == verdict_of_bin(bin))
            tally_witness(tally, bin, result_in_block(block, start, i));
}

static void list_failures(struct tally *tally, int cause, uint64_t start, const struct block *block,
                          const struct block_verdicts *verdicts) {
    for (int i = 0; i < BLOCK; i++)
        if (verdicts->verdict[i] == verdict_of_bin(cause))
            failure_sink_add(tally->failures, start + (uint64_t)i, block->result.u16[i], cause);
}

static void find_worst(struct tally *tally, struct encoding format, uint64_t start, const struct block *block,
                       const struct block_verdicts *verdicts) {
    // The block's bound covers exact results too, so first a vector pass over the others alone.
    uint32_t worst = 0;
    for (int i = 0; i < BLOCK; i++) {
        uint32_t key = verdicts->error_key[i] & -(uint32_t)(verdicts->verdict[i] != 0);
        worst = key > worst ? key : worst;
    }
    if (error_of_key(format, worst) <= tally->worst_error)
        return;
    int i = 0;
    while (!verdicts->verdict[i] || verdicts->error_key[i] != worst)
        i++;
    tally_worst(tally, error_of_key(format, worst), result_in_block(block, start, i));
}

static void settle_block(const struct check *check, const struct block *block,
                         struct block_verdicts *verdicts) {
    for (int i = 0; i < BLOCK; i++) {
        if (!(verdicts->verdict[i] & VERDICT_UNSETTLED))
            continue;
        struct operands x = block_operands(block, operation_arity(check->op), operand_encoding(check, 0), i);
        verdicts->present |= verdicts->verdict[i] = judge(check, x, block->result.u16[i]).verdict;
        *(verdicts->verdict[i] ? &verdicts->counts[bin_of(verdicts->verdict[i])] : &verdicts->exact) += 1;
    }
}

void tally_block(struct tally *tally, const struct check *check, uint64_t start, const struct block *block,
                 struct block_verdicts *verdicts) {
    struct encoding format = check->format->encoding;
    if (verdicts->present & VERDICT_UNSETTLED)
        settle_block(check, block, verdicts);
    tally->exact += verdicts->exact;
    for (int bin = 0; bin < BIN_COUNT; bin++)
        if (verdicts->counts[bin]) {
            tally->counts[bin] += verdicts->counts[bin];
            find_witnesses(tally, bin, start, block, verdicts);
            if (bin < CAUSE_COUNT && failure_sink_is_open(tally->failures))
                list_failures(tally, bin, start, block, verdicts);
        }
    if (verdicts->exact < BLOCK && error_of_key(format, verdicts->worst_key) > tally->worst_error)
        find_worst(tally, format, start, block, verdicts);
}
