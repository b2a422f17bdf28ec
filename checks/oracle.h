// Right answers from MPFR, or for a formula from Arb: checks/formula/truth.h.
#pragma once
#include "checks/check.h"
#include "enumerators/block.h"
#include "formats/real.h"

struct operand_encodings {
    struct encoding a, b, c;
};

static inline struct operand_encodings encodings_of(const struct check *check) {
    return (struct operand_encodings){operand_encoding(check, 0), operand_encoding(check, 1),
                                      operand_encoding(check, 2)};
}

static inline struct operands flush_operands(const struct check *check, struct operands x) {
    struct operand_encodings e = encodings_of(check);
    return operands_of(flush_subnormal(e.a, x.a), flush_subnormal(e.b, x.b), flush_subnormal(e.c, x.c));
}

// Before anything else here is asked about a formula. It fails if Arb is not installed.
bool oracle_open(const struct check *check, GError **error);

// The true result, rounded to odd in 64 bits. Not for predicates or bit casts. For a formula, it is only sure
// to round as the true result does.
struct real oracle_value(const struct check *check, struct operands x);

// The bits of the right result, and the three steps to it: the operands as the contract reads them, the
// correctly rounded result for those, and the contract's clamps.
uint64_t oracle_answer(const struct check *check, struct operands x);
struct operands oracle_operands(const struct check *check, struct operands x);
uint64_t oracle_unclamped(const struct check *check, struct operands x);
uint64_t oracle_clamp(const struct check *check, uint64_t bits);

// A conversion or a formula into an integer format, which clamps to that format's range.
uint64_t oracle_integer(const struct check *check, struct operands x, enum rounding round);

// Whether the contract leaves the result of such a conversion free. Range is judged after rounding.
bool oracle_is_unspecified(const struct check *check, struct operands x);

// oracle_unclamped for a block, where the operands have one format and the result 16 bits. For a compare it
// gives each pair's enum relation.
void oracle_answer_block(const struct check *check, const struct block *block, uint16_t *answers);

// The bits of a true result rounded to nearest in a wider format, and then as the contract says.
uint64_t oracle_via(const struct check *check, const struct format *wider, struct real truth);

// Any NaN stands for any other, unless the contract or the operation fixes it.
bool oracle_same(const struct check *check, uint64_t got, uint64_t want);

// The distance of a finite `got` from a finite true result, in units of that result's last place. It is
// rounded up, so it is at most a bound exactly when the true distance is.
double oracle_error(const struct check *check, struct operands x, uint64_t got);

// The same, where the true result is the code `want`.
double oracle_distance(struct encoding e, uint64_t want, uint64_t got);

// The same, for any true result, which it overwrites.
double oracle_ulps(mpfr_ptr truth, struct encoding e, uint64_t got);

// Rounded to odd in 64 bits.
struct real oracle_real(mpfr_srcptr value);
void oracle_set(mpfr_ptr value, struct real x);

// The true result in any precision, or a formula's in 128 bits. Returns whether it was rounded.
bool oracle_evaluate(mpfr_ptr result, const struct check *check, struct operands x);
