// The quick half of a screen: the right answer, and whether a result is exactly that.
#pragma once
#include "checks/screen/narrow.h"
#ifdef __CUDACC_RTC__
#include "checks/screen/directed.h"
#endif

// Sign and magnitude as two's complement, which makes the zeros equal.
PORTABLE int16_t signed_value(struct encoding format, uint16_t code) {
    int16_t magnitude = magnitude_of(format, code);
    return (int16_t)(code & (uint16_t)sign_bit(format) ? -magnitude : magnitude);
}

PORTABLE uint16_t compare(struct rules r, uint16_t a, uint16_t b) {
    int16_t x = signed_value(r.format, a), y = signed_value(r.format, b);
    uint16_t less = bits_if(r.true_for & RELATION_LESS, r.true_bits),
             equal = bits_if(r.true_for & RELATION_EQUAL, r.true_bits);
    uint16_t greater = bits_if(r.true_for & RELATION_GREATER, r.true_bits),
             unordered = bits_if(r.true_for & RELATION_UNORDERED, r.true_bits);
    uint16_t ordered = x < y ? less : greater;
    ordered = x == y ? equal : ordered;
    return (code_is_nan(r.format, a) | code_is_nan(r.format, b)) ? unordered : ordered;
}

PORTABLE uint16_t unclamped_answer(struct rules r, struct operands x) {
    if (r.screen == SCREEN_COMPARE)
        return compare(r, (uint16_t)x.a, (uint16_t)x.b);
#ifdef __CUDACC_RTC__
    if (r.screen == SCREEN_FMA && r.round == ROUND_EVEN)
        return directed_answer(r.format, x);
#endif
    if (r.screen != SCREEN_MIN && r.screen != SCREEN_MAX)
        return narrow(r, evaluate_for_rounding(r, x));
    uint16_t chosen = extreme(r, (uint16_t)x.a, (uint16_t)x.b);
    return code_is_nan(r.format, chosen) ? (uint16_t)nan_code(r.format) : chosen;
}

PORTABLE uint16_t clamped(struct rules r, uint16_t code) {
    int16_t size = magnitude_of(r.format, code),
            kept = (int16_t)(size < r.clamp.greatest ? size : r.clamp.greatest);
    uint16_t number = (code & (uint16_t)sign_bit(r.format)) | bits_if(size >= r.clamp.least, (uint16_t)kept);
    return code_is_nan(r.format, code) ? r.clamp.for_nan
                                       : bits_if((uint16_t)(code & r.clamp.zeroing_bit) == 0, number);
}

PORTABLE uint16_t right_answer(struct rules r, struct operands x) {
    uint16_t code = unclamped_answer(r, x);
    return r.clamp.active ? clamped(r, code) : code;
}

// Zero when `got` is exact. Any NaN stands for the right one, unless the contract fixes it.
PORTABLE uint16_t mismatch(struct rules r, uint16_t got, uint16_t want) {
    int16_t nan_above = (int16_t)(r.fixed_nan ? nan_code(r.format) : infinity_code(r.format));
    if (r.screen != SCREEN_COMPARE)
        got = magnitude_of(r.format, got) > nan_above ? (uint16_t)nan_code(r.format) : got;
    return got ^ want;
}
