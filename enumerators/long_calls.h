// A long call of a whole-array subject is known by its length alone.
#pragma once
#include <stdint.h>

// How many elements an array lies past a 256-byte boundary. `which` counts a, b, c and out from 0.
static inline uint32_t long_call_offset(uint64_t length, uint32_t which) {
    return length % 4 == 3 ? which + 1 : 0;
}
