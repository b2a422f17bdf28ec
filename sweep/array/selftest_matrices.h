// Holds the matrix operations' screens against MPFR. It runs on the host, whatever the device.
#pragma once
#include "sweep/selftest_tools.h"

void selftest_add_matrix_checks(GArray *checks);

static inline bool is_matrix_check(const struct check *check) {
    enum operation_kind kind = check->op->kind;
    return kind == OPERATION_MATMUL || kind == OPERATION_ATTENTION || kind == OPERATION_CONV2D;
}

// The cases that selftest_matrices will report as progress.
uint64_t selftest_matrix_inputs(const struct selftest *test);

bool selftest_matrices(struct selftest *test, const struct check *check, GError **error);
