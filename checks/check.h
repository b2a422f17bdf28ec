// A check is what a subject's results are held against: an operation, its formats and a contract.
#pragma once
#include "checks/accuracy/kind.h"
#include "checks/array/terms.h"
#include "checks/screen/rules.h"
#include "checks/stochastic/terms.h"
#include "enumerators/space.h"
#include "formats/format.h"
#include "operations/operation.h"
#include "support/error.h"

// Whether bounds apply to exact results of a zero, an infinity or a NaN. Usually `ulp` alone does.
enum special_cases { SPECIAL_CASES_USUAL, SPECIAL_CASES_EXACT, SPECIAL_CASES_BOUNDED };

// Whether a bound reaches across the largest number: docs/bounds.md.
enum overflow_rule { OVERFLOW_USUAL, OVERFLOW_AS_NEXT, OVERFLOW_PAST_LARGEST, OVERFLOW_EITHER };

// All zero is the default: correct rounding to nearest even.
struct contract {
    enum rounding round;
    enum overflow_rule overflow;
    struct random_terms random; // of ROUND_STOCHASTIC

    // Results inside any of these bounds are within-ulp. 0 is no bound.
    double ulp;       // from the true result, in units of its last place
    double steps;     // from the correctly rounded result, in codes
    double abs_error; // from the true result
    double rel_error; // from the true result, over its size; a subnormal result gets half an ulp more

    // What is permitted.
    bool flush_inputs;  // subnormal operands may count as zero
    bool flush_results; // subnormal results may become zero
    bool any_zero;      // the sign of a zero result is free
    bool via_f32;       // the result may be rounded to nearest binary32 first
    bool any_order;     // cmadd may nest its two fmas either way
    bool any_nan_bits;  // neg, abs and copysign may give any NaN for a NaN
    bool
        any_out_of_range; // a conversion to an integer is free for NaN, and where the format lacks the result

    // What is required.
    bool fixed_nan;          // a NaN result is all ones below the sign
    bool strict_order;       // min and max put -0 below +0, and pass over signalling NaNs as over quiet ones
    bool must_flush_inputs;  // subnormal operands count as zero
    bool must_flush_results; // subnormal results become zero
    bool unit_range;         // results are clamped to [0, 1], and NaN gives 0
    bool relu;               // negative results give 0
    bool saturate;           // infinite results give the largest finite number
    bool nan_to_top_bit;     // NaN converts to the integer with only its top bit set, and not to 0
    bool must_keep_subnormals; // no bound excuses a zero where the right result is subnormal

    // The finer points of the bounds.
    const struct bound_formula *formulas[BOUND_KINDS]; // where one is set, its number above is 0
    bool reaches_limits; // no bound applies where the right result is the one for an infinite operand
    bool faithful;       // either neighbour of the true result will do
    bool lower_ulp;      // the ulp of a power of two is the gap below it
    bool flush_in_bound; // either zero will do where a bound reaches below the least normal number
    enum special_cases special_cases;
};

static inline bool contract_has_formulas(const struct contract *c) {
    return c->formulas[BOUND_ULP] || c->formulas[BOUND_ABSOLUTE] || c->formulas[BOUND_RELATIVE];
}

// How a predicate says "true": 1, the format's 1.0, or 16 ones.
enum answer { ANSWER_FLAG, ANSWER_NUMBER, ANSWER_MASK };

struct check {
    const struct operation *op;
    const struct format *format; // of the result, or of a predicate's operands
    const struct format *from;   // of the operands or input arrays; NULL if that is `format`
    struct contract contract;
    struct array_terms array;
    enum answer answer;
    bool packed;                                  // a call takes two lanes, the low one first
    const struct format *operands[MOST_OPERANDS]; // where one is set, it overrides `from` and `format`
    const char *against; // a second implementation's code, interned, which then is the reference; or NULL
    const char *domain;  // see enumerators/intervals.h
    const char *profile; // interned, or NULL: checks/accuracy/profile.h
    const struct assumption *assumption; // only while a formula is being judged: checks/formula/truth.h
};

extern const char *const answer_names[];

// The first is the prototype with the check's formats. The second is what the family makes of that.
struct signature usual_signature(const struct check *check);
struct signature check_signature(const struct check *check);

static inline bool check_is_stochastic(const struct check *check) {
    return check->contract.round == ROUND_STOCHASTIC;
}

// The operands of a call on single values: the operation's, and then any random word.
static inline uint32_t check_arity(const struct check *check) {
    return operation_arity(check->op) + (check->contract.random.random_bits > 0);
}

const struct format *word_format(const struct check *check);

// The same as the signature's, for loops that run once for each result.
static inline const struct format *operand_format(const struct check *check, uint32_t i) {
    if (check->contract.random.random_bits && check->op && i == operation_arity(check->op))
        return word_format(check);
    return check->operands[i] ? check->operands[i] : check->from ? check->from : check->format;
}

static inline struct encoding operand_encoding(const struct check *check, uint32_t i) {
    return operand_format(check, i)->encoding;
}

// "f32", or "bf16,f32" where they differ. The caller frees it.
char *operand_formats_text(const struct check *check);

bool check_operands_agree(const struct check *check); // in their format

// Whether a constant `ulp`, if that, is all there is to its bounds. The vector screens know no others.
bool bounds_are_plain(const struct check *check);

// A packed predicate with a flag for its answer: true when both lanes are.
static inline bool check_joins_lanes(const struct check *check) {
    return check->packed && operation_is_predicate(check->op) && check->answer == ANSWER_FLAG;
}

// Such a predicate walks its space in each lane, with the other lane true and again with it false.
static inline uint32_t check_passes(const struct check *check) {
    return check_joins_lanes(check) ? 4 : 1;
}

// How many inputs of the space one call takes.
static inline uint32_t check_lanes(const struct check *check) {
    return check->packed && !check_joins_lanes(check) ? 2 : 1;
}

// Of one lane. A flag is an unsigned 0 or 1.
struct encoding check_result(const struct check *check);
uint16_t check_true_bits(const struct check *check);

// Whether the result is a floating-point number that has been rounded.
bool check_rounds(const struct check *check);

// Whether a NaN result is the operand's NaN, with only its sign bit changed (IEEE 754, 5.5.1).
static inline bool check_keeps_nan_bits(const struct check *check) {
    return check->op->sign_only && !check->contract.any_nan_bits && !check->contract.fixed_nan &&
           operand_format(check, 0) == check->format;
}

struct domain check_domain(const struct check *check, uint64_t seed);
struct domain call_domain(const struct check *check, uint64_t seed); // with any random word

// The second is what the family makes of the first.
struct space usual_space(const struct check *check, enum depth depth, uint64_t seed);
struct space check_space(const struct check *check, enum depth depth, uint64_t seed);
struct allowance check_allowance(const struct check *check);

// Whether operands that were flushed may give a result that is flushed too, and still count as that cause.
bool check_flushes_twice(const struct check *check);

// Whether its screen is a table of MPFR's answers: checks/screen/table.h.
bool check_is_tabled(const struct check *check);

// The screen is SCREEN_NONE where a table or MPFR judges every result.
enum vector_screen check_screen(const struct check *check);
struct rules check_rules(const struct check *check);

// The error in ulps that a screen's key stands for.
double error_of_key(struct encoding format, uint32_t key);
