#include "checks/interval/ends.h"
#include "operations/formula/enclosure.h"
#include <math.h>

// A value that needs more bits than this is too rare, and too costly, to have a place in a table.
enum { MOST_TRIES = 2 };

bool ends_leave_doubt(struct ends ends) {
    if (!(ends.low < ends.high))
        return false;
    double least = fabs(ends.low < 0 ? ends.high : ends.low),
           most = fabs(ends.low < 0 ? ends.low : ends.high);
    if (ends.low < 0 && ends.high > 0)
        return true;
    if (most <= 0x1p-300 || least >= 0x1p300)
        return false;
    return most > least * (1 + 0x1p-40) || f64_bits(least) >> 27 != (f64_bits(most) - 1) >> 27;
}

struct ends ends_of_code(struct encoding e, uint64_t bits) {
    struct real x = real_decode(e, bits);
    uint64_t dropped = x.significand & 0x7ff;
    x.significand -= dropped;
    double cut = real_value(x), beyond = dropped ? nextafter(cut, 2 * cut) : cut;
    return x.negative ? (struct ends){beyond, cut} : (struct ends){cut, beyond};
}

// Subnormal ends are slow, so they move outward.
static double normal_end(double end, double outward) {
    return !(fabs(end) < 0x1p-900) || end == 0 ? end
           : (end < 0) == (outward < 0)        ? copysign(0x1p-900, end)
                                               : 0;
}

static struct ends rounded_outward(mpfr_srcptr low, mpfr_srcptr high) {
    return (struct ends){normal_end(mpfr_get_d(low, MPFR_RNDD), -1),
                         normal_end(mpfr_get_d(high, MPFR_RNDU), 1)};
}

struct ends ends_of_rational(mpq_srcptr number) {
    MPFR_DECL_INIT(low, 53);
    MPFR_DECL_INIT(high, 53);
    mpfr_set_q(low, number, MPFR_RNDD);
    mpfr_set_q(high, number, MPFR_RNDU);
    return rounded_outward(low, high);
}

struct ends ends_of_formula(const struct formula *formula, struct encoding operand, uint64_t first,
                            uint64_t last, bool rounds_down) {
    struct formula_input input = {.ranges = first == last ? 0 : formula_result(formula)->depends_on,
                                  .rounds_down = rounds_down};
    bool falls = ends_of_code(operand, first).low > ends_of_code(operand, last).low;
    for (int i = 0; i < FORMULA_MOST_VARIABLES; i++) {
        input.variables[i] = real_decode(operand, falls ? last : first);
        input.highest[i] = real_decode(operand, falls ? first : last);
    }
    struct enclosure e = {.next_bits = 0};
    int tries = 0;
    do {
        formula_enclose(formula, &input, e.next_bits, &e);
        // An end that has more than 53 bits is passed in rounding, and one that has not is the value itself.
        if (mpfr_nan_p(e.low) || mpfr_equal_p(e.low, e.high))
            return rounded_outward(e.low, e.high);
    } while (e.next_bits && ++tries < MOST_TRIES);
    if (e.unknown || mpfr_inf_p(e.low) || mpfr_inf_p(e.high))
        return (struct ends){-INFINITY, INFINITY};
    // The value may equal an end.
    mpfr_nextbelow(e.low);
    mpfr_nextabove(e.high);
    return rounded_outward(e.low, e.high);
}
