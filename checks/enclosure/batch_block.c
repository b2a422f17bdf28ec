// Each loop keeps to one width of lane as far as it can, which is what lets compilers vectorise it.
#include "checks/enclosure/distance.h"
#include "checks/enclosure/evidence.h"
#include "checks/screen/isa_names.h"

// So many lanes go through all passes together, in the first-level cache.
enum { CHUNK = 128 };

static bool results_are_alike(const struct enclosure_rules *r, const union lanes *results) {
    uint32_t first = r->bytes == 4 ? results->u32[0] : results->u16[0] * 0x10001u, differences = 0;
    for (uint32_t i = 0; i < BLOCK / 4 * r->bytes; i++)
        differences |= results->u32[i] ^ first;
    return !differences;
}

static void widen_results(const struct enclosure_rules *r, const union lanes *results,
                          uint32_t *restrict got) {
    if (r->bytes == 4)
        memcpy(got, results->u32, BLOCK * sizeof *got);
    else
        for (int i = 0; i < BLOCK; i++)
            got[i] = results->u16[i];
}

// Returns false if there is no quick test for these rules.
static bool find_misses(struct enclosure_rules r, const struct enclosures *truth, const uint32_t *got,
                        uint32_t *restrict misses) {
    uint32_t any_nan = r.ieee && !r.fixed_nan && !r.keeps_nan_bits;
    if (!r.nearest_even || r.padding)
        return false;
    if (r.integer) {
        for (int i = 0; i < BLOCK; i++)
            misses[i] = integer_misses(truth->low[i], truth->high[i], integer_value(r, got[i])) |
                        (got[i] > r.all_bits);
        return true;
    }
    if (r.fraction_bits == 23 && r.least_exponent == -126 && r.ieee) {
        for (int i = 0; i < BLOCK; i++)
            misses[i] = f32_misses(truth->low[i], truth->high[i], got[i], any_nan);
    } else if (r.fraction_bits < 22 && r.largest >> r.fraction_bits < 255) {
        struct narrowing n = {f64_of((uint64_t)(1023 - 126 - r.least_exponent) << 52), 23 - r.fraction_bits,
                              (uint32_t)__builtin_ctz(r.sign), r.largest + 1, any_nan};
        for (int i = 0; i < BLOCK; i++)
            misses[i] = narrow_misses(n, truth->low[i], truth->high[i], got[i]);
    } else {
        return false;
    }
    if (r.clamps || !r.ieee)
        for (int i = 0; i < BLOCK; i++)
            misses[i] |= clamp_misses(r, got[i]);
    return true;
}

// The product gathers the lowest bits of eight bytes in its top byte.
static uint64_t mask_of_64(const uint32_t *misses) {
    union {
        uint8_t bytes[64];
        uint64_t words[8];
    } flags;
    uint64_t mask = 0;
    for (int i = 0; i < 64; i++)
        flags.bytes[i] = misses[i] != 0;
    for (int i = 0; i < 8; i++)
        mask |= flags.words[i] * 0x0102040810204080u >> 56 << 8 * i;
    return mask;
}

static void gather(const struct enclosure_rules *r, const struct enclosures *truth,
                   const union lanes *results, struct batch *restrict b) {
    uint32_t *misses = b->verdict, count = 0;
    const uint32_t *got = r->bytes == 4 ? results->u32 : b->got;
    if (r->bytes != 4)
        widen_results(r, results, b->got);
    bool tested = find_misses(*r, truth, got, misses);
    for (int i = 0; i < BLOCK; i++)
        count += misses[i] != 0;
    if (!tested || count > BLOCK / 2) {
        widen_results(r, results, b->got);
        for (uint32_t i = 0; i < BLOCK; i++)
            b->lane[i] = i;
        b->truth = truth;
        b->count = BLOCK;
        return;
    }
    b->truth = &b->gathered;
    b->count = count;
    for (uint32_t start = 0, n = 0; n < count; start += 64) {
        for (uint64_t mask = mask_of_64(misses + start); mask; mask &= mask - 1, n++) {
            uint32_t i = start + (uint32_t)__builtin_ctzll(mask);
            b->lane[n] = i;
            b->got[n] = got[i];
            b->gathered.low[n] = truth->low[i];
            b->gathered.high[n] = truth->high[i];
        }
    }
}

struct chunk {
    _Alignas(64) uint32_t near[CHUNK], far[CHUNK], flags[CHUNK], want[CHUNK], unsure[CHUNK];
    uint32_t got[CHUNK], evidence[CHUNK], bound[CHUNK]; // the first is without padding
    double low[CHUNK], high[CHUNK], allowed_low[CHUNK], allowed_high[CHUNK], steps_share[CHUNK];
    size_t start, count;
};

