// Seeded mutants of a sum and of a dot product, in binary32.
#include "tests/cases.h"
#include "tests/mutants/quota.h"
#include "tests/subjects.h"

enum flaw {
    RIGHT,
    SKIPS_A_PLACE,
    DOUBLES_A_PLACE,
    NEGATES_A_PLACE,
    SKIPS_AT_A_LENGTH,
    DROPS_THE_TAIL,
    PADS_THE_TAIL, // with what lies beyond the row
    DROPS_A_LANE,
    NARROWS_A_LANE,
    LOSES_NAN_IN_A_LANE,
    STOPS_EARLY,
    FAULTS
};

struct sum {
    bool is_dot, is_f16;
    enum flaw fault;
    size_t lanes, place, length;
};

static float element(const struct sum *s, const void *row, size_t i) {
    return (s->is_f16 ? hf : bf)(((const uint16_t *)row)[i]);
}

static float term_of(const struct sum *s, const struct conform_batch *batch, size_t i) {
    float term = element(s, batch->a, i) * (s->is_dot ? element(s, batch->b, i) : 1);
    bool here = i == s->place, in_lane = i % s->lanes == s->place;
    switch (s->fault) {
    case SKIPS_A_PLACE: return here ? 0 : term;
    case DOUBLES_A_PLACE: return here ? 2 * term : term;
    case NEGATES_A_PLACE: return here ? -term : term;
    case SKIPS_AT_A_LENGTH: return here && batch->n == s->length ? 0 : term;
    case DROPS_A_LANE: return in_lane ? 0 : term;
    case LOSES_NAN_IN_A_LANE: return in_lane && isnan(term) ? 0 : term;
    case STOPS_EARLY: return i < s->length ? term : 0;
    default: return term;
    }
}

static int add_up(void *context, struct conform_batch *batch) {
    const struct sum *s = context;
    float partial[64] = {0}, total = 0;
    size_t whole = batch->n / s->lanes * s->lanes, n = batch->n;
    n = s->fault == DROPS_THE_TAIL && whole ? whole : s->fault == PADS_THE_TAIL && whole < n ? n + 1 : n;
    for (size_t i = 0; i < n; i++) {
        float *lane = &partial[i % s->lanes];
        *lane += term_of(s, batch, i);
        *lane = s->fault == NARROWS_A_LANE && i % s->lanes == s->place ? bf(to_bf(*lane)) : *lane;
    }
    for (size_t i = 0; i < s->lanes; i++)
        total += partial[i];
    *(float *)batch->out = total;
    return 0;
}

static bool reaches_fault(const void *context, const struct array_case *t) {
    const struct sum *s = context;
    return s->fault == SKIPS_AT_A_LENGTH ? t->n == s->length : t->n > MAX(s->place, s->length);
}

static char *failure_of(struct sum s, uint64_t stride) {
    return first_failure((struct case_trial){
        check_with_terms(s.is_dot ? "dot" : "sum", "f32", s.is_f16 ? "from f16" : "from bf16"), add_up, &s,
        DEPTH_QUICK, .stride = stride, .is_wanted = reaches_fault});
}

static struct sum mutant_of(GRand *random) {
    struct sum s = {g_rand_boolean(random)};
    s.is_f16 = g_rand_boolean(random);
    s.fault = 1 + below(random, FAULTS - 1);
    s.lanes = (size_t)2 << below(random, 6);
    switch (s.fault) {
    case SKIPS_A_PLACE:
    case DOUBLES_A_PLACE:
    case NEGATES_A_PLACE: s.place = below(random, g_rand_boolean(random) ? 64 : 4096); break;
    case SKIPS_AT_A_LENGTH:
        s.length = 1 + below(random, 272);
        s.place = below(random, (unsigned)s.length);
        break;
    case DROPS_A_LANE:
    case NARROWS_A_LANE:
    case LOSES_NAN_IN_A_LANE: s.place = below(random, (unsigned)s.lanes); break;
    case STOPS_EARLY: s.length = (size_t)256 << below(random, 6); break;
    default: break;
    }
    return s;
}

Test(mutants, of_sums_are_caught_and_their_originals_pass) {
    g_autoptr(GRand) random = g_rand_new_with_seed(19);
    g_autoptr(GHashTable) met = mutant_set_new();
    for (int i = 0; i < 4; i++) {
        g_autofree char *failure =
            failure_of((struct sum){i & 1, i & 2, RIGHT, (size_t)2 << i}, is_long_run() ? 1 : 7);
        cr_expect_null(failure, "%s", failure);
    }
    while (g_hash_table_size(met) < quota_of(SUM_MUTANTS, 100)) {
        struct sum s = mutant_of(random);
        g_autofree char *name =
            g_strdup_printf("%s of %s in %zu lanes: fault %d at %zu of %zu", s.is_dot ? "dot" : "sum",
                            s.is_f16 ? "f16" : "bf16", s.lanes, s.fault, s.place, s.length);
        if (!is_new_mutant(met, name))
            continue;
        g_autofree char *failure = failure_of(s, 1);
        cr_expect(failure, "%s passes", name);
    }
}
