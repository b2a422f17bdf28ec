// What the lists of matrix cases have in common. They depend on no term that widens a bound, and a deeper run
// has all of a shallower one's cases.
#pragma once
#include "enumerators/array_cases.h"
#include "enumerators/matrix/terms.h"

// With these limits, a case and its judging fit in well under a gigabyte.
enum { LONGEST_SIDE = 1 << 20, MOST_PRODUCTS_LOG2 = 36 };

extern const struct case_maker matmul_cases, attention_cases, conv2d_cases;

// A size that a case leaves out is 1.
static inline uint64_t or_one(uint64_t size) {
    return size ? size : 1;
}

// What a case takes to make and to judge. These are doubles so that no shape overflows them.
struct workload {
    double elements, products, lines;
};

static inline uint64_t workload_cost(struct workload w) {
    return (uint64_t)MIN(w.elements + w.products / 16 + 8 * w.lines, 0x1p60);
}

// What is wrong with a case by the rules that all three operations share, or NULL. `used` names the further
// sizes that the operation has, each with a blank on both sides.
const char *problem_of_matrix_case(const struct array_domain *domain, const struct array_case *array_case,
                                   const char *used, struct workload workload);

// Whether the terms fix a size that is not among `used`.
bool fixes_unused_size(const struct matrix_terms *terms, const char *used);

// The list ends with PATTERN_none.
static inline bool is_among(const enum pattern *patterns, enum pattern pattern) {
    while (*patterns && *patterns != pattern)
        patterns++;
    return *patterns;
}

struct shape_planner {
    struct array_cases *cases;
    const enum pattern *patterns; // up to PATTERN_none. Every shape gets the first, and some of the others.
    // Gives a case the sizes and numbers that follow from its others, and from the terms.
    void (*complete)(const struct array_domain *domain, struct array_case *array_case);
    GHashTable *seen;
    uint64_t serial, turn;
};

// Lists the one shape that the check names, or else those that `add_shapes` adds, and then the repeats.
void list_shapes(struct shape_planner planner, void (*add_shapes)(struct shape_planner *),
                 struct array_case repeated);

// Each of these first moves the shape to the nearest that the subject takes. A shape's cost decides the first
// depth that has it, unless `least` says.
void add_shape(struct shape_planner *p, struct array_case shape);
void add_pattern(struct shape_planner *p, enum depth least, struct array_case array_case);
void add_every_pattern(struct shape_planner *p, enum depth least, struct array_case shape);

// The next size to try: each up to `every`, and then both sides of each power of two and of three times one.
uint64_t next_edge(uint64_t size, uint64_t every);

// One of the choices. It depends on how far the list has got, and not on the run's seed.
uint64_t choose(struct shape_planner *p, const uint64_t *choices, size_t count);
#define CHOOSE(p, ...)                                                                                       \
    choose(p, (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static inline uint64_t rounded_up(uint64_t size, uint64_t step) {
    return (size + step - 1) / step * step;
}

// The elements of an operand in the bytes that the subject's rows are aligned to, or 1.
uint64_t aligned_elements(const struct array_domain *domain, const struct argument *argument);