static void answer_floats(struct enclosure_rules r, const struct enclosures *truth,
                          struct chunk *restrict c) {
    const double *low = truth->low + c->start, *high = truth->high + c->start;
    for (size_t i = 0; i < c->count; i++) {
        struct place p = place_of(r, low[i], high[i]);
        c->near[i] = p.near;
        c->far[i] = p.far;
        c->flags[i] = p.flags;
    }
    for (size_t i = 0; i < c->count; i++) {
        uint32_t flags = c->flags[i], size = rounded_size(r, c->near[i], flags),
                 want = wanted_code(r, size, flags);
        c->want[i] = want;
        c->unsure[i] = (size != rounded_size(r, c->far[i], flags)) |
                       ((flags & (PLACE_UNKNOWN | PLACE_NAN * r.keeps_nan_bits)) != 0);
        c->flags[i] =
            flags | found_if(c->near[i] != c->far[i], PLACE_STRADDLES) |
            (found_if((c->far[i] == c->near[i] + 1) & (c->far[i] < 2 * r.largest), PLACE_AROUND_CODE) &
             mask_if(c->near[i] & 1) & mask_if((c->near[i] ^ c->far[i]) >> r.fraction_bits < 2) &
             (r.clamps - 1)) |
            found_if(c->near[i] + (flags & PLACE_STICKY) > 2 * r.largest, PLACE_PAST) |
            found_if(want != unclamped_code(r, size, flags), PLACE_CLAMPED) |
            found_if((r.zeroes_negatives & !r.one_zero) & ((size == 0) | (size < r.least_kept)) &
                         ((flags & PLACE_NEGATIVE) != 0),
                     PLACE_NEGATIVE_ZERO);
    }
}

// Where a clamp changes the right result, the clamped value becomes the truth.
static void take_clamps(struct enclosure_rules r, const struct enclosures *truth, struct chunk *restrict c) {
    const double *low = truth->low + c->start, *high = truth->high + c->start;
    for (size_t i = 0; i < c->count; i++) {
        uint64_t flags = c->flags[i];
        double value = value_of_code(r, c->want[i]), own_low = low[i], own_high = high[i];
        c->low[i] = flags & PLACE_CLAMPED ? value : own_low;
        c->high[i] = flags & PLACE_CLAMPED ? value : own_high;
    }
    for (size_t i = 0; i < c->count; i++) {
        uint32_t flags = c->flags[i], near = c->near[i], size = c->want[i] & ~r.sign;
        c->near[i] = flags & PLACE_CLAMPED ? 2 * size : near;
        c->flags[i] =
            flags & ~found_if(flags & PLACE_CLAMPED, PLACE_STICKY | PLACE_INFINITE | PLACE_NEGATIVE);
    }
}

static void find_integers(struct enclosure_rules r, const struct enclosures *truth, const uint32_t *got,
                          struct chunk *restrict c) {
    const double *low = truth->low + c->start, *high = truth->high + c->start;
    for (size_t i = 0; i < c->count; i++) {
        struct integer_finding f =
            integer_finding_of(r, low[i], high[i], integer_value(r, got[i] & r.all_bits));
        c->want[i] = (uint32_t)f64_bits(f.want + 0x1.8p52) & r.all_bits;
        c->unsure[i] = (uint32_t)f.unsure;
        c->evidence[i] = (uint32_t)f.evidence;
    }
    for (size_t i = 0; i < c->count; i++) {
        c->evidence[i] |=
            found_if(got[i] == c->want[i], FOUND_EXACT) | found_if(got[i] > r.all_bits, GIVEN_UNSURE);
        c->bound[i] = 0;
    }
}

static void answer(const struct enclosure_rules *r, const struct enclosures *truth, uint32_t count,
                   struct answers *answers) {
    static const uint32_t no_results[CHUNK];
    struct chunk c;
    for (c.start = 0; c.start < count; c.start += CHUNK) {
        c.count = least_of(CHUNK, count - (uint32_t)c.start);
        if (r->integer)
            find_integers(*r, truth, no_results, &c);
        else
            answer_floats(*r, truth, &c);
        memcpy(answers->want + c.start, c.want, c.count * sizeof *c.want);
        memcpy(answers->unsure + c.start, c.unsure, c.count * sizeof *c.unsure);
    }
}

