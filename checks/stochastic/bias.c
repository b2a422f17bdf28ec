#include "checks/stochastic/bias.h"
#include "checks/judge.h"
#include <math.h>

enum { USUAL_HIDDEN_BITS = 8 };

// If n independent draws each succeed with a chance of at most p, then a share of q > p or more has a chance
// of at most exp(-n D(q, p)), where D is the relative entropy (Hoeffding, 1963, theorem 1). A test fails from
// n D > SURPRISE on. A subject meets fewer than 2^21 tests, and a run has at most 20,000 subjects, so false
// alarms total under 2^21 * 20000 * exp(-48) < 10^-10. Rounding errors in n D are below 10^-3.
static const double SURPRISE = 48;

uint32_t resolution_bits(const struct check *check) {
    struct random_terms r = check->contract.random;
    uint64_t stated = r.random_bits ? r.used_bits : r.hidden_bits;
    return (uint32_t)(stated ? stated : r.random_bits ? r.random_bits : USUAL_HIDDEN_BITS);
}

static bool is_surprising(uint64_t count, uint64_t draws, double chance) {
    double share = (double)count / (double)draws;
    double entropy =
        share * log(share / chance) + (count < draws ? (1 - share) * log((1 - share) / (1 - chance)) : 0);
    return share > chance && (double)draws * entropy > SURPRISE;
}

// The greatest count that is no surprise.
static uint64_t most_by_chance(uint64_t draws, double chance) {
    uint64_t fits = 0;
    for (uint64_t limit = draws; fits < limit;) {
        uint64_t middle = limit - (limit - fits) / 2;
        if (chance < 1 && is_surprising(middle, draws, chance))
            limit = middle - 1;
        else
            fits = middle;
    }
    return fits;
}

struct fair_range fair_range_of(const struct check *check, uint64_t fraction, uint64_t results) {
    uint64_t bits = check->contract.random.random_bits;
    if (!bits) {
        double share = ldexp((double)fraction, -64), resolution = ldexp(1, -(int)resolution_bits(check));
        return (struct fair_range){results - most_by_chance(results, 1 - share + resolution),
                                   most_by_chance(results, share + resolution)};
    }
    uint64_t below = fraction >> (64 - bits), above = below + (fraction << bits != 0),
             slack = (results >> resolution_bits(check)) - 1;
    return (struct fair_range){below - MIN(slack, below), MIN(above + slack, results)};
}

// A result that is neither neighbour might have stood for either, so it takes no part in the blame.
struct bias judge_bias(const struct check *check, struct operands x, struct leaning leaning) {
    x = without_word(check, x);
    struct neighbours n = neighbours_of_input(check, x);
    if (n.toward == n.away)
        return (struct bias){0};
    struct fair_range fair = fair_range_of(check, n.directions.fraction, leaning.results);
    bool too_many = leaning.away > fair.most;
    if (!too_many && leaning.results - leaning.toward >= fair.least)
        return (struct bias){0};
    uint64_t got = too_many ? n.away : n.toward,
             away = too_many ? leaning.away : leaning.results - leaning.toward;
    // A permitted flush, say, gives one neighbour where the other was due.
    struct check other = check_in_mode(check, too_many ? n.directions.toward : n.directions.away);
    return (struct bias){
        CAUSE_BIT(TIE) | (judge(&other, x, got).verdict & VERDICT_WITHIN), got, too_many ? n.toward : n.away,
        fabs((double)away / (double)leaning.results - ldexp((double)n.directions.fraction, -64))};
}
