// A comparison holds a subject against a second implementation, in place of the true result.
#pragma once
#include "checks/check.h"

// Its one cause, "differs".
enum { CAUSE_DIFFERS = CAUSE_GROSS };

// Which of two results that differ is right, where the check names an operation.
enum right_side { RIGHT_UNKNOWN, RIGHT_SUBJECT, RIGHT_OTHER, RIGHT_BOTH, RIGHT_NEITHER };
extern const char *const right_side_names[];

// How each side did on the inputs where the two differ: the subject first.
struct sides {
    uint64_t judged, exact[2], failing[2];
};

// Any NaN equals any NaN.
bool results_differ(struct encoding result, uint64_t got, uint64_t other);

// In codes, or 0 where either result is not finite.
double results_distance(struct encoding result, uint64_t got, uint64_t other);

// The check that judges one lane of either side. False if there is none.
bool check_for_sides(const struct check *check, struct check *for_sides);

enum right_side right_side_of(const struct check *check, struct operands x, uint64_t got, uint64_t other);

// The operation of a comparison that names none: it has as many operands as the two pieces of code use.
const struct operation *operation_of_code(const char *code, const char *other);
