// A space is the ordered list of inputs that a subject meets: kinds, one after another.
#pragma once
#include "enumerators/lanes.h"

// Every segment is a whole number of tiles, so no block of work on any device spans two kinds. Only a
// small format's space, or a list, ends before its tile does.
enum { TILE = LANE_RUN, MAX_SEGMENTS = 6 };

static inline uint32_t input_bits_of(struct domain d) {
    return d.arity * (d.operand.width - d.operand.padding);
}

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
};

struct space space_plan(struct domain domain, enum depth depth);

// For operations with no screen: beyond 2^24 inputs, a sample that MPFR can judge whole.
struct space space_plan_unscreened(struct domain domain, enum depth depth);

// The list stays the caller's. Both lanes of a packed call get a list of one.
struct space space_of_list(struct domain domain, const struct operands *inputs, uint64_t count);

struct space space_of_random(struct domain domain, uint64_t count);

// Both lanes of a packed call are a larger space than its segments walk.
bool space_is_exhaustive(const struct space *space);
const struct segment *space_segment(const struct space *space, uint64_t index);
struct operands space_operands(const struct space *space, uint64_t index);
