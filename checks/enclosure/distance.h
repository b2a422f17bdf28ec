// How far a result is from its enclosure, and what the bounds make of that.
#pragma once
#include "checks/enclosure/batch.h"
#include "checks/enclosure/place.h"

// The reference's error may be rounded up, and a share is rounded a few times more.
enum { RANK_SLACK = 16 };

struct interval_ends {
    double low, high;
};

PORTABLE double greater(double a, double b) {
    return a > b ? a : b;
}

PORTABLE double lesser(double a, double b) {
    return a < b ? a : b;
}

// In ulps. Each is rounded to nearest, and says whether it was exact.
struct distance {
    double least, most, per_ulp;
    int64_t least_is_excluded, most_is_exact;
};

// One of the two tests is the exact step of Dekker's two-sum, whichever term is larger.
PORTABLE int64_t is_exact_difference(double a, double b) {
    double difference = a - b;
    return (a - difference == b ? 1 : 0) & (difference + b == a ? 1 : 0);
}

// The enclosure holds no number of the format, unless it is one, so `got` is on one side of it.
PORTABLE struct distance distance_of(struct enclosure_rules r, struct interval_ends truth, double got) {
    double closest = got >= truth.high ? truth.high : truth.low,
           furthest = got >= truth.high ? truth.low : truth.high;
    double size = lesser(__builtin_fabs(truth.low), __builtin_fabs(truth.high));
    int64_t field = smaller64(larger64((int64_t)(f64_bits(size) >> 52), r.least_exponent + 1023), 2000);
    double per_ulp = f64_of((uint64_t)(2046 + (int64_t)r.fraction_bits - field) << 52);
    return (struct distance){__builtin_fabs(got - closest) * per_ulp,
                             __builtin_fabs(got - furthest) * per_ulp, per_ulp,
                             (truth.low < truth.high ? 1 : 0) & is_exact_difference(got, closest),
                             is_exact_difference(got, furthest)};
}

// Rounding is monotonic, so a rounded distance that is not the bound itself lies on the true one's side of
// it.
PORTABLE int64_t bound_evidence_of(struct distance d, struct interval_ends allowed) {
    int64_t within = (d.most < allowed.low ? 1 : 0) | (d.most == allowed.low ? d.most_is_exact : 0),
            beyond = (d.least > allowed.high ? 1 : 0) | (d.least == allowed.high ? d.least_is_excluded : 0);
    return within ? SEEN_IN_BOUND : beyond ? 0 : SEEN_NEAR_BOUND;
}

// What the absolute and relative bounds allow, in ulps. These are the reference's own operations, each of
// them monotonic, so that from the ends of their operands they give the ends of the reference's figure. A
// bound that is negative or NaN allows nothing.
PORTABLE double allowed_beyond_ulp(double absolute, double relative, double size, double half,
                                   double per_ulp) {
    double scaled = greater(relative * size * per_ulp, 0) + half;
    return greater(greater(absolute * per_ulp, 0), relative > 0 ? scaled : 0);
}
