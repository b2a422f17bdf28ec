// Finds the fault model that best fits a sample of a subject's results.
#pragma once
#include "checks/fault_model.h"

struct observation {
    const struct space *space;
    uint64_t index, got;
    uint32_t pass;
};

// The model with the fewest misses, and then the fewest traits. 0 if none explains enough.
uint32_t best_model(const struct check *check, const GArray *sample);

// The models that have another trait in place of one of this one's, and fit the sample as well.
GArray *equally_good_models(const struct check *check, const GArray *sample, uint32_t model);

// Looks through a space, or an even spread of a large one, for an input where two models disagree.
enum { MOST_SEARCHED = 1 << 19 };
bool find_disagreement(const struct check *check, uint32_t one, uint32_t other, const struct space *space,
                       uint64_t *index);
