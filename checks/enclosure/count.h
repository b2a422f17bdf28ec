// Adds a batch, whose verdicts are all settled, to the tally and the error map.
#pragma once
#include "checks/enclosure/workspace.h"

void count_batch(struct enclosure_judge *j);

// The reference measures the tile's champions, and they meet those of other tiles.
void count_champions(struct enclosure_judge *j);
