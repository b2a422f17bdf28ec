// The operations that take each row of a matrix by itself. checks/rows/truth.c defines them.
#pragma once

enum row_function {
    ROW_SOFTMAX = 1,
    ROW_LOG_SOFTMAX,
    ROW_LOGSUMEXP,
    ROW_AMAX,
    ROW_CUMSUM,
    ROW_MEAN,
    ROW_VAR,
    ROW_RMS_NORM,
    ROW_LAYER_NORM,
};

// Sets of them, with a bit for each.
enum {
    ROWS_SOFTMAX = 1 << ROW_SOFTMAX | 1 << ROW_LOG_SOFTMAX,
    ROWS_EXPONENTIAL = ROWS_SOFTMAX | 1 << ROW_LOGSUMEXP,
    ROWS_MAXIMUM = ROWS_EXPONENTIAL | 1 << ROW_AMAX,
    ROWS_NORM = 1 << ROW_RMS_NORM | 1 << ROW_LAYER_NORM,
    ROWS_CENTRED = 1 << ROW_VAR | 1 << ROW_LAYER_NORM,
    ROWS_SUMMING = ROWS_EXPONENTIAL | ROWS_NORM | 1 << ROW_CUMSUM | 1 << ROW_MEAN | 1 << ROW_VAR,
};
