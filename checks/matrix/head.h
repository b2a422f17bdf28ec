// One head of attention, a query at a time: its intervals, and its true results.
#pragma once
#include "checks/matrix/judge.h"
#include "checks/matrix/products.h"

// The values of a head, with a line of n for each column. A NaN is held as 0.
struct head_values {
    double *lines, *drifts;
    struct line_facts *facts;
    bool *is_nan; // NULL unless some value is
    double largest;
    bool drift;
};

struct head {
    struct matrix_judge *judge;
    uint64_t keys, stride; // n, and the length of a line that is padded
    struct products scores;
    struct head_values values;
    double scale;

    // The caller sets these for each query. A key that the mask hides has a bias of -inf.
    uint64_t query;
    double *bias, *bias_drifts;

    double *room;
    mpfr_t *true_weights;
    bool has_true_weights;
};

// The queries and keys are the rows and the columns of its scores.
struct head head_new(struct matrix_judge *judge, struct lines_of queries, struct lines_of keys);
void head_clear(struct head *head);
typedef struct head Head;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Head, head_clear)

// From n rows of codes.
void head_read_values(struct head *head, struct encoding e, const void *codes);

// Whether a NaN value lies in a column under a key that is visible, or under one that is hidden.
bool head_meets_nan(const struct head *head, uint64_t column, bool visible);

// Fills in the judge's enclosures, and returns the largest score.
double head_enclose(struct head *head);

// A true_value, in head_truth.c.
void head_true_result(void *head, uint64_t column, mpfr_ptr value);
