// The thorough half of a screen: how far a result is from the truth, and which causes fit it.
#pragma once
#include "checks/screen/answer.h"

// The true result's position, with two marks above infinity's.
enum { PAST_INFINITY_BEYOND = 1, PAST_INFINITY_NAN = 2 };

PORTABLE uint32_t true_position(struct encoding format, struct wide w) {
    int32_t magnitude = (int32_t)(w.odd & ~F32_SIGN), infinity = infinity_position(format);
    int32_t position = magnitude_position(format, magnitude);
    uint32_t past_range = (uint32_t)(magnitude - infinity) - rebias(format);
    if (rebias(format))
        position = past_range < F32_INFINITY - (uint32_t)infinity - rebias(format)
                       ? infinity + PAST_INFINITY_BEYOND
                       : position;
    else
        position = w.beyond ? infinity + PAST_INFINITY_BEYOND : position;
    position = magnitude > (int32_t)F32_INFINITY ? infinity + PAST_INFINITY_NAN : position;
    return (uint32_t)position | (w.odd & F32_SIGN);
}

// Where a clamp changes the right answer, the clamped value is the truth.
PORTABLE uint32_t clamped_position(struct rules r, uint32_t position, uint16_t unclamped) {
    uint32_t code = clamped(r, unclamped);
    uint32_t exact = (code & (uint32_t)nan_code(r.format)) << spare_bits(r.format) |
                     (code << (32 - r.format.width) & F32_SIGN);
    return code == unclamped ? position : exact;
}

// A clamp at zero may leave -0 as it is. A compulsory flush leaves no subnormal.
PORTABLE uint16_t clamp_evidence(struct rules r, uint16_t unclamped, uint16_t got) {
    uint16_t negative_zero = (uint16_t)sign_bit(r.format);
    bool applies = r.clamp.zeroing_bit != 0;
    r.clamp.zeroing_bit = 0;
    int16_t size = magnitude_of(r.format, got);
    return bits_if(applies & (got == negative_zero) & (clamped(r, unclamped) == negative_zero), SEEN_EXCUSE) |
           bits_if((size > 0) & (size < r.clamp.least), SEEN_UNFLUSHED);
}

// An error key is the binary32 pattern of the error in units of 2^-spare_bits() ulp, with the sign bit taken
// as a ninth exponent bit: errors reach 2^261 ulp. Keys compare as the errors do. Zero means not measured.
PORTABLE uint32_t error_key(struct encoding format, uint32_t truth, uint16_t got) {
    int32_t t = (int32_t)(truth & ~F32_SIGN), g = (int32_t)(got & (uint32_t)nan_code(format))
                                                  << spare_bits(format);
    int32_t t_binade = larger(t & (int32_t)F32_INFINITY, (int32_t)F32_MIN_NORMAL);
    int32_t g_binade = larger(g & (int32_t)F32_INFINITY, (int32_t)F32_MIN_NORMAL);
    // Significands as integers, so that no subnormal float arises. 2^60 apart, the smaller is lost anyway.
    float t_significand = (float)(t - t_binade + (int32_t)F32_MIN_NORMAL);
    float g_significand = (float)(g - g_binade + (int32_t)F32_MIN_NORMAL);
    int32_t apart = larger(g_binade - t_binade, -(60 << 23)), scaled = smaller(apart, 60 << 23);
    uint32_t opposite = (truth ^ (uint32_t)got << (32 - format.width)) & F32_SIGN;
    float error = g_significand * f32_of((uint32_t)(scaled + (127 << 23)) | opposite) - t_significand;
    uint32_t key = (f32_bits(error) & ~F32_SIGN) + (uint32_t)(apart - scaled);
    return larger(t, g) < infinity_position(format) ? key : 0;
}

PORTABLE uint16_t bound_evidence(struct rules r, uint32_t key) {
    uint32_t seen = key - 1 < r.error_failing - 1 ? SEEN_NEAR_BOUND : 0;
    return (uint16_t)(key - 1 < r.error_within ? (uint32_t)SEEN_IN_BOUND : seen);
}

