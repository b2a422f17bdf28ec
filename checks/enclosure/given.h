// The evidence about a batch that its true values alone do not give: what follows from its operands, and from
// the right results for other operands or by another route.
#pragma once
#include "checks/enclosure/workspace.h"

// Sets the judge's `operands` from its block.
void read_operands(struct enclosure_judge *j);

// Whether the lanes of a block may differ in their given evidence though their true values and results do
// not.
bool given_evidence_varies(const struct enclosure_judge *j);

void gather_given_evidence(struct enclosure_judge *j);

// Each value becomes the binary32 number nearest to it, or unknown.
void round_enclosures_to_f32(struct enclosure_judge *j, const struct enclosures *from, uint32_t count,
                             struct enclosures *to);
