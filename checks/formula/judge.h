#pragma once
#include "checks/check.h"
#include "checks/judgement.h"

typedef struct judgement judge_function(const struct check *check, struct operands x, uint64_t got);

// Runs the judge on each value that could make a difference within the enclosure of the true result, and
// raises the precision until they agree. If they still differ at the cap, a result fails only where it fails
// for them all.
struct judgement judge_formula(judge_function *judge, const struct check *check, struct operands x,
                               uint64_t got);

static inline bool formula_gives_integers(const struct check *check) {
    uint32_t kind = check->format->encoding.kind;
    return check->op->formula && (kind == KIND_SIGNED || kind == KIND_UNSIGNED);
}

bool formula_validate_integers(const struct check *check, GError **error);
