// Judges scale * x y + beta * old + bias, where x y is a plane of sums of products: one product of a batch,
// or one group of one image. docs/matrix-bounds.md proves the intervals.
#pragma once
#include "checks/matrix/judge.h"
#include "checks/matrix/products.h"

// Codes that are added to each row of a plane.
struct addend {
    const void *codes; // NULL if there are none
    struct encoding encoding;
    uint64_t start, row_step, column_step; // in elements
    double factor;
    double *values, *drifts; // of the row at hand
};

struct plane {
    struct matrix_judge *judge;
    struct products products;
    double scale;
    uint32_t block_scales; // how many of the two sides have them
    struct addend addends[2];
    uint64_t row; // at hand

    // The rest follows from the contract.
    double other_steps; // the factor that a term meets outside its sum
    double exact_span,
        exact_least; // a multiple of a unit of at least the second is exact up to so many units
    double largest, narrowings;
};

// The caller then sets the addends, except for their room.
struct plane plane_new(struct matrix_judge *judge, struct lines_of rows, struct lines_of columns,
                       uint64_t length);
void plane_clear(struct plane *plane);
typedef struct plane Plane;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plane, plane_clear)

// Its rows are those of `out` from `first_row` on. The lines may have changed since the last call.
bool plane_judge(struct plane *plane, uint64_t first_row, GError **error);