// The evidence that the true result's position gives, or 0 if `got` is exact.
PORTABLE uint16_t rounding_evidence(struct rules r, uint16_t code, uint16_t rest, uint16_t got) {
    int16_t infinity = (int16_t)infinity_code(r.format), t = magnitude_of(r.format, code);
    uint16_t mark = bits_if(t == infinity, rest);
    bool nan = mark == PAST_INFINITY_NAN, beyond = mark == PAST_INFINITY_BEYOND;
    uint16_t half = (uint16_t)(1u << (spare_bits(r.format) - 1));
    code = beyond ? (uint16_t)(code - 1) : code;
    rest = beyond ? (uint16_t)(2 * half - 1) : rest;
    bool up = rest_rounds_up(r.rounder, code, rest);
    uint16_t above = (uint16_t)(code + (rest < 1 ? rest : 1)), want = up ? above : code,
             other = up ? code : above;

    int16_t g = magnitude_of(r.format, got), w = magnitude_of(r.format, want);
    bool same_sign = (uint16_t)((got ^ code) & (uint16_t)sign_bit(r.format)) == 0;
    uint16_t seen = CAUSE_BIT(GROSS) | bits_if(beyond, CAUSE_BIT(OVERFLOW));
    seen |= bits_if(got == other, rest == half ? CAUSE_BIT(TIE) : CAUSE_BIT(NEIGHBOUR));
    // Infinity where a number is right, or the largest number where infinity is.
    int16_t overflowed = (int16_t)(w == infinity ? infinity - 1 : infinity);
    seen |= bits_if(same_sign & (g == overflowed), CAUSE_BIT(OVERFLOW));
    uint16_t if_tiny = w == 0 ? CAUSE_BIT(ZERO_SIGN) : CAUSE_BIT(RESULT_FLUSHED);
    seen |= bits_if(g == 0, bits_if(t < (int16_t)min_normal_code(r.format), if_tiny) |
                                bits_if(!same_sign, SEEN_WRONG_ZERO));
    seen = nan ? (uint16_t)CAUSE_BIT(NAN_LOST) : bits_if(got != want, seen);
    uint16_t wrong_nan =
        bits_if(got != (uint16_t)nan_code(r.format), (uint16_t)(r.fixed_nan * CAUSE_BIT(NAN_PAYLOAD)));
    return g > infinity ? nan ? wrong_nan : (uint16_t)CAUSE_BIT(NAN_INVENTED) : seen;
}

PORTABLE uint16_t compare_evidence(struct rules r, uint16_t a, uint16_t b, uint16_t got) {
    bool zeros = ((int16_t)(magnitude_of(r.format, a) | magnitude_of(r.format, b)) == 0) & (a != b);
    uint16_t seen = bits_if(code_is_nan(r.format, a) | code_is_nan(r.format, b), CAUSE_BIT(NAN_COMPARE)) |
                    bits_if(zeros, CAUSE_BIT(ZERO_SIGN));
    return CAUSE_BIT(GROSS) | bits_if((got == 0) | (got == r.true_bits), seen);
}

PORTABLE bool code_is_signalling(struct encoding format, uint16_t code) {
    return code_is_nan(format, code) & ((uint16_t)(code & (uint16_t)(min_normal_code(format) / 2)) == 0);
}

PORTABLE uint16_t order_evidence(struct rules r, uint16_t a, uint16_t b, uint16_t got) {
    bool zeros = (int16_t)(magnitude_of(r.format, a) | magnitude_of(r.format, b)) == 0;
    bool signalling = code_is_signalling(r.format, a) | code_is_signalling(r.format, b);
    return bits_if((zeros & ((got == a) | (got == b))) |
                       (signalling & (r.keeps_nan == 0) & code_is_nan(r.format, got)),
                   SEEN_EXCUSE);
}

PORTABLE uint16_t route_evidence(struct rules r, struct wide w, uint16_t got) {
    return bits_if(mismatch(r, got, clamped(r, narrow(r, w.nearest))) == 0, SEEN_EXCUSE);
}

PORTABLE uint64_t flush(struct encoding e, uint64_t bits) {
    return ((e.kind == KIND_FLOAT) & ((bits & infinity_code(e)) == 0)) ? bits & sign_bit(e) : bits;
}

PORTABLE struct operands flush_all(struct encoding e, struct operands x) {
    return operands_of(flush(e, x.a), flush(e, x.b), flush(e, x.c));
}

// `flushed_want` is the right answer for the operands with their subnormals zeroed.
PORTABLE uint16_t flush_evidence(struct rules r, uint16_t flushed_want, uint16_t got) {
    uint16_t exponent = flushed_want & (uint16_t)infinity_code(r.format);
    uint16_t kept = exponent || !r.flush_twice ? 0xffff : (uint16_t)sign_bit(r.format);
    return bits_if((mismatch(r, got, flushed_want) == 0) | (got == (uint16_t)(flushed_want & kept)),
                   CAUSE_BIT(INPUT_FLUSHED));
}
