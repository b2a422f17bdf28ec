// Adds a batch, whose verdicts are all settled, to the tally and the error map.
#pragma once
#include "checks/enclosure/workspace.h"

void count_batch(struct enclosure_judge *j);

// The reference measures each tile's champions, unless a later tile's outrank them first.
void end_tile(struct enclosure_judge *j);
void measure_champions(struct enclosure_judge *j);
