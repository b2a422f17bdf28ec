// A case is one call of an array subject: a shape, a launch, and the pattern that gives its elements. With
// the run's seed that is all it takes to make the call again. Users know it as a case.
#pragma once
#include "formats/encoding.h"
#include "operations/array_op.h"
#include "support/fields.h"

// sum_terms.c, sum_extremes.c and order_elements.c say what each is. A pattern's number goes into its seed,
// so a new one comes last.
// clang-format off
#define PATTERNS(X) \
    X(none) \
    X(marks) X(signed) X(ones) X(wide) X(uniform) X(positive) X(spread) X(cancelling) X(subnormal) \
    X(infinity) X(infinities) X(nan) X(minus_zeros) X(probe) \
    X(spike) X(close) X(ties) X(negative) X(zeros) X(nans) X(all_nan) X(all_last) X(bits) X(few) X(rising) \
    X(falling) X(rolled) X(shuffled) \
    X(lone) X(ends) \
    X(pairs) X(hazards) X(level) X(numbered)
// clang-format on
#define PATTERN_NAME(name) PATTERN_##name,
enum pattern { PATTERNS(PATTERN_NAME) PATTERN_COUNT };

static inline enum array_family family_of_pattern(enum pattern pattern) {
    return pattern == PATTERN_none                               ? FAMILY_OF_FILLS
           : pattern < PATTERN_spike || pattern >= PATTERN_pairs ? FAMILY_OF_SUMS
                                                                 : FAMILY_OF_ORDERS;
}

// The rows of these go through a table of kinds, and then move one place from the end and go through it
// again.
static inline bool has_kinds(enum pattern pattern) {
    return pattern >= PATTERN_lone && pattern <= PATTERN_level;
}

struct array_case {
    uint32_t pattern;
    uint64_t m, n, k;  // rows, their length, and for top-k how many are wanted
    uint64_t position; // of the first row's spike, or the like; each further row's is one on
    uint64_t misalign; // elements past a 256-byte boundary
    uint64_t threads, blocks;
    uint64_t key, offset; // a fill's
};

enum { MOST_ELEMENTS = 1 << 26, MOST_THREADS = 1024 };
extern const struct field case_fields[];

enum grid { GRID_USUAL, GRID_ONE, GRID_ROWS, GRID_COVER, GRID_ANY };

// The calls that a subject is made for. All zero is the default.
struct array_limits {
    uint64_t longest, aligned; // elements in a row; bytes
    uint64_t threads;          // bit i allows blocks of 32 * (i + 1)
    uint32_t blocks;           // an enum grid
    uint64_t most_rows;
};

// What the patterns need to know of a check.
struct array_domain {
    enum array_op op;
    struct encoding element, accumulator, result;
    bool descending, scales;
    bool adds;       // the result is added to what the output held: sum_old_value
    bool is_unit;    // of a matrix unit
    bool identify;   // its model is sought
    bool takes_rows; // the subject is given all rows at once
    uint32_t kept_bits;
    struct array_limits limits;
    uint64_t seed;
};

// How many values or indices a row gives.
static inline uint64_t row_outputs(enum array_op op, const struct array_case *array_case) {
    return op == ARRAY_TOPK ? array_case->k : op < ARRAY_SUM || op > ARRAY_TOPK ? array_case->n : 1;
}

// A fill's results are its elements, and any other operation's are its rows.
static inline uint64_t case_results(enum array_op op, const struct array_case *array_case) {
    return family_of(op) == FAMILY_OF_FILLS ? array_case->n : array_case->m;
}

// Whether a subject may be given this case; if not, why.
bool case_validate(const struct array_domain *domain, const struct array_case *array_case, GError **error);

// For an `aligned` subject, rows after the first start on a boundary if n and k are multiples of the step.
uint64_t aligned_row_step(const struct array_domain *domain);
bool rows_stay_aligned(const struct array_domain *domain, const struct array_case *array_case);

// The fewest blocks that the subject allows for this case.
uint64_t fewest_blocks(const struct array_domain *domain, const struct array_case *array_case);
enum grid grid_of(const struct array_domain *domain);
uint64_t allowed_threads(const struct array_domain *domain);
