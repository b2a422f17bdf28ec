// MPFR judges again every witness and a seeded sample of the device's real output.
#pragma once
#include "checks/tally.h"

// The space is cut into strata of 2^stratum_bits inputs, and one input is drawn from each. The draws do not
// depend on how the space is cut into ranges.
struct audit {
    uint32_t stratum_bits, count, wanted; // slots in use, and those of them that the range has
    struct sample samples[MAX_SAMPLES];
};

// The range spans at most MAX_SAMPLES strata.
void audit_plan(struct audit *audit, const struct space *space, uint64_t start, uint64_t count);

// Any disagreement is an internal error, and never becomes a verdict.
bool audit_samples(const struct audit *audit, const struct check *check, const struct space *space,
                   GError **error);
bool audit_tally(const struct tally *tally, const struct check *check, const struct space *space,
                 uint64_t count, GError **error);

// Whether a screen's error in ulps is MPFR's, to the screen's precision.
bool errors_agree(double screened, double exact);