static void measure_integers(struct enclosure_rules r, const double *low, const double *high,
                             const struct chunk *c, struct batch *restrict b) {
    for (size_t i = 0, k = c->start; i < c->count; i++, k++) {
        double got = integer_value(r, b->got[k]), first = __builtin_fabs(got - low[i]),
               second = __builtin_fabs(got - high[i]);
        b->error.low[k] = rank_with_slack(lesser(first, second), -RANK_SLACK);
        b->error.high[k] = rank_with_slack(greater(first, second), RANK_SLACK);
        b->share.low[k] = b->share.high[k] = 0;
    }
}

// The usual contract, whose only bound is so many ulps.
static void measure_plainly(struct enclosure_rules r, const double *low, const double *high,
                            struct chunk *restrict c, struct batch *restrict b) {
    double per_bound = r.ulp > 0 ? 1 / r.ulp : 0;
    uint32_t bounded = mask_if(r.ulp > 0);
    for (size_t i = 0, k = c->start; i < c->count; i++, k++) {
        uint64_t got = c->got[i];
        struct distance d = distance_of(r, (struct interval_ends){low[i], high[i]}, value_of_code(r, got));
        int64_t seen = bound_evidence_of(d, (struct interval_ends){r.ulp, r.ulp});
        c->bound[i] = (uint32_t)(seen | (d.most > 0 ? FOUND_DISTANCE : 0)) & (bounded | FOUND_DISTANCE);
        b->error.low[k] = rank_with_slack(d.least, -RANK_SLACK);
        b->error.high[k] = rank_with_slack(d.most, RANK_SLACK);
        b->share.low[k] = rank_with_slack(d.least * per_bound, -RANK_SLACK) & bounded;
        b->share.high[k] = rank_with_slack(d.most * per_bound, RANK_SLACK) & bounded;
    }
}

enum { BARS_OTHERS = 1, BARS_ULP = 2, HALVES_ULP = 4 };

// A special case has an exact true result and a special operand. As a rule, it has no bound but the one in
// ulps.
// Returns whether any lane has an exception.
static bool find_exceptions(struct enclosure_rules r, struct chunk *restrict c, const struct batch *b) {
    uint32_t any = 0;
    for (size_t i = 0, k = c->start; i < c->count; i++, k++) {
        uint32_t got = c->got[i], g = got & ~r.sign, w = c->want[i] & ~r.sign;
        uint32_t steps = (got ^ c->want[i]) & r.sign ? g + w : g > w ? g - w : w - g;
        uint32_t exact = mask_if(!((c->near[i] | c->flags[i]) & 1)), code = c->near[i] >> 1,
                 special = exact & mask_if(b->given[k] & GIVEN_SPECIAL_OPERAND) & (r.bounds_specials - 1),
                 power_of_two = exact & mask_if(code >> r.fraction_bits > 1) &
                                mask_if(code >> r.fraction_bits << r.fraction_bits == code);
        c->far[i] = steps;
        c->bound[i] = (special & BARS_OTHERS) |
                      ((special | (exact & mask_if(!code))) & r.exact_specials * BARS_ULP) |
                      (power_of_two & r.lower_ulp * HALVES_ULP) |
                      found_if(b->given[k] & GIVEN_NO_BOUND, BARS_OTHERS | BARS_ULP);
        any |= c->bound[i];
    }
    return any;
}

static void find_allowed(struct enclosure_rules r, const double *low, const double *high,
                         struct chunk *restrict c, const struct batch *b) {
    const struct enclosures *ulp = b->bounds[BOUND_ULP], *absolute = b->bounds[BOUND_ABSOLUTE],
                            *relative = b->bounds[BOUND_RELATIVE];
    double least_normal = f64_of((uint64_t)(r.least_exponent + 1023) << 52),
           per_step = r.steps > 0 ? 1 / r.steps : __builtin_inf();
    for (size_t i = 0, k = c->start; i < c->count; i++, k++) {
        double near = lesser(__builtin_fabs(low[i]), __builtin_fabs(high[i])),
               far = greater(__builtin_fabs(low[i]), __builtin_fabs(high[i]));
        double per_ulp = distance_of(r, (struct interval_ends){low[i], high[i]}, 0).per_ulp,
               half = near < least_normal ? (far > 0 ? 0.5 : 0) : 0,
               steps = f64_of(f64_bits(0x1p52) + c->far[i]) - 0x1p52;
        double least = allowed_beyond_ulp(absolute->low[k], relative->low[k], near, half, per_ulp),
               most = allowed_beyond_ulp(absolute->high[k], relative->high[k], far, half, per_ulp);
        double least_ulps = ulp->low[k], most_ulps = ulp->high[k],
               share =
                   steps <= r.steps ? lesser(steps * per_step, 1) : greater(steps * per_step, 1 + 0x1p-52);
        uint64_t limits = c->bound[i], barred = limits & BARS_OTHERS;
        double unit = limits & HALVES_ULP ? 0.5 : 1;
        c->allowed_low[i] = greater(limits & BARS_ULP ? 0 : least_ulps * unit, barred ? 0 : least);
        c->allowed_high[i] = greater(limits & BARS_ULP ? 0 : most_ulps * unit, barred ? 0 : most);
        c->steps_share[i] = (barred | (uint64_t) !(r.steps > 0)) ? __builtin_inf() : share;
    }
}

