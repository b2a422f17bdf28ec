// Takes a function through the cases of an array operation, as a run does, but only as far as the first that
// fails.
#pragma once
#include "checks/check.h"
#include "enumerators/array_case.h"
#include "include/conform.h"

struct case_trial {
    struct check check;
    conform_function *function;
    void *context;
    enum depth depth;
    uint64_t seed;
    uint64_t start, stride; // of the cases that it takes; a stride of 0 is 1
    // Optional: a case that cannot reach a mutant's fault need not be made.
    bool (*is_wanted)(const void *context, const struct array_case *array_case);
};

struct check check_with_terms(const char *op, const char *format, const char *terms);

// Returns the failure in words, or NULL. The caller frees it.
char *first_failure(struct case_trial trial);
