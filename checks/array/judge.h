// Judges what an array subject left in memory.
#pragma once
#include "checks/error_map.h"
#include "enumerators/elements.h"

// Each family of operations has causes of its own, in the slots of enum cause. The first three are shared.
enum { ARRAY_WROTE_OUTSIDE, ARRAY_CHANGED_INPUT, ARRAY_NOT_WRITTEN };
enum { FILL_UPPER_BOUND = 3, FILL_NEIGHBOUR, FILL_WRONG };
enum {
    SUM_NAN_LOST = 3,
    SUM_NAN_INVENTED,
    SUM_ZERO_SIGN,
    SUM_OVERFLOW,
    SUM_EXACT_MISSED,
    SUM_ROUNDING,
    SUM_UNLIKE_MODEL
};
enum { ORDER_BAD_INDEX = 3, ORDER_NOT_IN_INPUT, ORDER_NANS, ORDER_WRONG, ORDER_TIES };
extern const char *const array_cause_names[][CAUSE_COUNT]; // by family

// One wrong place in `out`, or in `indices`.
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
};

void array_count(struct array_tally *tally, int cause, bool within, struct finding finding);

// A case's arrays, each with all its rows.
struct arrays {
    const void *x, *y, *out, *indices;
};

struct array_domain array_domain_of(const struct check *check, uint64_t seed);
bool array_validate(const struct check *check, GError **error);

static inline struct encoding accumulator_of(const struct check *check) {
    return (check->array.accumulator ? check->array.accumulator : check->format)->encoding;
}

static inline bool gives_values(enum array_op op) {
    return op < ARRAY_ARGMAX || op == ARRAY_TOPK || op == ARRAY_SORT;
}

static inline bool gives_indices(enum array_op op) {
    return op >= ARRAY_ARGMAX && op != ARRAY_SORT;
}

static inline uint64_t poison_of(struct encoding e) {
    return 0x0101010101010101u * POISON_BYTE & all_bits(e);
}

void judge_sums(const struct check *check, const struct array_domain *domain,
                const struct array_case *array_case, struct arrays arrays, struct array_tally *tally);
// One row as a matrix unit's case, and the judgement of a case that was recorded.
struct dot_case dot_case_of(const struct check *check, const struct array_domain *domain,
                            const struct array_case *array_case, struct arrays arrays, uint64_t row);
void judge_dot(const struct check *check, const struct dot_case *dot, struct array_tally *tally);

void judge_orders(const struct check *check, const struct array_case *array_case, struct arrays arrays,
                  struct array_tally *tally);

// Fails if MPFR disagrees with the vector code that made the right answers.
struct block_screens;
bool judge_fill(const struct check *check, const struct block_screens *screens,
                const struct array_case *array_case, const void *out, struct array_tally *tally,
                GError **error);
struct fill_rule fill_rule_of(const struct check *check, uint64_t key);
