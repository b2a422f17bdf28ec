// A quantiser may follow any one scale rule throughout. Which one is known only from all of its blocks, so
// its wrong scales are counted anew whenever outcomes are added.
#pragma once
#include "record/record.h"

// Makes the counts, the witness and the map of wrong scales those of the rule that the evidence now favours.
void outcome_settle_scale_rule(struct outcome *outcome);

// "floor", or "ceil, where the contract says floor". Empty for a row with no scales to judge. The caller
// frees it.
char *scale_rule_text(const struct row *row);

// What the walk of a factored row held, and otherwise empty. The caller frees it.
char *walked_text(const struct row *row);
