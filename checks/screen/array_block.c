#include "checks/screen/array_block.h"
#include "checks/screen/isa_names.h"
#include "formats/real.h"
#include <math.h>

PORTABLE double greater(double a, double b) {
    return a > b ? a : b;
}

// A code's fields, moved to a double's places, are its value but for the bias.
PORTABLE void decode_width(struct encoding e, const void *codes, uint32_t bytes, uint64_t n,
                           double *restrict values) {
    uint64_t sign = sign_bit(e), kept = ~sign & ~(code_unit(e) - 1), largest = largest_code(e);
    uint64_t infinity = has_infinity(e) ? code_for_infinity(e) : UINT64_MAX;
    uint64_t lone_nan = e.specials == SPECIALS_SIGN_NAN ? sign : UINT64_MAX;
    uint64_t shift = 52 - e.fraction_bits, sign_shift = 64 - e.width, normal = min_normal_code(e);
    double lowest = ldexp(1, least_exponent(e));
    uint64_t rebias = f64_bits(lowest) - (UINT64_C(1) << 52);
    for (uint64_t i = 0; i < n; i++) {
        uint64_t code = load_bits(codes, bytes, i), size = code & kept;
        double ordinary = f64_of((size << shift) + rebias);
        double subnormal = f64_of((size << shift) + f64_bits(lowest)) - lowest;
        double value = size < normal ? subnormal : ordinary;
        value = ((size > largest) | (code == lone_nan)) ? NAN : value;
        value = size == infinity ? INFINITY : value;
        values[i] = f64_of(f64_bits(value) | (code & sign) << sign_shift);
    }
}

static void decode(struct encoding e, const void *codes, uint64_t n, double *restrict values) {
    if (e.width <= 8)
        decode_width(e, codes, 1, n, values);
    else if (e.width <= 16)
        decode_width(e, codes, 2, n, values);
    else
        decode_width(e, codes, 4, n, values);
}

// e^x = 2^k e^r with |r| < 0.3466. The high part of ln 2 has 32 bits, so its product with k is exact.
static void exponentials(double *values, uint64_t n) {
    static const double LOG2_E = 0x1.71547652b82fep0, LN2_HIGH = 0x1.62e42feep-1,
                        LN2_LOW = 0x1.a39ef35793c76p-33;
    static const double ROUNDER = 0x1.8p52;
    static const double inverse_factorials[] = {1.0,
                                                1.0,
                                                1.0 / 2,
                                                1.0 / 6,
                                                1.0 / 24,
                                                1.0 / 120,
                                                1.0 / 720,
                                                1.0 / 5040,
                                                1.0 / 40320,
                                                1.0 / 362880,
                                                1.0 / 3628800,
                                                1.0 / 39916800,
                                                1.0 / 479001600,
                                                1.0 / 6227020800};
    for (uint64_t i = 0; i < n; i++) {
        double x = greater(values[i], LEAST_EXP_ARGUMENT), shifted = x * LOG2_E + ROUNDER,
               k = shifted - ROUNDER;
        double r = (x - k * LN2_HIGH) - k * LN2_LOW, series = inverse_factorials[13];
#pragma GCC unroll 13
        for (int j = 12; j >= 0; j--)
            series = series * r + inverse_factorials[j];
        double power = f64_of(f64_bits(series) + (f64_bits(shifted) << 52));
        values[i] = values[i] < LEAST_EXP_ARGUMENT ? 0 : power;
    }
}

enum { WAYS = 8 };

struct running_sums {
    double high[WAYS], low[WAYS], lost[WAYS], size[WAYS];
};

PORTABLE void add_term(struct running_sums *s, uint64_t way, double term) {
    double next = s->high[way] + term, lost = lost_in_sum(s->high[way], term, next);
    s->high[way] = next;
    s->low[way] += lost;
    s->lost[way] += fabs(lost);
}

// What the additions lose is summed in turn, and only that second sum rounds.
static struct wide_sum sum(const double *terms, uint64_t n) {
    struct running_sums s = {0};
    uint64_t whole = n - n % WAYS;
    for (uint64_t start = 0; start < whole; start += WAYS)
#pragma GCC unroll 1
        for (uint64_t way = 0; way < WAYS; way++) {
            add_term(&s, way, terms[start + way]);
            s.size[way] += fabs(terms[start + way]);
        }
    for (uint64_t i = whole; i < n; i++) {
        add_term(&s, 0, terms[i]);
        s.size[0] += fabs(terms[i]);
    }
    for (uint64_t way = 1; way < WAYS && whole; way++) {
        add_term(&s, 0, s.high[way]);
        s.low[0] += s.low[way];
        s.lost[0] += s.lost[way];
        s.size[0] += s.size[way];
    }
    return (struct wide_sum){s.high[0], s.low[0], ((double)n + 4 * WAYS) * 0x1p-52 * s.lost[0], s.size[0]};
}

