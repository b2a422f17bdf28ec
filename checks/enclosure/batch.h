// The vector steps from enclosures to verdicts. The files named *_block.c are built once for each instruction
// set.
#pragma once
#include "checks/accuracy/kind.h"
#include "checks/enclosure/encloser.h"
#include "checks/enclosure/rank.h"
#include "checks/enclosure/rules.h"
#include "checks/screen/error_map.h"

// Arrays are worked on in whole groups, so those of a batch are padded with right results.
enum { GROUP = 16 };

// Besides the SEEN_ bits, a lane's given evidence may have these.
enum {
    GIVEN_UNSURE = 1 << 16,          // the reference must judge it, unless it is exact
    GIVEN_SPECIAL_OPERAND = 1 << 17, // an operand is a zero, an infinity or a NaN
    GIVEN_NO_BOUND = 1 << 18,
};

// The least and the greatest rank that each lane may have.
struct ranks {
    _Alignas(64) uint32_t low[BLOCK], high[BLOCK];
};

// The results of a block that the quick test did not pass, in order.
struct batch {
    _Alignas(64) uint32_t lane[BLOCK], got[BLOCK], given[BLOCK];
    uint32_t verdict[BLOCK];   // VERDICT_UNSETTLED alone, where the enclosure leaves any doubt
    struct ranks error, share; // the second is of the bound, and both are 0 for an exact result
    struct enclosures gathered;
    const struct enclosures *truth;
    const struct enclosures *bounds[BOUND_KINDS]; // NULL where the rules' constant ulp is the only bound
    uint32_t count;
};

// The right results for some enclosures.
struct answers {
    _Alignas(64) uint32_t want[BLOCK], unsure[BLOCK];
};

struct batch_summary {
    uint32_t counts[BIN_COUNT], inexact;
    uint32_t worst_error[2], worst_share[2]; // the largest low rank, and the largest high one
};

// Over some inexact results.
struct digest_sums {
    uint32_t inexact, within, terms, high_halves, failing_terms;
};

// Whether a block's results are all one code.
typedef bool results_are_alike_function(const struct enclosure_rules *, const union lanes *results);

// Starts a batch with all results that are not plainly exact, and perhaps some that are.
typedef void batch_gather_function(const struct enclosure_rules *, const struct enclosures *,
                                   const union lanes *results, struct batch *);

// Returns whether any verdict is unsettled.
typedef bool batch_classify_function(const struct enclosure_rules *, struct batch *);
typedef void answers_function(const struct enclosure_rules *, const struct enclosures *, uint32_t count,
                              struct answers *);

// These are for a batch whose verdicts are all settled.
typedef void batch_summarise_function(const struct batch *, struct batch_summary *);
typedef uint32_t batch_count_from_function(const struct batch *, uint32_t least_rank);
typedef struct digest_sums batch_digest_function(const struct batch *, uint32_t from, uint32_t to,
                                                 bool any_fail);

struct batch_steps {
    results_are_alike_function *results_are_alike;
    batch_gather_function *gather;
    answers_function *answer;
    batch_classify_function *classify;
    batch_summarise_function *summarise;
    batch_count_from_function *count_from;
    batch_digest_function *digest;
};

extern const struct batch_steps batch_steps_plain, batch_steps_avx2, batch_steps_avx512;
