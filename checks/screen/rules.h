// All that a screen needs to know of an operation, its formats and a contract, as plain numbers.
#pragma once
#include "checks/verdict.h"
#include "formats/encoding.h"
#include "operations/relation.h"

// Each row is a screen: its name and the bytes in one operand.
// clang-format off
#define SCREENS(X) \
    X(ADD, 2) \
    X(SUB, 2) \
    X(MUL, 2) \
    X(DIV, 2) \
    X(FMA, 2) \
    X(FROM_F32, 4) \
    X(FROM_I32, 4) \
    X(FROM_U32, 4) \
    X(FROM_F64, 8) \
    X(FROM_I64, 8) \
    X(FROM_U64, 8) \
    X(MIN, 2) \
    X(MAX, 2) \
    X(COMPARE, 2)
// clang-format on

#define SCREEN_NAME(name, bytes) SCREEN_##name,
enum vector_screen { SCREEN_NONE, SCREENS(SCREEN_NAME) SCREEN_COUNT };

// A rounding mode as numbers, so that one loop without branches serves all six. A magnitude rounds up when
// its spare bits exceed a threshold, and one bit of its code, the sign or the last, picks between two
// thresholds.
struct rounder {
    uint16_t deciding_bit, threshold_if_clear, threshold_if_set;
    uint32_t zero_flip; // binary32's sign bit where an exact zero sum is -0
};

// What a contract does to the correctly rounded result.
struct clamp {
    uint16_t active;
    int16_t least, greatest; // smaller magnitudes become zero, and larger ones the greatest
    uint16_t zeroing_bit;    // the sign, where negative results become +0
    uint16_t for_nan;
};

enum route { ROUTE_NONE, ROUTE_F32, ROUTE_F64, ROUTE_UNFUSED };

struct rules {
    uint32_t screen;
    struct encoding format, operand; // for a compare, both are the operands'
    uint32_t round;
    struct rounder rounder;
    uint32_t error_within, error_failing; // error keys up to the first pass, and from the second fail
    struct allowance allowance;
    struct clamp clamp;
    uint16_t
        flushed_operands; // subnormal operands must count as zero; they are zeroed before a screen sees them
    uint16_t true_for, true_bits;  // a compare's relations, and its answer for them
    uint16_t keeps_nan;            // min and max give NaN for any NaN operand
    uint16_t fixed_nan;            // only nan_code() is a right NaN
    uint16_t via_f32;              // rounding to nearest binary32 first is excused
    uint16_t loose_order;          // min and max may give either zero, and NaN for a signalling operand
    uint16_t flush_twice;          // a result that follows from flushed operands may be flushed in turn
    uint16_t route, swapped_lanes; // of a fault model
};

// binary32 holds 23 fraction bits, so this many lie below the format's last place.
PORTABLE uint32_t spare_bits(struct encoding format) {
    return 23 - format.fraction_bits;
}

PORTABLE struct rules with_rounding(struct rules r, uint32_t round) {
    uint16_t half = (uint16_t)(1u << (spare_bits(r.format) - 1)), never = (uint16_t)(2 * half - 1);
    bool directed = round == ROUND_DOWN || round == ROUND_UP,
         nearest = round == ROUND_EVEN || round == ROUND_AWAY;
    r.round = round;
    r.rounder.deciding_bit = directed ? (uint16_t)sign_bit(r.format) : 1;
    r.rounder.threshold_if_clear = nearest ? (uint16_t)(half - (round == ROUND_AWAY))
                                           : bits_if(round == ROUND_ZERO || round == ROUND_DOWN, never);
    r.rounder.threshold_if_set = nearest ? (uint16_t)(half - 1) : bits_if(round != ROUND_DOWN, never);
    r.rounder.zero_flip = round == ROUND_DOWN ? 0x80000000u : 0;
    return r;
}

PORTABLE uint32_t screen_arity(struct rules r) {
    return r.screen == SCREEN_FMA ? 3 : r.operand.width > 16 ? 1 : 2;
}

PORTABLE bool has_bound(struct rules r) {
    return r.error_failing > 1 || r.allowance.unless_vetoed & CAUSE_BIT(NEIGHBOUR);
}
