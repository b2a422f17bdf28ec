// What both lists of cases are made with.
#pragma once
#include "enumerators/blocks/blocks.h"
#include "enumerators/planner.h"

struct block_planner {
    struct planner planner;
    const struct block_format *block;
    enum depth depth;
    uint32_t tensor_scale_count;
    double tensor_scales[TENSOR_SCALES]; // a single 0 where the format has none
};

struct block_planner block_planner_for(struct array_cases *cases);

// Adds the first `blocks` blocks of a case's pattern, in calls that fit a cache. Depths before `whole` take
// only a sample of those calls, with some millions of elements.
void add_blocks(struct block_planner *p, enum depth whole, struct array_case array_case, uint64_t blocks);

// The pattern `mixed`, from one block to thousands, and then millions of elements of another pattern.
void add_block_counts(struct block_planner *p, struct array_case of_longest);

// The members of a case maker that are the same for both.
void block_form(const struct array_domain *domain, const struct array_case *array_case,
                struct call_form *form);
const char *block_case_problem(const struct array_domain *domain, const struct array_case *array_case);

// The next of a stream of random words.
static inline uint32_t next_word(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*state >> 32);
}

static inline uint64_t stream_of_block(const struct array_case *t, uint64_t block) {
    return (uint64_t)seeded_word(t->key, block) << 32 | seeded_word(~t->key, block);
}
