// SLEEF's vector functions of two operands, between bf16 and float. gcc calls them from a loop, given
// -lsleefgnuabi.
#pragma once
#include <math.h>
#include <stdint.h>
#include <string.h>

__attribute__((simd("notinbranch"), const)) float powf(float, float);
__attribute__((simd("notinbranch"), const)) float hypotf(float, float);
__attribute__((simd("notinbranch"), const)) float atan2f(float, float);

static inline float from_bf16(uint32_t code) {
    float value;
    code <<= 16;
    memcpy(&value, &code, sizeof value);
    return value;
}

static inline uint32_t to_bf16(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ((int32_t)(bits & 0x7fffffff) > 0x7f800000 ? 0x7fc00000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}
