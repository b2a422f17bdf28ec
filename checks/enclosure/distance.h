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

// In ulps, and rounded to nearest. The flags say that the true distance is above the least, and not above the
// most.
struct distance {
    double least, most, per_ulp;
    int64_t exceeds_least, keeps_to_most;
};

// What rounding took from |a - b|, exactly, by Knuth's two-sum.
PORTABLE double lost_distance(double a, double b) {
    double difference = a - b, from_b = a - difference, lost = (a - (difference + from_b)) + (from_b - b);
    return difference < 0 ? -lost : lost;
}

// It means nothing for a result inside the enclosure, which is either exact or unsettled.
PORTABLE struct distance distance_of(struct enclosure_rules r, struct interval_ends truth, double got) {
    double closest = got >= truth.high ? truth.high : truth.low,
           furthest = got >= truth.high ? truth.low : truth.high;
    double size = lesser(__builtin_fabs(truth.low), __builtin_fabs(truth.high));
    int64_t field = smaller64(larger64((int64_t)(f64_bits(size) >> 52), r.least_exponent + 1023), 2000);
    double per_ulp = f64_of((uint64_t)(2046 + (int64_t)r.fraction_bits - field) << 52),
           lost = lost_distance(got, closest);
    return (struct distance){__builtin_fabs(got - closest) * per_ulp,
                             __builtin_fabs(got - furthest) * per_ulp, per_ulp,
                             (lost > 0 ? 1 : 0) | ((lost == 0 ? 1 : 0) & (truth.low < truth.high ? 1 : 0)),
                             lost_distance(got, furthest) <= 0 ? 1 : 0};
}

// Rounding is monotonic, so a rounded distance that is not the bound itself lies on the true one's side of
// it.
PORTABLE int64_t bound_evidence_of(struct distance d, struct interval_ends allowed) {
    int64_t within = (d.most < allowed.low ? 1 : 0) | (d.most == allowed.low ? d.keeps_to_most : 0),
            beyond = (d.least > allowed.high ? 1 : 0) | (d.least == allowed.high ? d.exceeds_least : 0);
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
