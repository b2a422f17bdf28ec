// The ordered list of cases that an array subject meets, shortest first.
#pragma once
#include "enumerators/array_case.h"
#include "enumerators/space.h"

// The counters that fill_random walks whole. A count of 0 is the depth's own.
struct fill_range {
    uint64_t key, offset, count;
};
extern const struct fill_range usual_fill_range;

// Each repeated input comes twice under each of six launches or alignments.
enum { REPEATED_INPUTS = 3, REPEATS_OF_AN_INPUT = 12, REPEATS = REPEATED_INPUTS * REPEATS_OF_AN_INPUT };

// The longest row that takes every pattern, and any launch.
enum { EVERY_PATTERN = 100003 };

struct array_cases {
    struct array_domain domain;
    bool gpu;
    GArray *listed;
    struct fill_range range; // comes after those listed, in pieces
    uint64_t count;
    enum depth depth;   // of a plan
    uint32_t factoring; // an enum factoring

    // These run in order, along with the last case, and are numbered from `count` on: the repeats that show
    // whether a subject keeps to the same bits, and then any rows that identify a matrix unit.
    GArray *closing;
};

struct array_cases cases_plan(struct array_domain domain, enum depth depth, struct fill_range range,
                              bool gpu);

// A case that names no launch gets one.
struct array_cases cases_of_one(struct array_domain domain, struct array_case array_case, bool gpu);
void cases_clear(struct array_cases *cases);
typedef struct array_cases ArrayCases;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ArrayCases, cases_clear)

struct array_case cases_at(const struct array_cases *cases, uint64_t i);

static inline uint64_t cases_with_closing(const struct array_cases *cases) {
    return cases->count + cases->closing->len;
}

struct cases_size {
    uint64_t results, elements;
};
struct cases_size cases_size(const struct array_cases *cases, uint64_t start, uint64_t end);

// The case with one of the alignments and launches that the subject allows. Each `variant` picks its own.
struct array_case case_placed(const struct array_cases *cases, struct array_case array_case,
                              uint64_t variant);
