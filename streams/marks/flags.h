// The exception flags of IEEE 754, clause 7, in TestFloat's bits.
#pragma once
#include "streams/cases.h"

enum { FLAG_INEXACT = 1, FLAG_UNDERFLOW = 2, FLAG_OVERFLOW = 4, FLAG_INFINITE = 8, FLAG_INVALID = 16 };

// The standard leaves these open, or has an operation for each way. Each adds one flag to some cases.
enum habit {
    HABIT_TINY_BEFORE,     // tininess is detected before rounding
    HABIT_INEXACT_INTEGER, // rounding to an integer may be inexact
    HABIT_SIGNALLING,      // a compare with a quiet NaN is invalid
    HABIT_INVALID_PRODUCT, // zero times infinity is invalid even beside a quiet NaN
    HABITS
};

// A file must keep to one way, which the first case that shows it sets.
struct habits {
    bool known[HABITS], has[HABITS];
    uint64_t line[HABITS]; // of that case; 0 if an option set it
    bool to_integer;       // the check rounds to one
};

// NULL, or why the check has no flags that are surely right.
const char *flags_obstacle(const struct check *check);

struct habits habits_of(const struct check *check, enum tininess tininess);
void habits_learn(struct habits *habits, const struct check *check, const struct cases *cases);

// The caller frees the text.
char *habits_text(const struct habits *habits);

// The right flags for a case whose result is exact. Returns false for any other.
bool flags_expected(const struct check *check, const struct habits *habits, struct operands x, uint64_t got,
                    uint8_t *flags);
