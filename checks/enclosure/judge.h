// Judges blocks of results by enclosures of their true values, and leaves to the reference what those cannot
// settle. Each thread has a judge of its own.
#pragma once
#include "checks/enclosure/task.h"

// Whether it can count a fault model's matches.
bool enclosure_judge_knows(uint32_t fault_model);

struct enclosure_judge *enclosure_judge_new(struct enclosure_task task);

// Completes the tally, and frees the judge.
void enclosure_judge_finish(struct enclosure_judge *judge);

// A judge takes whole tiles, and their blocks in rising order.
void enclosure_judge_block(struct enclosure_judge *judge, uint64_t start, struct block *block);
