// Classes a group of results, such as a row, against proven intervals. The binary64 screen decides where it
// is sure, and MPFR elsewhere.
#pragma once
#include "checks/array/judge.h"
#include "checks/screen/array_block.h"
#include <stdio.h>

// The causes of a family that is judged in this way.
enum {
    BOUND_NAN_LOST = FIRST_OWN_CAUSE,
    BOUND_NAN_INVENTED,
    BOUND_OVERFLOW,
    BOUND_EXACT_MISSED,
    BOUND_ROUNDING,
    BOUND_GROSS,
};
#define BOUND_CAUSES                                                                                         \
    ARRAY_CAUSES, "nan_lost", "nan_invented", "overflow", "exact_result_missed", "rounding_error", "gross"

// Results that are allowed beside those of the interval.
enum {
    ALSO_NAN = 1,
    ALSO_PLUS_INFINITY = 2,
    ALSO_MINUS_INFINITY = 4,
    ALSO_ANY_NUMBER = 8,
    ALSO_ANYTHING = 15,
    ALSO_IS_EXACT = 16, // the operation has no one answer here, so they count as exact
};

// Sums of up to 2^20 products of two binary32 numbers are exact in so many bits.
enum { TRUE_PRECISION = 640 };

// Sets `value`, which has TRUE_PRECISION bits, to the true value of a group's result i. Where that must be
// rounded, it must not be rounded onto a tie.
typedef void true_value(void *context, uint64_t i, mpfr_ptr value);

struct enclosures {
    struct enclosed of; // the caller fills in these two for each result
    uint8_t *also;
    true_value *true_value; // if NULL, a result gets the benefit of any doubt
    void *context;

    const struct array_loops *loops;
    struct sieve sieve;
    double *got, *shares, *ulps;
};

// With room for groups of `capacity` results in the check's format.
struct enclosures enclosures_new(const struct check *check, const struct array_loops *loops,
                                 uint64_t capacity);
void enclosures_clear(struct enclosures *e);
typedef struct enclosures Enclosures;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Enclosures, enclosures_clear)

// For a result whose true value is known exactly, such as NaN, and has no interval around it.
void enclose_exactly(struct enclosures *e, uint64_t i, double value, uint8_t also);

// For a result on whose way some step may overflow, or divide by zero. Its true value stays.
void allow_anything(struct enclosures *e, uint64_t i);

// A group is as bad as its first failing result, or else as the one that used most of its interval.
struct group_verdict {
    enum { GROUP_EXACT, GROUP_WITHIN, GROUP_FAILING } class;
    int cause;
    struct finding
        finding; // its place is in the group, its error the group's largest, and `want` may be unset
    double bound_used;
};

struct group_verdict enclosures_judge(struct enclosures *e, const void *results, uint64_t count);

// Counts the group as one result. `first_place` is its place in `out`.
void count_group(struct array_tally *tally, const struct enclosures *e, struct group_verdict verdict,
                 const void *results, uint64_t count, uint64_t first_place);

// After enclosures_judge: holds the screen's true value and class for result i against MPFR's.
bool enclosures_audit(const struct enclosures *e, const void *results, uint64_t i, GError **error);

// For a selftest: a result that is right, or lies just inside or outside its interval.
uint64_t enclosures_trial(const struct enclosures *e, uint64_t i, uint32_t random);

// Prints result i's true value and what is allowed around it.
void enclosures_explain(FILE *out, const struct enclosures *e, uint64_t i);
