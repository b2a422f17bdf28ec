// What a stochastic rounder is given, and how fine it promises to be. All zero is the default.
#pragma once
#include <stdint.h>

enum { MOST_RANDOM_BITS = 32 };

struct random_terms {
    uint64_t random_bits; // of the word that follows the last operand; 0 if the generator is hidden
    uint64_t hidden_bits; // the resolution of a hidden generator
    uint64_t used_bits;   // the resolution, where that is less than random_bits
    uint64_t word_bits;   // the width of a word that has more than the random bits
    uint64_t word_shift;  // how many of those others lie below them
};
