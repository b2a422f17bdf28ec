// What a sweep of one subject found, in a form that adds up across its parts.
#pragma once
#include "checks/array/identify.h"
#include "checks/blocks/evidence.h"
#include "checks/comparison.h"
#include "checks/error_map.h"
#include "checks/failures.h"

enum status { STATUS_ERROR, STATUS_FAIL, STATUS_WAIVED, STATUS_PASS, STATUS_SKIPPED, STATUS_COUNT };

extern const char *const status_names[STATUS_COUNT + 1];

// Operands and results are those of a whole call: both lanes of a packed one, and the f32 of a widened one.
struct witness {
    uint64_t index, line; // the line is of a file that was verified, or 0
    struct operands operands;
    uint64_t got, want;
    double error; // in ulps; 0 where there is no finite distance
    enum cause cause;
    int lane; // of a packed call, the one that this is about: 0 for the low lane; or a whole array's pass
    uint32_t length;        // of a whole-array subject's long call, or 0
    uint64_t repeats, away; // of a biased input: its results, and those away from zero; otherwise 0
    bool within, worst;
    bool of_indices;
    enum right_side right; // of a comparison, where `want` is the second implementation's result

    // An array subject's has a case and no operands. Its index is a place in `out`, or in `indices`.
    struct array_case array_case;
    uint64_t step; // the number of the case that it was shrunk from
};

enum sameness { NOT_PROBED, SAME_BITS, OTHER_BITS };
extern const char *const sameness_names[];

struct diagnosis {
    bool sought;
    uint32_t model;         // a set of enum trait; 0 if none fits
    uint64_t matches, held; // the second is how many results it was held against
};

// Plain data, so that it can cross from the worker process.
struct outcome {
    enum status status;
    char message[4096]; // why a subject was skipped or waived, or what went wrong
    uint64_t exact, within[CAUSE_COUNT], failing[CAUSE_COUNT];
    uint64_t undecided;                         // among those within-ulp: see VERDICT_UNDECIDED
    uint64_t repeated_inputs, repeated_results; // on which a stochastic rounder's bias was judged
    double max_ulp, seconds;
    double bound_used; // as far as MPFR or an array's judge measured it: see row_bound_used
    double worst_rank; // the worst witness's error as its screen measured it, which is what chose it
    uint32_t audited;  // results that MPFR judged
    enum sameness across_runs, across_launches; // of an array subject's results
    struct diagnosis diagnosis;
    struct identity identity;
    struct scale_evidence scales; // of a quantiser
    uint32_t factoring;           // the enum factoring of a block subject's whole walk
    struct sides sides;

    // From the error map. The map is of the failing results or, if there are none, of those within-ulp.
    struct reach reaches[CAUSE_COUNT][REACHES];
    uint64_t digest, histogram[ERROR_BUCKETS], map[MAP_CELLS], worst_sizes[2 * BINADES];
    uint32_t cell_digests[MAP_CELLS];
    uint8_t sketch[SKETCH_SLOTS];
    struct failing_codes failing_codes;

    int witness_count;
    struct witness witnesses[BIN_COUNT * WITNESSES_PER_BIN + 1]; // in enumeration order
};

// Gives what one sweep would have. The parts are of one space and do not overlap. The diagnosis is left
// alone.
void outcome_add(struct outcome *total, const struct outcome *part);

// A quantiser may follow any one scale rule throughout, and which one is known only from all of its blocks.
// This makes the counts, the witness and the map of wrong scales those of the rule that the evidence now
// favours.
void outcome_settle_scale_rule(struct outcome *outcome);

// Drops a model that explains too little. `unexplained` counts failures that it was not held against.
void outcome_weigh_diagnosis(struct outcome *outcome, uint64_t unexplained);

void outcome_take_error_map(struct outcome *outcome, const struct error_map *error_map);

// The first failing witness of a cause, and the failing causes with the commonest first. The second returns
// how many.
const struct witness *first_witness(const struct outcome *outcome, enum cause cause);
int causes_by_count(const struct outcome *outcome, enum cause causes[CAUSE_COUNT]);

static inline bool has_run(const struct outcome *outcome) {
    return outcome->status != STATUS_ERROR && outcome->status != STATUS_SKIPPED;
}

uint64_t sum_of_causes(const uint64_t counts[CAUSE_COUNT]);
uint64_t failing_among(const struct outcome *outcome, uint32_t causes); // a bit for each
uint64_t outcome_inputs(const struct outcome *outcome);
bool outcome_has_cell_digests(const struct outcome *outcome);
