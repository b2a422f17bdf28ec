// A case is one call of an array subject: a shape, a launch, and the pattern that gives its elements. With
// the run's seed that is all it takes to make the call again. Users know it as a case.
#pragma once
#include "formats/encoding.h"
#include "operations/signature.h"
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
    X(pairs) X(hazards) X(level) X(numbered) \
    ROW_PATTERNS(X) BLOCK_PATTERNS(X)
#define ROW_PATTERNS(X) \
    X(peak) X(masked) X(offset) X(normal) X(large) X(small) X(balanced) X(steps) X(specials) X(absorbing)

#define BLOCK_PATTERNS(X) \
    X(mixed) X(places) X(maxima) X(thresholds) X(elements) X(codes) X(given)
// clang-format on
#define PATTERN_NAME(name) PATTERN_##name,
enum pattern { PATTERNS(PATTERN_NAME) PATTERN_COUNT };

// The rows of these go through a table of kinds, and then move one place from the end and go through it
// again.
static inline bool has_kinds(enum pattern pattern) {
    return (pattern >= PATTERN_lone && pattern <= PATTERN_level) ||
           (pattern >= PATTERN_masked && pattern <= PATTERN_absorbing);
}

// An array holds each element in its own width, and a complex one as two parts, the real one first.
static inline uint32_t element_bytes(struct encoding e) {
    return (e.width + 7) / 8;
}

struct array_case {
    uint32_t pattern;
    uint64_t m, n, k;  // rows, their length, and for top-k how many are wanted
    uint64_t position; // of the first row's spike, or the like; each further row's is one on
    uint64_t misalign; // elements past a 256-byte boundary
    uint64_t threads, blocks;
    uint64_t key, offset;    // a fill's
    uint64_t number;         // in its run's list, which is how a file finds its results
    uint64_t variant;        // chooses among a pattern's forms
    double eps, scale, beta; // binary32 numbers

    // Of blocks: see enumerators/blocks/.
    uint64_t largest;
    double tensor_scale;
    uint64_t values;

    // The further sizes of matrix products, attention and convolutions. Pairs are down and then across.
    uint64_t batch, heads, kv_heads, value_dim, filters, groups;
    uint64_t kernel[2], stride[2], padding[2], dilation[2];
};

enum { MOST_ELEMENTS = 1 << 26, MOST_THREADS = 1024 };
extern const struct field case_fields[];
extern const struct field_type given_values_field, bits_field; // in enumerators/blocks/given.c
extern const struct field_type real_field;                     // a binary32 number, in a double
extern const struct field_type shape_field;                    // a case's sizes and numbers, as a term

// The last index runs fastest.
struct dimensions {
    uint32_t rank;
    uint64_t sizes[4];
};

static inline uint64_t dimensions_elements(struct dimensions d) {
    uint64_t elements = 1;
    for (uint32_t i = 0; i < d.rank; i++)
        elements *= d.sizes[i];
    return elements;
}

// What a case makes of a signature, in its order.
struct call_form {
    struct dimensions operands[MOST_OPERANDS], results[MOST_RESULTS];
    double scalars[MOST_SCALARS];
};

enum grid { GRID_USUAL, GRID_ONE, GRID_ROWS, GRID_COVER, GRID_ANY };

// The calls that a subject is made for. All zero is the default.
struct array_limits {
    uint64_t longest, aligned; // elements in a row; bytes
    uint64_t threads;          // bit i allows blocks of 32 * (i + 1)
    uint32_t blocks;           // an enum grid
    uint64_t most_rows, most_shapes;
    struct array_case shape; // the only one that it takes, unless n is 0
};