static void measure(struct enclosure_rules r, const double *low, const double *high, struct chunk *restrict c,
                    struct batch *restrict b) {
    find_allowed(r, low, high, c, b);
    for (size_t i = 0, k = c->start; i < c->count; i++, k++) {
        uint64_t got = c->got[i];
        struct distance d = distance_of(r, (struct interval_ends){low[i], high[i]}, value_of_code(r, got));
        struct interval_ends allowed = {c->allowed_low[i], c->allowed_high[i]};
        double steps_share = c->steps_share[i];
        int64_t seen = steps_share <= 1   ? SEEN_IN_BOUND
                       : allowed.high > 0 ? bound_evidence_of(d, allowed)
                                          : 0;
        double least = lesser(d.least / allowed.high, steps_share),
               most = lesser(d.most / allowed.low, steps_share);
        c->bound[i] = (uint32_t)(seen | (d.most > 0 ? FOUND_DISTANCE : 0));
        b->error.low[k] = rank_with_slack(d.least, -RANK_SLACK);
        b->error.high[k] = rank_with_slack(d.most, RANK_SLACK);
        // With no bound at all there is no share.
        b->share.low[k] = rank_with_slack(least, -RANK_SLACK) & (uint32_t)(most < __builtin_inf() ? -1LL : 0);
        b->share.high[k] = rank_with_slack(most, RANK_SLACK) & (uint32_t)(least < __builtin_inf() ? -1LL : 0);
    }
}

static void find_floats(struct enclosure_rules r, struct chunk *restrict c, struct batch *restrict b) {
    const double *low = b->truth->low + c->start, *high = b->truth->high + c->start;
    for (size_t i = 0; i < c->count; i++)
        c->got[i] = b->got[c->start + i] >> r.padding;
    answer_floats(r, b->truth, c);
    if (r.clamps) {
        take_clamps(r, b->truth, c);
        low = c->low;
        high = c->high;
    }
    bool plain = !b->bounds[0] || (!find_exceptions(r, c, b) && r.has_ulp_alone);
    (plain ? measure_plainly : measure)(r, low, high, c, b);
    for (size_t i = 0, k = c->start; i < c->count; i++, k++) {
        uint32_t got = c->got[i], flags = c->flags[i];
        uint32_t seen = float_evidence_of(r, (struct place){c->near[i], 0, flags}, got, c->want[i]);
        seen &= c->bound[i] | ~(uint32_t)FOUND_DISTANCE;
        // Which side of a number the truth lies on matters only to that number's neighbours, and to a special
        // case.
        uint32_t aloof = mask_if(flags & PLACE_AROUND_CODE) &
                         mask_if((got & ~r.sign) - (c->near[i] >> 1) > 2) &
                         mask_if(!(b->given[k] & GIVEN_SPECIAL_OPERAND));
        seen |= found_if(seen & FOUND_DISTANCE, c->bound[i]) |
                (found_if(flags & PLACE_STRADDLES, GIVEN_UNSURE) & ~aloof);
        // Bits that are no code of the format are wrong whatever the truth is.
        c->evidence[i] = got > r.all_bits ? CAUSE_BIT(GROSS) : seen | b->given[k];
    }
}

