// MPFR judges again every witness and a seeded sample of the device's real output.
#pragma once
#include "checks/tally.h"

enum { MAX_SAMPLES = 4096 };

// The space is cut into strata of 2^stratum_bits inputs, and one input is drawn from each.
struct audit {
    uint32_t stratum_bits, count;
    struct sample samples[MAX_SAMPLES];
};

void audit_plan(struct audit *audit, const struct space *space);

// Any disagreement is an internal error, and never becomes a verdict.
bool audit_samples(const struct audit *audit, const struct check *check, const struct space *space,
                   GError **error);
bool audit_tally(const struct tally *tally, const struct check *check, const struct space *space,
                 GError **error);

// Whether a screen's error in ulps is MPFR's, to the screen's precision.
bool errors_agree(double screened, double exact);
