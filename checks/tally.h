// Counts and witnesses. Adding and merging are order-independent, so threads and chunks leave no trace.
#pragma once
#include "checks/failures.h"
#include "checks/judge.h"
#include "checks/screen/block.h"

struct indexed_result {
    uint64_t index, got;
};

struct tally {
    uint64_t exact, counts[BIN_COUNT];
    uint64_t undecided; // among those within-ulp
    uint64_t referrals; // how often the quick screen found something to look into
    int kept[BIN_COUNT];
    struct indexed_result first[BIN_COUNT][WITNESSES_PER_BIN];
    struct indexed_result worst; // the earliest with the largest error
    double worst_error;
    double bound_used;             // the largest among the results that MPFR judged
    struct failure_sink *failures; // shared by all the tallies of a sweep; may be NULL
};

void tally_witness(struct tally *tally, int bin, struct indexed_result found);
void tally_worst(struct tally *tally, double error, struct indexed_result found);
void tally_count(struct tally *tally, uint16_t verdict, struct indexed_result found);
void tally_merge(struct tally *into, const struct tally *from, uint64_t offset); // added to its indices
uint64_t tally_total(const struct tally *tally);

// Has MPFR judge a result, and counts it. tally_settle is for one that a screen has measured already.
struct judgement tally_judge(struct tally *tally, const struct check *check, const struct space *space,
                             struct indexed_result found);
uint16_t tally_settle(struct tally *tally, const struct check *check, struct operands x,
                      struct indexed_result found);

// Screens one result and counts it, as a block's would be. Returns whether it was inexact.
bool tally_screen(struct tally *tally, struct error_map *error_map, const struct check *check,
                  const struct rules *rules, const struct space *space, struct indexed_result found);

// Adds a screened block whose first index is `start`, after MPFR has settled what the screen could not. A
// tally takes its blocks in rising order.
void tally_block(struct tally *tally, const struct check *check, uint64_t start, const struct block *block,
                 struct block_verdicts *verdicts);