// What the patterns need to know of a check.
struct array_domain {
    const struct prototype *prototype;
    const struct case_maker *maker; // NULL for a long call of an element-wise operation
    struct encoding element, accumulator, result;
    bool descending, scales;
    bool adds;       // the result is added to what the output held: sum_old_value
    bool is_unit;    // of a matrix unit
    bool stays_low;  // its factors stay where no sum can overflow
    bool identify;   // its model is sought
    bool takes_rows; // the subject is given all rows at once
    uint32_t kept_bits;
    struct array_limits limits;
    uint64_t seed;
    struct signature signature;
    const void *terms; // the family's own, inside the check
    bool has_fault_models;
    uint64_t length_step;                 // n is a multiple of it, unless it is 0
    const struct block_format *blocks[2]; // of a matrix product's operands, or NULL
    uint32_t packing;                     // of their 4-bit codes
};

// The part of a family that knows no contract: which cases it has, and their elements.
struct array_cases;
struct case_maker {
    bool has_rows; // each row counts as a result; otherwise there is one row, and each element counts
    void (*list)(struct array_cases *cases); // fills in `listed` and `closing`, with enumerators/planner.h
    bool (*has_pattern)(const struct array_domain *domain, enum pattern pattern);

    // These are NULL where there are no operands.
    void (*make_row)(const struct array_domain *domain, const struct array_case *array_case, uint64_t row,
                     void *const operands[]);
    uint64_t (*hostile_part)(const struct array_domain *domain);

    // The rest are optional. This one gives the scalars, and the shapes of extent EXTENT_OWN.
    void (*form)(const struct array_domain *domain, const struct array_case *array_case,
                 struct call_form *form);
    // In place of make_row: writes every operand whole, and any result that the subject reads first.
    void (*make_arrays)(const struct array_domain *domain, const struct array_case *array_case,
                        void *const operands[], void *const results[]);
    // How many results the judge counts, and the work of a case, which is otherwise m * n.
    uint64_t (*results)(const struct array_domain *domain, const struct array_case *array_case);
    uint64_t (*cost)(const struct array_domain *domain, const struct array_case *array_case);
    // What is wrong with a case's sizes, or NULL. It replaces the usual rules for m, n and k.
    const char *(*problem)(const struct array_domain *domain, const struct array_case *array_case);
};

extern const struct case_maker fill_cases, sum_cases, order_cases;

struct call_form case_form(const struct array_domain *domain, const struct array_case *array_case);

// Writes the operands, and any result that the subject reads first.
void case_make_arrays(const struct array_domain *domain, const struct array_case *array_case,
                      void *const operands[], void *const results[]);

// A part that would spoil the result, for the zones beside an operand.
uint64_t hostile_part(const struct array_domain *domain, uint32_t operand);

static inline uint64_t case_results(const struct array_domain *domain, const struct array_case *array_case) {
    return domain->maker->results    ? domain->maker->results(domain, array_case)
           : domain->maker->has_rows ? array_case->m
                                     : array_case->n;
}

static inline uint64_t case_cost(const struct array_domain *domain, const struct array_case *array_case) {
    return domain->maker->cost ? domain->maker->cost(domain, array_case) : array_case->m * array_case->n;
}

static inline enum extent result_extent(const struct array_domain *domain) {
    return domain->prototype->results[0].extent;
}

static inline bool takes_k(const struct array_domain *domain) {
    return result_extent(domain) == EXTENT_K;
}

// Whether a subject may be given this case; if not, why.
bool case_validate(const struct array_domain *domain, const struct array_case *array_case, GError **error);

// For an `aligned` subject, rows after the first start on a boundary if n and k are multiples of the step.
uint64_t aligned_row_step(const struct array_domain *domain);
bool rows_stay_aligned(const struct array_domain *domain, const struct array_case *array_case);

// The blocks that give a thread to each element of a row or, where there are no rows, to each result.
uint64_t covering_blocks(const struct array_domain *domain, const struct array_case *array_case);

// The fewest blocks that the subject allows for this case.
uint64_t fewest_blocks(const struct array_domain *domain, const struct array_case *array_case);
enum grid grid_of(const struct array_domain *domain);
uint64_t allowed_threads(const struct array_domain *domain);
