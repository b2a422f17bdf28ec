#include "checks/runs/anchor.h"
#include <math.h>

// A value on the grid has 35 bits and a divisor 16, so their product is exact, and so is the line.
enum { GRID_BITS = 35, MOST_DIVISOR = 1 << 16, PIECES = 8 };

// A function that keeps further than this from a line, for its size, is told from it without an anchor.
static const double HUGGING = 0x1p-42;

// The denominator of a short fraction that is very near a slope's significand, as 3/5 is near mish's; or 1.
// It comes from the continued fraction, and is only a guess.
static double divisor_of(double slope) {
    int exponent = 0;
    double x = frexp(fabs(slope), &exponent), rest = x, divisor = 1, before = 0;
    while (fabs(x * divisor - rint(x * divisor)) > HUGGING * 4 * divisor) {
        rest = 1 / (rest - floor(rest));
        double next = floor(rest) * divisor + before;
        if (!(next <= MOST_DIVISOR))
            return 1;
        before = divisor;
        divisor = next;
    }
    return divisor;
}

static bool propose(const struct run_polynomial *p, double divisor, struct anchor *a) {
    const double *c = p->coefficients;
    double size = 0;
    for (int k = 0; k <= p->degree; k++)
        size += fabs(c[k]);
    double place = ldexp(1, ilogb(size) + 2 - GRID_BITS);
    *a = (struct anchor){rint(c[0] * divisor / place) * place,
                         rint(c[1] / p->half_count * divisor / place) * place, divisor, place * 0x1.8p52};
    double apart = fabs(c[0] - a->constant / divisor) + fabs(c[1] - a->slope * p->half_count / divisor);
    for (int k = 2; k <= p->degree; k++)
        apart += fabs(c[k]);
    // A run that may hold a zero gets none, since the line cannot tell the zero's sign.
    return fabs(c[0]) > 0.51 * size && apart <= HUGGING * size &&
           fabs(a->slope) * p->half_count <= 2 * size * divisor;
}

// Horner's rule on a ball is tight only where the ball is narrow, so the run is taken in pieces.
static int sign_throughout(struct expansion *e, model_ref m) {
    arb_t t, value;
    int signs = 0;
    arb.arb_init(t);
    arb.arb_init(value);
    for (int piece = 0; piece < PIECES; piece++) {
        arb.arb_set_d(t, (2.0 * piece + 1) / PIECES - 1);
        arb.mag_set_d(arb_radref(t), 1.0 / PIECES);
        arb._arb_poly_evaluate(value, m->at, e->terms - 1, t, 64);
        arb.arb_add_error(value, m->over + e->terms - 1);
        arb.arb_add_error(value, m->dust);
        signs += arb.arb_is_positive(value) - arb.arb_is_negative(value);
    }
    arb.arb_clear(value);
    arb.arb_clear(t);
    return signs / PIECES;
}

static model_ref residual_of(struct expansion *e, model_ref m, struct anchor a, double half_count) {
    mpq_t constant, slope;
    mpq_inits(constant, slope, NULL);
    mpq_set_d(constant, a.constant);
    mpq_set_d(slope, a.slope * half_count);
    model_ref line = model_of_line(e, constant, slope);
    mpq_clears(constant, slope, NULL);
    return model_difference(e, model_product(e, m, model_of_double(e, a.divisor)), line);
}

enum anchor_search find_anchor(struct expansion *e, model_ref m, struct run_polynomial *p) {
    struct anchor a;
    if (!propose(p, 1, &a) && !propose(p, divisor_of(p->coefficients[1]), &a))
        return ANCHOR_SETTLED;
    model_ref residual = residual_of(e, m, a, p->half_count);
    bool is_number = residual->kind == MODEL_NUMBER, flat = is_number && model_smooth_part_vanishes(residual);
    a.side = model_sign(residual) || !is_number || flat ? model_sign(residual) : sign_throughout(e, residual);
    if (a.side || residual->kind == MODEL_ZERO || (flat && !model_is_dusty(residual)))
        p->anchor = a;
    if (a.side || !is_number || flat)
        return ANCHOR_SETTLED;
    return arb.arb_contains_zero(residual->at) && !arb.arb_is_exact(residual->at) ? ANCHOR_NEEDS_BITS
                                                                                  : ANCHOR_NEEDS_TERMS;
}
