#include "checks/bounds/enclosure.h"
#include "checks/oracle.h"
#include "formats/doubles.h"
#include <float.h>
#include <xxhash.h>

struct enclosures enclosures_new(const struct check *check, const struct array_loops *loops,
                                 uint64_t capacity) {
    struct encoding format = check->format->encoding;
    struct enclosures e = {.also = g_malloc(capacity), .loops = loops};
    e.sieve = (struct sieve){format, check->contract.round, least_normal(format), largest_value(format),
                             check->contract.flush_results ? least_normal(format) : 0};
    double **arrays[] = {&e.of.base,  &e.of.rest, &e.of.slack, &e.of.below,
                         &e.of.above, &e.got,     &e.shares,   &e.ulps};
    double *room = g_new(double, G_N_ELEMENTS(arrays) * capacity);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        *arrays[i] = room + i * capacity;
    return e;
}

void enclosures_clear(struct enclosures *e) {
    g_clear_pointer(&e->of.base, g_free);
    g_clear_pointer(&e->also, g_free);
}

void enclose_exactly(struct enclosures *e, uint64_t i, double value, uint8_t also) {
    e->of.base[i] = value;
    e->of.rest[i] = e->of.slack[i] = e->of.below[i] = e->of.above[i] = 0;
    e->also[i] = also;
}

void allow_anything(struct enclosures *e, uint64_t i) {
    e->of.below[i] = e->of.above[i] = INFINITY;
    e->also[i] = ALSO_ANYTHING;
}

// Overflow is one step past the largest number, whether the format has an infinity for it or NaN.
static int64_t overflow_steps(struct encoding format) {
    return code_steps(format, largest_code(format)) + 1;
}

static int64_t steps_of(const struct sieve *s, mpfr_srcptr value) {
    uint64_t code = real_round(s->format, oracle_real(value), s->round);
    return is_nan(s->format, code) ? mpfr_sgn(value) * overflow_steps(s->format)
                                   : code_steps(s->format, code);
}

static void set_edge(mpfr_ptr edge, mpfr_srcptr truth, double distance) {
    mpfr_add_d(edge, truth, mpfr_inf_p(truth) ? 0 : distance, distance < 0 ? MPFR_RNDD : MPFR_RNDU);
}

// What one true value makes of a result. Both members are monotonic in that value.
struct standing {
    uint64_t want;
    int side; // -1 below the interval, 0 in it, 1 above it
};

static struct standing standing_for(const struct enclosures *e, uint64_t i, mpfr_srcptr truth, uint64_t got) {
    MPFR_DECL_INIT(low, TRUE_PRECISION);
    MPFR_DECL_INIT(high, TRUE_PRECISION);
    const struct sieve *s = &e->sieve;
    struct standing standing = {real_round(s->format, oracle_real(truth), s->round), 1};
    standing.want =
        code_steps(s->format, standing.want) || is_nan(s->format, standing.want) ? standing.want : 0;
    if (mpfr_nan_p(truth))
        return standing;
    set_edge(low, truth, -e->of.below[i]);
    set_edge(high, truth, e->of.above[i]);
    int64_t steps = code_steps(s->format, got), least = steps_of(s, low), most = steps_of(s, high);
    if (isnan(e->got[i]))
        standing.side = has_infinity(s->format) || MAX(-least, most) < overflow_steps(s->format);
    else if (!steps && s->flushed > 0 && mpfr_cmp_d(low, s->flushed) < 0 && mpfr_cmp_d(high, -s->flushed) > 0)
        standing.side = 0;
    else
        standing.side = steps < least ? -1 : steps > most;
    return standing;
}

static struct standing standing_at_end(const struct enclosures *e, uint64_t i, int end, uint64_t got) {
    MPFR_DECL_INIT(truth, TRUE_PRECISION);
    mpfr_rnd_t outward = end < 0 ? MPFR_RNDD : MPFR_RNDU;
    mpfr_set_d(truth, e->of.rest[i], outward);
    mpfr_add_d(truth, truth, end * e->of.slack[i], outward);
    mpfr_add_d(truth, truth, e->of.base[i], outward);
    return standing_for(e, i, truth, got);
}

// Asks for the true value only if the two ends of its enclosure disagree on something that is wanted.
static struct standing standing_of(const struct enclosures *e, uint64_t i, uint64_t got, bool needs_want) {
    struct standing low = standing_at_end(e, i, -1, got);
    struct standing high = e->of.slack[i] > 0 ? standing_at_end(e, i, 1, got) : low;
    if (low.side == high.side && (low.want == high.want || (!needs_want && !low.side)))
        return low;
    if (!e->true_value)
        return (struct standing){low.want, low.side == high.side ? low.side : 0};
    MPFR_DECL_INIT(truth, TRUE_PRECISION);
    e->true_value(e->context, i, truth);
    return standing_for(e, i, truth, got);
}