// A result's cell is the numbers that round to it. The true value's distance from each end of the cell says
// whether it is inside, and otherwise how far the result must have strayed.
static void sift(const struct sieve *sieve, const struct enclosed *enclosed, const double *got, uint64_t n,
                 double *restrict shares, double *restrict ulps) {
    const struct sieve s = *sieve;
    const struct enclosed e = *enclosed;
    const uint64_t exponent_field = f64_bits(INFINITY);
    bool nearest = s.round == ROUND_EVEN || s.round == ROUND_AWAY;
    double unit = ldexp(1, -kept_fraction(s.format));
    // The part of the gap to the next code up that a positive and a negative result's cell takes.
    double up_if_positive = nearest ? 0.5 : s.round != ROUND_UP,
           up_if_negative = nearest ? 0.5 : s.round == ROUND_DOWN;
    for (uint64_t i = 0; i < n; i++) {
        double y = got[i], base = e.base[i], rest = e.rest[i], below = e.below[i], above = e.above[i];
        double outward = greater(f64_of(f64_bits(y) & exponent_field), s.least_normal) * unit;
        double inward = greater(f64_of(f64_bits(y * (1 - 0x1p-40)) & exponent_field), s.least_normal) * unit;
        double top = y + (y < 0 ? up_if_negative * inward : up_if_positive * outward);
        double bottom = y - (y > 0 ? (1 - up_if_positive) * inward : (1 - up_if_negative) * outward);
        double true_ulp = greater(f64_of(f64_bits(base + rest) & exponent_field), s.least_normal) * unit;
        double too_high = (bottom - base) - rest, too_low = rest - (top - base);
        double gap = greater(too_high, too_low), allowed = too_high > too_low ? above : below;
        double slack = e.slack[i], doubt = slack + 0x1p-50 * fabs(gap), error = fabs((y - base) - rest);
        bool exact = ((gap < 0) & (-gap >= slack) & (fabs(y) <= s.largest)) |
                     ((y == base) & (rest == 0) & (slack == 0));
        bool inexact = (gap > 0) & (gap >= slack) & (fabs(y) < s.largest);
        bool flushed = (y == 0) & (fabs(base + rest) + slack < s.flushed * (1 - 0x1p-40));
        bool within = gap + doubt<allowed, outside = gap - doubt> allowed;
        double share =
            (within ? gap : error) / (within ? allowed : allowed + greater(error - gap, true_ulp / 2));
        share = within ? share : outside ? greater(share, 1 + 0x1p-52) : NAN;
        share = flushed ? 0 : share;
        shares[i] = exact ? SHARE_OF_EXACT : inexact ? share : NAN;
        ulps[i] = error / true_ulp;
    }
}

typedef double ways __attribute__((vector_size(8 * WAYS), aligned(8)));
typedef int64_t way_bits __attribute__((vector_size(8 * WAYS)));
#define WAYS_AT(address) (*(const ways *)(address))
#define SIZES_OF(terms) (ways)((way_bits)(terms)&INT64_MAX)

PORTABLE double total_of_ways(const ways *w) {
    return (((*w)[0] + (*w)[4]) + ((*w)[2] + (*w)[6])) + (((*w)[1] + (*w)[5]) + ((*w)[3] + (*w)[7]));
}

static void dots(const double *lines, uint64_t count, uint64_t length, const double *other,
                 double *restrict sums, double *restrict sizes) {
    for (uint64_t line = 0; line < count; line++, lines += length) {
        ways total = {0}, size = {0};
        for (uint64_t i = 0; i < length; i += WAYS) {
            ways terms = WAYS_AT(lines + i) * WAYS_AT(other + i);
            total += terms;
            size += SIZES_OF(terms);
        }
        sums[line] = total_of_ways(&total);
        sizes[line] = total_of_ways(&size);
    }
}

static void distances(const double *lines, uint64_t count, uint64_t length, const double *weights,
                      const double *centres, double *restrict sums) {
    for (uint64_t line = 0; line < count; line++, lines += length) {
        ways total = {0};
        for (uint64_t i = 0; i < length; i += WAYS)
            total += WAYS_AT(weights + i) * SIZES_OF(WAYS_AT(lines + i) - centres[line]);
        sums[line] = total_of_ways(&total);
    }
}

const struct array_loops FOR_ISA(array_loops) = {decode, exponentials, sum, sift, dots, distances};
