// Widynski's counter-based generator: any word of the stream costs the same four squarings.
#pragma once
#include "formats/portable.h"

PORTABLE uint64_t swap_halves(uint64_t x) {
    return x >> 32 | x << 32;
}

// y is the counter times the key, which a loop can step by adding.
PORTABLE uint32_t squares32_of(uint64_t y, uint64_t key) {
    uint64_t z = y + key, x = y;
    x = swap_halves(x * x + y);
    x = swap_halves(x * x + z);
    x = swap_halves(x * x + y);
    return (uint32_t)((x * x + z) >> 32);
}

PORTABLE uint32_t squares32(uint64_t counter, uint64_t key) {
    return squares32_of(counter * key, key);
}

// The generator needs a key with irregular digits, so a seed picks the counter range and not the key.
PORTABLE uint32_t seeded_word(uint64_t seed, uint64_t i) {
    return squares32(seed * 0x9e3779b97f4a7c15u + i, 0xc8e4fd154ce32f6du);
}