// verdict_of, in lanes of 32 bits. A share counts where the bounds decided the verdict.
static uint32_t conclude(struct enclosure_rules r, const struct chunk *c, struct batch *restrict b) {
    uint32_t outright = r.allowance.outright, unless_vetoed = r.allowance.unless_vetoed,
             vetoes = r.allowance.vetoes, any = 0;
    for (size_t i = 0, k = c->start; i < c->count; i++, k++) {
        uint32_t seen = c->evidence[i] | (b->given[k] & mask_if(r.integer)),
                 open = found_if(!(seen & vetoes), seen);
        uint32_t within = ((seen & outright) | (open & unless_vetoed)) != 0,
                 inexact = mask_if(!(seen & FOUND_EXACT)),
                 measured = inexact & mask_if(seen & FOUND_DISTANCE);
        uint32_t low = b->error.low[k] & measured, high = b->error.high[k] & measured;
        // The buckets of the histogram start at multiples of half an ulp's rank.
        uint32_t doubt = (seen & (GIVEN_UNSURE | SEEN_NEAR_BOUND)) |
                         ((low + SIZE_LEAD) ^ (high + SIZE_LEAD)) >> (RANK_BITS - 1),
                 flushed = within & ((seen & (outright | unless_vetoed) & FLUSH_BITS) != 0),
                 counted = measured & mask_if(within == ((seen & SEEN_IN_BOUND) != 0)) & mask_if(!flushed);
        uint32_t verdict = ((seen & -seen) | found_if(within, VERDICT_WITHIN)) & inexact;
        verdict = (doubt & inexact) | c->unsure[i] ? VERDICT_UNSETTLED : verdict;
        any |= verdict;
        b->verdict[k] = verdict;
        b->error.low[k] = low;
        b->error.high[k] = high;
        b->share.low[k] &= counted;
        b->share.high[k] &= counted;
    }
    return any;
}

static bool classify(const struct enclosure_rules *r, struct batch *b) {
    uint32_t padded = (b->count + GROUP - 1) / GROUP * GROUP, any = 0;
    for (uint32_t i = b->count; i < padded; i++) {
        b->got[i] = 0;
        b->gathered.low[i] = b->gathered.high[i] = 0;
    }
    struct chunk c;
    for (c.start = 0; c.start < padded; c.start += CHUNK) {
        c.count = least_of(CHUNK, padded - (uint32_t)c.start);
        if (r->integer) {
            find_integers(*r, b->truth, b->got + c.start, &c);
            measure_integers(*r, b->truth->low + c.start, b->truth->high + c.start, &c, b);
        } else {
            find_floats(*r, &c, b);
        }
        any |= conclude(*r, &c, b);
    }
    return any & VERDICT_UNSETTLED;
}

static uint32_t greatest_of(const uint32_t *values, size_t count) {
    uint32_t greatest = 0;
    for (size_t i = 0; i < count; i++)
        greatest = values[i] > greatest ? values[i] : greatest;
    return greatest;
}

static void summarise(const struct batch *b, struct batch_summary *s) {
    size_t count = b->count;
    uint32_t failing = 0, within = 0;
    for (size_t i = 0; i < count; i++) {
        failing |= found_if(b->verdict[i] < VERDICT_WITHIN, b->verdict[i]);
        within |= found_if(b->verdict[i] > VERDICT_WITHIN, b->verdict[i]);
    }
    *s = (struct batch_summary){
        .worst_error = {greatest_of(b->error.low, count), greatest_of(b->error.high, count)},
        .worst_share = {greatest_of(b->share.low, count), greatest_of(b->share.high, count)}};
    for (uint32_t bins = failing | (within & CAUSE_BITS) << CAUSE_COUNT; bins; bins &= bins - 1) {
        uint32_t verdict = verdict_of_bin(__builtin_ctz(bins)), found = 0;
        for (size_t i = 0; i < count; i++)
            found += b->verdict[i] == verdict;
        s->counts[__builtin_ctz(bins)] = found;
        s->inexact += found;
    }
}

static uint32_t count_from(const struct batch *b, uint32_t least_rank) {
    uint32_t found = 0;
    for (size_t i = 0; i < b->count; i++)
        found += b->error.low[i] >= least_rank;
    return found;
}

static struct digest_sums digest(const struct batch *b, uint32_t from, uint32_t to, bool any_fail) {
    uint32_t inexact = 0, within = 0, terms = 0, high_halves = 0, failing_terms = 0;
    for (size_t i = from; i < to; i++) {
        uint32_t mask = mask_if(b->verdict[i]);
        inexact -= mask;
        within += b->verdict[i] >= VERDICT_WITHIN;
        terms += digest_term(digest_salt((uint16_t)b->lane[i]), (uint16_t)b->got[i]) & mask;
        high_halves += b->got[i] >> 16 & mask;
    }
    for (size_t i = from; any_fail && i < to; i++)
        failing_terms += cell_term(b->lane[i], b->got[i]) & mask_if(b->verdict[i] - 1 < VERDICT_WITHIN - 1);
    return (struct digest_sums){inexact, within, terms, high_halves, failing_terms};
}

const struct batch_steps FOR_ISA(batch_steps) = {results_are_alike, gather,     answer, classify,
                                                 summarise,         count_from, digest};
