// Judges blocks of results by enclosures of their true values, and leaves to the reference what those cannot
// settle. Each thread has a judge of its own.
#pragma once
#include "checks/audit.h"
#include "checks/enclosure/batch.h"

struct enclosure_task {
    const struct encloser *encloser; // of the fault model's values, if there is one
    const struct batch_steps *steps;
    const struct check *check;
    const struct space *space;
    uint32_t fault_model;
    bool detailed; // the error map is wanted whole

    struct tally *tally;
    struct audit *audit;                    // may be NULL
    struct error_map *(*error_map)(void *); // asked for only once there is something to add; may be NULL
    void *error_map_owner;
};

// Whether it can count a fault model's matches.
bool enclosure_judge_knows(uint32_t fault_model);

struct enclosure_judge *enclosure_judge_new(struct enclosure_task task);

// Completes the tally, and frees the judge.
void enclosure_judge_finish(struct enclosure_judge *judge);

// A judge takes whole tiles, and their blocks in rising order.
void enclosure_judge_block(struct enclosure_judge *judge, uint64_t start, struct block *block);
