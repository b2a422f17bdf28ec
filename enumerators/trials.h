// The ordered list of trials that an array subject meets, shortest first.
#pragma once
#include "enumerators/space.h"
#include "enumerators/trial.h"

// The counters that fill_random walks whole. A count of 0 is the depth's own.
struct fill_range {
    uint64_t key, offset, count;
};
extern const struct fill_range usual_fill_range;

// Each repeated input comes twice under each of six launches or alignments.
enum { REPEATED_INPUTS = 3, REPEATS_OF_AN_INPUT = 12, REPEATS = REPEATED_INPUTS * REPEATS_OF_AN_INPUT };

// The longest row that takes every pattern, and any launch.
enum { EVERY_PATTERN = 100003 };

struct trials {
    struct array_domain domain;
    bool gpu;
    GArray *listed;
    struct fill_range range; // comes after those listed, in pieces
    uint64_t count;
    enum depth depth; // of a plan

    // These run in order, along with the last trial, and are numbered from `count` on: the repeats that show
    // whether a subject keeps to the same bits, and then any rows that identify a matrix unit.
    GArray *closing;
};

struct trials trials_plan(struct array_domain domain, enum depth depth, struct fill_range range, bool gpu);

// Fills in a plan's `listed` and `closing`. In trial_plan.c.
void list_trials(struct trials *trials);

// A trial that names no launch gets one.
struct trials trials_of_one(struct array_domain domain, struct trial trial, bool gpu);
void trials_clear(struct trials *trials);
typedef struct trials Trials;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trials, trials_clear)

struct trial trials_at(const struct trials *trials, uint64_t i);

struct trials_size {
    uint64_t results, elements;
};
struct trials_size trials_size(const struct trials *trials, uint64_t start, uint64_t end);

// The trial with one of the alignments and launches that the subject allows. Each `variant` picks its own.
struct trial trial_placed(const struct trials *trials, struct trial trial, uint64_t variant);
