// A shortcut through the thorough screen for bf16 under the default contract, where the quick screen is so
// cheap that a sweep full of failures would otherwise take over four times as long as a clean one.
//
// It holds when the operands are normal and the true result is far from underflow and overflow. Then no flush
// or zero can be the cause, and the error is a binary32 subtraction. The verdicts are evidence.h's.
#pragma once
#include "checks/screen/evidence.h"

// From 2^-100 up, the difference from any other bf16 value is a normal number. 2^127 starts the last binade.
enum { ORDINARY_FROM = 27 << 7, ORDINARY_BELOW = 254 << 7 };

// The bits of |got - truth|, or 0 where `got` is not finite. Infinite for opposite signs near the limit.
PORTABLE int32_t ordinary_distance(uint32_t truth, uint16_t got) {
    uint32_t wide = (uint32_t)got << 16, distance = f32_bits(f32_of(wide) - f32_of(truth));
    return (~wide & F32_INFINITY) ? (int32_t)(distance & ~F32_SIGN) : 0;
}

// A distance over its true result's power of two, as a difference of bit patterns. Adding this makes it a
// key.
enum { ORDINARY_KEY_BIAS = 150 << 23 };

PORTABLE int32_t ordinary_ratio(uint32_t truth, int32_t distance) {
    return distance - (int32_t)(truth & F32_INFINITY);
}

PORTABLE uint16_t ordinary_verdict(uint16_t code, uint16_t rest, uint16_t got) {
    const uint16_t sign = 0x8000, half = 0x8000, infinity = 0x7f80;
    uint16_t above = (uint16_t)(code + (rest < 1 ? rest : 1));
    uint16_t want = (uint16_t)(rest | (code & 1)) > half ? above : code, other = want ^ code ^ above;
    uint16_t verdict = got == other ? rest == half ? CAUSE_BIT(TIE) : CAUSE_BIT(NEIGHBOUR) : CAUSE_BIT(GROSS);
    verdict = got == (uint16_t)((code & sign) | infinity) ? (uint16_t)CAUSE_BIT(OVERFLOW) : verdict;
    verdict = (int16_t)(got & ~sign) > (int16_t)infinity ? (uint16_t)CAUSE_BIT(NAN_INVENTED) : verdict;
    return bits_if(got != want, verdict);
}
