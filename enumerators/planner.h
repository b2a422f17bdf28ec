// What the families' lists of cases have in common. Every depth goes through the same list and draws the same
// places and launches, and only leaves out what is too costly for it, so a deeper run has all of a shallower
// one's.
#pragma once
#include "enumerators/array_cases.h"

// The first is two of the longest unrolled vector loops, of 128 elements, and a tail.
enum { EVERY_LENGTH = 272, LONGEST_ROW = 1 << 24 };

struct planner {
    struct array_cases *cases;
    const struct array_domain *domain;
    enum depth floor; // the least depth that takes the length at hand
    bool costly;      // a row takes more than linear time, so long ones wait for a greater depth
    uint64_t serial;  // counts the cases that are left out too
};

static inline struct planner planner_for(struct array_cases *cases) {
    return (struct planner){cases, &cases->domain, .floor = DEPTH_QUICK};
}

// `least` is the first depth that takes it. It becomes several where the subject takes fewer rows in a call.
void add_case(struct planner *p, enum depth least, struct array_case array_case);

// Calls the adder for every short length, and on both sides of each power of two.
typedef void length_adder(struct planner *p, uint64_t n);
void add_lengths(struct planner *p, length_adder *adder);

// A row for each of a pattern's kinds, and at some lengths for each place too.
void add_extremes(struct planner *p, enum pattern pattern, uint64_t kinds, bool has_place);

// Only for a subject that takes all rows at once.
void add_many_rows(struct planner *p, enum pattern pattern);

// Every list closes with these. The pattern is one whose result depends on the order of the work.
void add_repeats(struct planner *p, enum pattern pattern);

// Short rows are many and long ones costly, so those take only some of the patterns.
bool takes_pattern(uint64_t n, enum pattern pattern);
enum depth depth_of_pattern(uint64_t n, enum pattern pattern);

uint64_t anywhere(const struct planner *p, uint64_t n);
uint64_t some_k(const struct planner *p, uint64_t n);
uint64_t within_reach(const struct array_domain *domain, uint64_t n);
uint64_t rows_in_a_call(const struct array_domain *domain, const struct array_case *array_case);
