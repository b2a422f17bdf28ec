// The inputs of a stochastic rounder. Its space opens with a segment of INPUTS_REPEATED, where each input
// meets every random word, or is drawn many times. Unless that is all the inputs, a usual space follows with
// one word each.
#pragma once
#include "enumerators/input_kinds.h"

struct random_words {
    uint32_t repeat_bits; // a repeated input has 2^repeat_bits results; 0 in a space of another kind of check
    uint32_t random_bits; // of the word, which is the last operand; 0 if the generator is hidden
    uint32_t shift;       // of those bits within the word
    uint32_t noise;       // a mask of the word's other bits that are to be random too
    bool converts;    // the operand is the true result, so inputs can be placed between the result's codes
    bool every_input; // is repeated
};

// Which repeated input a result belongs to. The two lanes of a packed call have neighbouring numbers.
PORTABLE uint64_t repeated_number(struct random_words w, uint32_t packed, uint64_t index) {
    return (index >> packed >> w.repeat_bits << packed) + (index & packed);
}

PORTABLE uint64_t repeated_start(struct random_words w, uint32_t packed, uint64_t number) {
    return (number >> packed << w.repeat_bits << packed) + (number & packed);
}

// Only for variety. `salt` is the same throughout a block, which lets this be vector code.
PORTABLE uint32_t word_hash(uint32_t salt, uint32_t index) {
    uint32_t x = (index + salt) * 0x9e3779b1u;
    return x ^ x >> 15;
}

PORTABLE uint32_t word_salt(uint64_t seed, uint64_t index) {
    return seeded_word(seed + 5, index / CODE_RUN);
}

PORTABLE uint32_t placed_word(struct random_words w, uint32_t bits, uint32_t hash) {
    return (bits & ~0u >> (32 - w.random_bits)) << w.shift | (hash & w.noise);
}

// The low lane counts through the words, and the high one takes them in another order.
PORTABLE uint32_t repeated_word(struct random_words w, uint32_t packed, uint32_t call, uint32_t lane,
                                uint32_t hash) {
    return placed_word(w, packed & lane ? call * 0x2c1b3c6du + 0x7f4a7c15u : call, hash);
}

// A result that is neither neighbour comes most often from the least word or the greatest, so half are those.
PORTABLE uint32_t single_word(struct random_words w, uint32_t hash) {
    return placed_word(w, hash >> 31 ? hash >> 3 | hash << 29 : 0 - (hash >> 30), hash);
}
