// A space is the ordered list of inputs that a subject meets: kinds, one after another.
#pragma once
#include "enumerators/lanes.h"
#include "enumerators/stochastic/words.h"

// Every segment is a whole number of tiles, so no block of work on any device spans two kinds. Only a
// list, or a walk of a small format or of a limited domain, ends before its tile does.
enum { TILE = LANE_RUN, MAX_SEGMENTS = 7 };

// How many inputs it has, or UINT64_MAX if they are over 2^62.
uint64_t domain_size(const struct domain *domain);

// Its inputs in the order of an exhaustive space.
struct operands domain_input(const struct domain *domain, uint64_t i);

bool domain_holds(const struct domain *domain, struct operands x);

// Whether the first has every input of the second, whose formats are the same.
bool domain_covers(const struct domain *outer, const struct domain *inner);

// Whether all its operands have one encoding.
bool domain_is_uniform(const struct domain *domain);

enum depth {
    DEPTH_BRIEF,    // selftest's sample, which MPFR judges whole; slow subjects with --quick
    DEPTH_QUICK,    // --quick
    DEPTH_SAMPLE,   // slow subjects
    DEPTH_STANDARD, // everything up to 2^32 inputs
    DEPTH_FULL,     // --full: every triple too
};

struct segment {
    enum input_kind kind;
    uint64_t start, count;
};

struct space {
    struct domain domain;
    uint64_t count;
    int segment_count;
    struct segment segments[MAX_SEGMENTS];
    struct random_words words;
};

struct space space_plan(struct domain domain, enum depth depth);

// For any function, where the screen is too slow for 2^48 triples.
struct space space_plan_enclosed(struct domain domain, enum depth depth);

// For operations with no screen: beyond 2^24 inputs, a sample that MPFR can judge whole.
struct space space_plan_unscreened(struct domain domain, enum depth depth);

// The list stays the caller's. Both lanes of a packed call get a list of one.
struct space space_of_list(struct domain domain, const struct operands *inputs, uint64_t count);

struct space space_of_random(struct domain domain, uint64_t count);

// A stochastic rounder's space: so many repeated inputs, and then the `values`. `call` is their domain with
// any word added. The next two give back the values, and a space that repeats one input, which stays the
// caller's.
struct space space_of_words(struct space values, struct domain call, struct random_words words,
                            uint64_t repeated);
struct space space_without_words(const struct space *space);
struct space space_repeating(const struct space *space, const struct operands *input);

static inline uint64_t space_repeated_results(const struct space *space) {
    return space->words.repeat_bits ? space->segments[0].count : 0;
}

// With no word.
struct operands space_repeated_input(const struct space *space, uint64_t number);

// Whether it has every input of its domain. Both lanes of a packed call are a larger space than its segments
// walk.
bool space_is_exhaustive(const struct space *space);

// Whether, in the CODE_RUN inputs from a multiple of that number, only the last operand moves, and counts up
// from such a multiple too.
bool space_counts_up(const struct space *space, uint64_t start);

const struct segment *space_segment(const struct space *space, uint64_t index);
struct operands space_operands(const struct space *space, uint64_t index);
