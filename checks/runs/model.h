// What is proven of a quantity over a whole run of inputs, as a function of t in [-1, 1].
// docs/function-screens.md explains the kinds.
#pragma once
#include "operations/formula/arb.h"

enum model_kind {
    MODEL_UNKNOWN,
    MODEL_NAN,
    MODEL_INFINITE,
    MODEL_ZERO,
    MODEL_NUMBER,      // a smooth function and its dust. Where that is zero, the zero's sign is not known
    MODEL_EXPONENTIAL, // plus or minus e to the power of such a number, which is nowhere near 0
};

// A size is kept as an exponential where its natural logarithm is above the first, or below minus the second.
// Up to the second, it can become a number again.
enum { LARGE_LOGARITHM = 16, FAR_LOGARITHM = 200 };

struct model {
    enum model_kind kind;
    bool negative; // of an infinity, a zero or an exponential

    // Taylor coefficients of the smooth function: about t = 0, and about every t at once. From `length` on
    // they are zero.
    arb_ptr at, over;
    slong length;

    // Dust is a term of which only a bound is known, and perhaps a sign, which is strict.
    arb_t dust; // a ball about zero
    int dust_sign;

    bool is_line; // it is exactly line[0] + line[1] * t
    mpq_t line[2];
};

// Models belong to the expansion that made them, and never change.
struct expansion {
    slong terms, bits;
    bool rounds_down; // so that an exact sum of zero is -0
    bool starved;     // a sum cancelled most of the bits
    GPtrArray *models;
};

typedef const struct model *model_ref;

struct expansion expansion_new(slong terms, slong bits, bool rounds_down);
void expansion_clear(struct expansion *e);

model_ref model_unknown(void);
model_ref model_of_double(struct expansion *e, double value);
model_ref model_of_line(struct expansion *e, mpq_srcptr constant, mpq_srcptr slope);
model_ref model_of_ball(struct expansion *e, arb_srcptr constant);
model_ref model_of_constant(struct expansion *e, void (*constant)(arb_ptr, slong));

// Dust of that sign, and no larger than e to that power.
model_ref model_of_dust(struct expansion *e, int sign, double logarithm);

// 1 or -1 if that is its strict sign throughout, and otherwise 0.
int model_sign(model_ref m);

bool model_smooth_part_vanishes(model_ref m);
bool model_is_dusty(model_ref m);

// Closed, and of the model's sign if it has one. Both are NaN for NaN, and they are -inf and inf if nothing
// is known.
struct span_of_values {
    double low, high;
};
struct span_of_values model_span(model_ref m);

// Whether it is one binary64 value throughout.
bool model_is_double(model_ref m, double *value);

// A tiny exponential becomes dust, and one that is not huge becomes its series. All else stays as it is.
model_ref model_as_number(struct expansion *e, model_ref x);

model_ref model_negated(struct expansion *e, model_ref x);
model_ref model_sum(struct expansion *e, model_ref x, model_ref y);
model_ref model_difference(struct expansion *e, model_ref x, model_ref y);
model_ref model_product(struct expansion *e, model_ref x, model_ref y);
model_ref model_quotient(struct expansion *e, model_ref x, model_ref y);
model_ref model_exp(struct expansion *e, model_ref x);
model_ref model_log(struct expansion *e, model_ref x); // of a positive one

// A function that is smooth wherever Arb gives it a finite series, in the form of Arb's own.
typedef void series_function(arb_ptr result, arb_srcptr x, slong x_length, slong terms, slong bits);
model_ref model_apply(struct expansion *e, series_function *f, model_ref x);