static bool is_also_allowed(const struct enclosures *e, uint64_t i) {
    double y = e->got[i];
    int infinities = ALSO_PLUS_INFINITY | ALSO_MINUS_INFINITY;
    int nan = has_infinity(e->sieve.format) ? ALSO_NAN : ALSO_NAN | infinities;
    // A format with no NaN has no way to say it.
    if (e->sieve.format.specials == SPECIALS_NONE && (e->also[i] || isnan(e->of.base[i])))
        return !isnan(y);
    return e->also[i] & (isnan(y)    ? nan
                         : !isinf(y) ? ALSO_ANY_NUMBER
                         : y > 0     ? ALSO_PLUS_INFINITY
                                     : ALSO_MINUS_INFINITY);
}

static int cause_of(const struct enclosures *e, uint64_t i, struct finding f, bool allowed) {
    struct encoding format = e->sieve.format;
    double y = e->got[i], truth = e->of.base[i] + e->of.rest[i];
    if (!allowed &&
        f.got == (0x0101010101010101u * POISON_BYTE & ((UINT64_C(1) << 8 * element_bytes(format)) - 1)) &&
        !(fabs(y - truth) < fabs(truth) / 4))
        return ARRAY_NOT_WRITTEN;
    if (isnan(truth) || isnan(y))
        return isnan(y) ? BOUND_NAN_INVENTED : BOUND_NAN_LOST;
    if (isinf(y) || real_decode(format, f.want).class > REAL_FINITE)
        return BOUND_OVERFLOW;
    if (e->of.below[i] == 0 && e->of.above[i] == 0)
        return BOUND_EXACT_MISSED;
    return !allowed && fabs(y - truth) > fabs(truth) / 4 && e->ulps[i] > 2 ? BOUND_GROSS : BOUND_ROUNDING;
}

static uint64_t result_at(const struct enclosures *e, const void *results, uint64_t i) {
    return load_bits(results, element_bytes(e->sieve.format), i);
}

static struct group_verdict verdict_for(const struct enclosures *e, uint64_t i, uint64_t got,
                                        struct standing s) {
    struct encoding format = e->sieve.format;
    struct finding f = {i, got, s.want};
    bool is_code = got <= all_bits(format), also = is_code && is_also_allowed(e, i);
    bool same = isnan(e->got[i])
                    ? is_nan(format, got) && is_nan(format, s.want)
                    : !is_nan(format, s.want) && code_steps(format, got) == code_steps(format, s.want);
    if (same || (also && e->also[i] & ALSO_IS_EXACT))
        return (struct group_verdict){GROUP_EXACT};
    bool allowed = also || (is_code && !s.side);
    return (struct group_verdict){allowed ? GROUP_WITHIN : GROUP_FAILING, cause_of(e, i, f, allowed), f};
}

static struct group_verdict judge_one(const struct enclosures *e, const void *results, uint64_t i,
                                      bool needs_want) {
    uint64_t got = result_at(e, results, i);
    if (isnan(e->got[i]) && isnan(e->of.base[i]) && is_nan(e->sieve.format, got))
        return (struct group_verdict){GROUP_EXACT};
    return verdict_for(e, i, got, standing_of(e, i, got, needs_want));
}

// Once a group is inexact, it no longer matters whether each further result is.
struct group_verdict enclosures_judge(struct enclosures *e, const void *results, uint64_t count) {
    struct group_verdict v = {GROUP_EXACT};
    double most_used = SHARE_OF_EXACT, furthest_out = 0, worst_error = 0;
    uint64_t nearest_edge = 0, doubts = 0;
    e->loops->decode(e->sieve.format, results, count, e->got);
    e->loops->sift(&e->sieve, &e->of, e->got, count, e->shares, e->ulps);
    for (uint64_t i = 0; i < count; i++) {
        double share = e->shares[i];
        if (share == SHARE_OF_EXACT)
            continue;
        worst_error = e->ulps[i] > worst_error && e->ulps[i] < DBL_MAX ? e->ulps[i] : worst_error;
        if (!(share <= 1)) {
            doubts++;
            furthest_out = share > furthest_out && !(e->also[i] & ALSO_ANY_NUMBER) ? share : furthest_out;
        } else if (share > most_used) {
            most_used = share;
            nearest_edge = i;
        }
    }
    if (most_used >= 0)
        v = (struct group_verdict){
            GROUP_WITHIN, BOUND_ROUNDING, {nearest_edge, result_at(e, results, nearest_edge)}};
    for (uint64_t i = 0; doubts && v.class != GROUP_FAILING; i++) {
        if (e->shares[i] <= 1)
            continue;
        doubts--;
        // A row that is allowed anything would otherwise take each of its results through MPFR.
        if (is_also_allowed(e, i) && result_at(e, results, i) <= all_bits(e->sieve.format) &&
            (v.class == GROUP_WITHIN || e->also[i] & ALSO_IS_EXACT))
            continue;
        struct group_verdict one = judge_one(e, results, i, v.class == GROUP_EXACT);
        v = one.class > v.class ? one : v;
    }
    bool measured = v.class != GROUP_EXACT && v.cause != ARRAY_NOT_WRITTEN;
    v.finding.error = measured ? worst_error : 0;
    v.bound_used =
        measured ? fmin(fmax(fmax(most_used, 0), v.class == GROUP_FAILING ? furthest_out : 0), DBL_MAX) : 0;
    return v;
}

