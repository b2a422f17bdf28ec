#include "checks/interval/ends.h"
#include "operations/formula/enclosure.h"
#include <math.h>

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
