// Built once for each instruction set. fit.c bounds the rounding errors of exactly these steps. None is
// fused, so that every build gives the same enclosures.
#include "checks/runs/polynomial.h"
#include "checks/screen/isa_names.h"

enum { HALF_BLOCK = BLOCK / 2 };

// By synthetic division, the first coefficients in powers of the distance from a block's middle, in inputs.
static void recentre(const struct run_polynomial *p, double middle, double shifted[MOST_DEGREE + 1]) {
    double step = 1 / p->half_count, t = middle * step, scale = 1;
    memcpy(shifted, p->coefficients, sizeof p->coefficients);
    for (int j = 0; j <= p->block_degree; j++, scale *= step) {
        for (int k = p->degree; k > j; k--)
            shifted[k - 1] = shifted[k] * t + shifted[k - 1];
        shifted[j] *= scale;
    }
    for (int j = p->block_degree + 1; j <= MOST_DEGREE; j++)
        shifted[j] = 0;
}

PORTABLE double value_at(const double *c, int degree, double k) {
    double value = c[degree];
#pragma GCC unroll 12
    for (int j = degree - 1; j >= 0; j--)
        value = value * k + c[j];
    return value;
}

PORTABLE void enclose_freely(const double *c, int degree, double radius, int count,
                             struct enclosures *restrict ends) {
    for (int i = 0; i < count; i++) {
        double value = value_at(c, degree, i - HALF_BLOCK);
        ends->low[i] = value - radius;
        ends->high[i] = value + radius;
    }
}

PORTABLE void enclose_by_anchor(const double *c, int degree, double radius, int count, struct anchor a,
                                struct enclosures *restrict ends) {
    // How far from the line the function may be.
    double above = a.side > 0 ? __builtin_inf() : 0, below = a.side < 0 ? __builtin_inf() : 0;
    for (int i = 0; i < count; i++) {
        double k = i - HALF_BLOCK, value = value_at(c, degree, k), nearest = value + a.grid - a.grid;
        double low = value - radius, high = value + radius, least = nearest - below, most = nearest + above;
        bool on_the_line = nearest * a.divisor == a.slope * k + a.constant;
        ends->low[i] = (on_the_line & (low < least)) ? least : low;
        ends->high[i] = (on_the_line & (high > most)) ? most : high;
    }
}

void FOR_ISA(polynomial_enclose)(const struct run_polynomial *p, double first, struct true_values *values) {
    double c[MOST_DEGREE + 1], middle = first + HALF_BLOCK;
    struct anchor a = p->anchor;
    recentre(p, middle, c);
    a.constant += a.slope * middle;
    values->uniform = !p->block_degree && a.slope == 0;
    int count = values->uniform ? 1 : BLOCK;
    if (a.divisor != 0 && p->block_degree <= 1)
        enclose_by_anchor(c, 1, p->radius, count, a, &values->ends);
    else if (a.divisor != 0)
        enclose_by_anchor(c, MOST_DEGREE, p->radius, count, a, &values->ends);
    else if (p->block_degree <= 1)
        enclose_freely(c, 1, p->radius, count, &values->ends);
    else if (p->block_degree <= 3)
        enclose_freely(c, 3, p->radius, BLOCK, &values->ends);
    else if (p->block_degree <= 5)
        enclose_freely(c, 5, p->radius, BLOCK, &values->ends);
    else
        enclose_freely(c, MOST_DEGREE, p->radius, BLOCK, &values->ends);
}
