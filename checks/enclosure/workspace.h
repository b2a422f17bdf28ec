// What the parts of an enclosure judge share.
#pragma once
#include "checks/enclosure/task.h"

// The earliest result of a tile with the greatest rough rank, if that may matter to the whole sweep.
struct champion {
    uint32_t rank; // 0 for none
    struct indexed_result result;
};

struct contest {
    struct champion of_tile, waiting; // the second is an earlier tile's, and has not been measured
    uint32_t best_rank;               // of all earlier tiles
};

// A block whose true values are all alike, and whose results are.
struct lone_result {
    uint64_t low, high, got, is_set;
};

struct enclosure_judge {
    struct true_values values, other_values;
    struct batch batch;
    struct answers answers;
    struct block flushed, other_operands;

    struct enclosure_task task;
    struct check check; // the fault model's, if there is one
    struct enclosure_rules rules;
    void *scratch;
    struct bound_enclosures *bounds;  // NULL where a constant ulp is the only bound
    uint64_t limits[2 * MOST_VALUES]; // of a function of one operand, under reaches_limits
    uint32_t limit_count;
    struct contest worst_error, worst_share;
    struct lone_result last_exact;

    // Of the block in hand. `operands` are as the contract reads them.
    uint64_t start;
    const struct block *block, *operands;
    bool counted, operands_counted;
};

static inline struct indexed_result result_of_lane(const struct enclosure_judge *j, uint32_t i) {
    return (struct indexed_result){j->start + j->batch.lane[i], j->batch.got[i]};
}

static inline struct judgement ask_reference(const struct enclosure_judge *j, uint32_t i) {
    j->task.tally->referrals++;
    return judge(&j->check, space_block_operands(j->task.space, j->block, (int)j->batch.lane[i]),
                 j->batch.got[i]);
}
