// Whether an input's results lean toward one neighbour.
#pragma once
#include "checks/stochastic/neighbours.h"

// No result of a stochastic rounder is a tie, so that cause's place is free.
#define CAUSE_BIASED CAUSE_TIE

// Of one input's results. Those that are neither neighbour have been judged by themselves.
struct leaning {
    uint64_t results, toward, away;
};

// The numbers of results away from zero that pass, from `least` to `most`.
struct fair_range {
    uint64_t least, most;
};

// With a word, `results` is the number of words.
struct fair_range fair_range_of(const struct check *check, uint64_t fraction, uint64_t results);

struct bias {
    uint16_t verdict;   // 0 if there is none
    uint64_t got, want; // the neighbour that came too often, and the other
    double error;       // how far the mean result is from the true one, in ulps
};

struct bias judge_bias(const struct check *check, struct operands x, struct leaning leaning);

// The share of results away from zero must be less than 2^-bits from the fraction.
uint32_t resolution_bits(const struct check *check);
