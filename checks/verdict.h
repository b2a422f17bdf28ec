// From the evidence about one result to its class and cause. MPFR and the screens gather the evidence
// independently; the rule that weighs it is here, once.
#pragma once
#include "formats/portable.h"

// In order of precedence: a result is counted under the first cause that fits it.
enum cause {
    CAUSE_INPUT_FLUSHED,  // equal to the right result for the operands with their subnormals zeroed
    CAUSE_NAN_LOST,       // a number where NaN is right
    CAUSE_NAN_INVENTED,   // NaN where a number is right
    CAUSE_NAN_PAYLOAD,    // NaN, but not the one that the contract fixes
    CAUSE_NAN_COMPARE,    // a compare's wrong answer for a NaN operand
    CAUSE_ZERO_SIGN,      // the other zero; for a compare, zeros told apart
    CAUSE_RESULT_FLUSHED, // zero, where the true result is subnormal
    CAUSE_OVERFLOW,       // infinity against a finite value, or any wrong result past the format's range
    CAUSE_TIE,            // the other neighbour of a midpoint
    CAUSE_NEIGHBOUR,      // the other neighbour of the true result
    CAUSE_GROSS,          // none of those
    CAUSE_COUNT
};

#define CAUSE_BIT(name) (1 << CAUSE_##name)

// Evidence is 0 for an exact result. Otherwise it has a bit for each cause that fits, and these.
enum {
    CAUSE_BITS = (1 << CAUSE_COUNT) - 1,
    FLUSH_BITS = CAUSE_BIT(INPUT_FLUSHED) | CAUSE_BIT(RESULT_FLUSHED),
    SEEN_EXCUSE = 1 << 11, // an answer that the contract names: its route's, or the latitude of min and max
    SEEN_WRONG_ZERO = 1 << 12, // a zero whose sign is not the right result's
    SEEN_IN_BOUND = 1 << 13,
    SEEN_NEAR_BOUND = 1 << 14, // too close to the bound for a screen to say
    SEEN_UNFLUSHED = 1 << 15,  // a subnormal result, where the contract demands that those become zero
};

// A verdict is 0 for exact. Otherwise it has one cause's bit, and at most one of these.
enum { VERDICT_WITHIN = SEEN_IN_BOUND, VERDICT_UNSETTLED = SEEN_NEAR_BOUND };

// Beside VERDICT_WITHIN: a formula's true result could not be enclosed closely enough to class the result.
enum { VERDICT_UNDECIDED = SEEN_EXCUSE };

// What a contract makes of each kind of evidence.
struct allowance {
    uint16_t outright, unless_vetoed, vetoes;
};

PORTABLE uint16_t bits_if(bool condition, uint16_t bits) {
    return condition ? bits : 0;
}

// Compilers vectorise a mask more readily than a choice.
PORTABLE uint16_t mask16_if(bool condition) {
    return (uint16_t) - (int16_t)condition;
}

PORTABLE uint16_t verdict_of(uint16_t evidence, struct allowance allowance) {
    uint16_t cause = evidence & (uint16_t)-evidence;
    uint16_t open = bits_if((uint16_t)(evidence & allowance.vetoes) == 0, evidence);
    uint16_t grounds = (evidence & allowance.outright) | (open & allowance.unless_vetoed);
    return cause | (uint16_t)(grounds ? VERDICT_WITHIN : open & SEEN_NEAR_BOUND);
}

// Counters and witnesses are kept in a bin for each cause, failing ones first and then those within-ulp.
enum { BIN_COUNT = 2 * CAUSE_COUNT, WITNESSES_PER_BIN = 4 };

PORTABLE int bin_of(uint16_t verdict) {
    return 31 - leading_zeros((uint32_t)(verdict & CAUSE_BITS)) +
           (verdict & VERDICT_WITHIN ? CAUSE_COUNT : 0);
}

PORTABLE uint16_t verdict_of_bin(int bin) {
    return (uint16_t)(1 << bin % CAUSE_COUNT | (bin < CAUSE_COUNT ? 0 : VERDICT_WITHIN));
}

// As a result this is finite in every format and is no answer to a compare, so it cannot pass for any NaN.
enum { POISON_BYTE = 0x5a };

// One result that the audit wants. The sweep fills in all but the index.
struct sample {
    uint64_t index;
    uint32_t got;
    uint16_t verdict, taken;
};

enum { MAX_SAMPLES = 4096 };

// The slot of the stratum that an input lies in.
PORTABLE struct sample *sample_near(struct sample *samples, uint32_t stratum_bits, uint64_t index) {
    return samples + (index >> stratum_bits) % MAX_SAMPLES;
}
