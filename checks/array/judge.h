// What the array families' judges have in common.
#pragma once
#include "checks/array/unit_dot.h"
#include "checks/blocks/evidence.h"
#include "checks/error_map.h"
#include "enumerators/elements.h"

// Every array family's causes begin with these.
enum { ARRAY_WROTE_OUTSIDE, ARRAY_CHANGED_INPUT, ARRAY_NOT_WRITTEN, FIRST_OWN_CAUSE };
#define ARRAY_CAUSES "wrote_outside_output", "changed_input", "not_written"

// One wrong place in `out`, or in the other result, which is usually `indices`.
struct finding {
    uint64_t place, got, want;
    double error;
    bool of_indices;
};

struct array_tally {
    uint64_t exact, counts[BIN_COUNT];
    struct finding first[BIN_COUNT];
    double worst_error, bound_used;
    uint64_t digest, histogram[ERROR_BUCKETS];
    struct block_evidence blocks;
    uint32_t audited; // results that MPFR judged as well as a screen
};

void array_count(struct array_tally *tally, int cause, bool within, struct finding finding);

// A case's arrays in the signature's order, each with all its rows.
struct arrays {
    const void *operands[MOST_OPERANDS], *results[MOST_RESULTS];
};

// A case that its subject has answered.
struct answered_case {
    const struct check *check;
    const struct array_domain *domain;
    const struct array_case *array_case;
    struct arrays arrays;
    const struct block_screens *screens; // vector code that makes right answers

    // In a diagnosis, only the counts of failing results are wanted. See checks/bounds/faults.h.
    bool modelled;
    uint32_t faults;

    // In a selftest, a matrix family writes `out` here itself and audits every result. It counts results and
    // not rows.
    void *trial_results;
};

// Two smaller cases that may keep a finding: its row or element by itself, and with those before it.
struct isolated {
    struct array_case alone, with_earlier;
};
struct isolated isolate_row(const struct array_domain *domain, struct array_case array_case,
                            struct finding finding);

// Refuses the terms that only element-wise operations take, and then the family's own problem, unless that is
// NULL.
bool array_validate(const struct check *check, const char *own_problem, GError **error);
const char *problem_of_one_format(const struct check *check);

static inline struct encoding accumulator_of(const struct check *check) {
    return (check->array.accumulator ? check->array.accumulator : check->format)->encoding;
}

static inline uint64_t poison_of(struct encoding e) {
    return 0x0101010101010101u * POISON_BYTE & all_bits(e);
}

// One row of a sum as a matrix unit's case, and the judgement of a case that was recorded.
struct dot_case dot_case_of(const struct answered_case *answered, uint64_t row);
void judge_dot(const struct check *check, const struct dot_case *dot, struct array_tally *tally);

struct fill_rule fill_rule_of(const struct check *check, uint64_t key);