void count_group(struct array_tally *tally, const struct enclosures *e, struct group_verdict v,
                 const void *results, uint64_t count, uint64_t first_place) {
    if (v.class == GROUP_EXACT) {
        tally->exact++;
        return;
    }
    if (v.class == GROUP_WITHIN && !tally->counts[CAUSE_COUNT + v.cause])
        v.finding.want = standing_of(e, v.finding.place, v.finding.got, true).want;
    v.finding.place += first_place;
    array_count(tally, v.cause, v.class == GROUP_WITHIN, v.finding);
    tally->digest += XXH3_64bits_withSeed(results, count * element_bytes(e->sieve.format), first_place);
    tally->bound_used = fmax(tally->bound_used, v.bound_used);
}

static bool encloses(const struct enclosures *e, uint64_t i, mpfr_srcptr truth) {
    MPFR_DECL_INIT(miss, TRUE_PRECISION);
    double base = e->of.base[i];
    if (!isfinite(base) || !mpfr_number_p(truth))
        return mpfr_nan_p(truth) ? isnan(base) : !isnan(base) && !mpfr_cmp_d(truth, base);
    mpfr_sub_d(miss, truth, base, MPFR_RNDN);
    mpfr_sub_d(miss, miss, e->of.rest[i], MPFR_RNDN);
    // The second part is what MPFR's own last place may add.
    return fabs(mpfr_get_d(miss, MPFR_RNDZ)) <= e->of.slack[i] + ldexp(fabs(base), 2 - TRUE_PRECISION);
}

bool enclosures_audit(const struct enclosures *e, const void *results, uint64_t i, GError **error) {
    MPFR_DECL_INIT(truth, TRUE_PRECISION);
    uint64_t got = result_at(e, results, i);
    e->true_value(e->context, i, truth);
    struct group_verdict defined = verdict_for(e, i, got, standing_for(e, i, truth, got));
    double share = e->shares[i];
    bool agrees = share == SHARE_OF_EXACT ? defined.class == GROUP_EXACT
                  : share <= 1            ? defined.class == GROUP_WITHIN || e->also[i] & ALSO_IS_EXACT
                                          : defined.class == judge_one(e, results, i, true).class;
    return (agrees && encloses(e, i, truth)) ||
           fail(error, FAULT_SYSTEM,
                "internal error: the screen and MPFR disagree on the result %a, whose true value is %a + %a "
                "within %a by the screen and %a by MPFR",
                e->got[i], e->of.base[i], e->of.rest[i], e->of.slack[i], mpfr_get_d(truth, MPFR_RNDN));
}

static void print_edge(FILE *out, const char *name, const struct sieve *s, mpfr_srcptr edge) {
    char value[REAL_TEXT_SIZE];
    uint64_t code = real_round(s->format, oracle_real(edge), s->round);
    real_print(s->format, code, value);
    fprintf(out, "%5s 0x%0*jx  %-12s  rounded from %.12g\n", name, (int)(s->format.width + 3) / 4,
            (uintmax_t)code, value, mpfr_get_d(edge, MPFR_RNDN));
}

void enclosures_explain(FILE *out, const struct enclosures *e, uint64_t i) {
    static const char *const others[] = {"NaN", "+inf", "-inf", "any number"};
    MPFR_DECL_INIT(truth, TRUE_PRECISION);
    MPFR_DECL_INIT(edge, TRUE_PRECISION);
    e->true_value(e->context, i, truth);
    print_edge(out, "want", &e->sieve, truth);
    if (mpfr_number_p(truth) && !(e->also[i] & ALSO_ANY_NUMBER)) {
        set_edge(edge, truth, -e->of.below[i]);
        print_edge(out, "least", &e->sieve, edge);
        set_edge(edge, truth, e->of.above[i]);
        print_edge(out, "most", &e->sieve, edge);
    }
    for (size_t bit = 0; bit < G_N_ELEMENTS(others); bit++)
        if (e->also[i] >> bit & 1)
            fprintf(out, "%5s %s\n", "also", others[bit]);
}

uint64_t enclosures_trial(const struct enclosures *e, uint64_t i, uint32_t random) {
    MPFR_DECL_INIT(value, TRUE_PRECISION);
    struct encoding format = e->sieve.format;
    e->true_value(e->context, i, value);
    double move = (const double[]){0, 0, -e->of.below[i], e->of.above[i]}[random & 3];
    mpfr_add_d(value, value, isfinite(move) ? move : 0, MPFR_RNDN);
    uint64_t code = real_round(format, oracle_real(value), e->sieve.round);
    return (code + (const uint64_t[]){0, 0, 1, UINT64_MAX}[random >> 2 & 3]) & all_bits(format);
}
