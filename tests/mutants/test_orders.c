// Seeded mutants of argmax, argmin, top-k and the sorts, all made from one stable sort.
#include "tests/cases.h"
#include "tests/mutants/quota.h"
#include "tests/subjects.h"

enum order { ARGMAX, ARGMIN, TOPK, SORT, ARGSORT, ORDERS };
static const char *const order_names[] = {"argmax", "argmin", "topk", "sort", "argsort"};

enum flaw {
    RIGHT,
    OVERLOOKS_A_PLACE,
    OVERLOOKS_A_LANE,
    OVERLOOKS_THE_TAIL,
    OVERLOOKS_THE_LAST_AT_A_LENGTH,
    IGNORES_A_BIT,
    MISPLACES_NAN_IN_A_LANE,
    LATER_TIE_WINS_IN_A_LANE,
    TELLS_ZEROS_APART,
    ORDERS_NEGATIVES_BY_BITS,
    FAULTS
};

struct sorter {
    enum order order;
    bool is_f16;
    enum flaw fault;
    size_t lanes, place;
};

struct ranked {
    int32_t rank, tiebreak, index;
};

enum { LAST_RANK = 1 << 20 };

// Lower ranks come first, and NaN is above all numbers.
static int32_t rank_of(const struct sorter *s, const uint16_t *x, size_t i, size_t n) {
    bool in_lane = i % s->lanes == s->place, descends = s->order == ARGMAX || s->order == TOPK;
    uint16_t code = s->fault == IGNORES_A_BIT ? x[i] & ~(1 << s->place) : x[i];
    int32_t size = code & 0x7fff, rank = code >> 15 ? -size - (s->fault == TELLS_ZEROS_APART) : size;
    if (s->fault == ORDERS_NEGATIVES_BY_BITS && rank < 0)
        rank = size - 0x8000;
    if (isnan((s->is_f16 ? hf : bf)(x[i])))
        rank = s->fault == MISPLACES_NAN_IN_A_LANE && in_lane ? -0x10000 : 0x10000;
    bool overlooked = (s->fault == OVERLOOKS_A_PLACE && i == s->place) ||
                      (s->fault == OVERLOOKS_A_LANE && in_lane) ||
                      (s->fault == OVERLOOKS_THE_TAIL && i >= n / s->lanes * s->lanes) ||
                      (s->fault == OVERLOOKS_THE_LAST_AT_A_LENGTH && n == s->place && i == n - 1);
    return overlooked ? LAST_RANK : descends ? -rank : rank;
}

static int by_rank(const void *first, const void *second) {
    const struct ranked *a = first, *b = second;
    return a->rank != b->rank ? a->rank - b->rank : a->tiebreak - b->tiebreak;
}

static int sort_row(void *context, struct conform_batch *batch) {
    const struct sorter *s = context;
    g_autofree struct ranked *all = g_new(struct ranked, batch->n);
    for (size_t i = 0; i < batch->n; i++) {
        bool jumps = s->fault == LATER_TIE_WINS_IN_A_LANE && i % s->lanes == s->place;
        all[i] =
            (struct ranked){rank_of(s, batch->a, i, batch->n), jumps ? -(int32_t)i : (int32_t)i, (int32_t)i};
    }
    qsort(all, batch->n, sizeof *all, by_rank);
    for (size_t i = 0; i < (s->order <= ARGMIN ? 1 : s->order == TOPK ? batch->k : batch->n); i++) {
        if (batch->out)
            ((uint16_t *)batch->out)[i] = ((const uint16_t *)batch->a)[all[i].index];
        if (batch->indices)
            ((int32_t *)batch->indices)[i] = all[i].index;
    }
    return 0;
}

static bool reaches_fault(const void *context, const struct array_case *t) {
    const struct sorter *s = context;
    return s->fault == OVERLOOKS_THE_LAST_AT_A_LENGTH ? t->n == s->place : t->n > s->place;
}

static char *failure_of(struct sorter s, uint64_t stride) {
    return first_failure(
        (struct case_trial){check_with_terms(order_names[s.order], s.is_f16 ? "f16" : "bf16", ""), sort_row,
                            &s, DEPTH_QUICK, .stride = stride, .is_wanted = reaches_fault});
}

static struct sorter mutant_of(GRand *random) {
    struct sorter s = {below(random, ORDERS), .lanes = 1};
    s.is_f16 = g_rand_boolean(random);
    s.fault = 1 + below(random, FAULTS - 1);
    switch (s.fault) {
    case OVERLOOKS_A_PLACE: s.place = below(random, 256); break;
    case OVERLOOKS_THE_LAST_AT_A_LENGTH: s.place = 2 + below(random, 271); break;
    case IGNORES_A_BIT: s.place = below(random, 16); break;
    case OVERLOOKS_THE_TAIL: s.lanes = (size_t)2 << below(random, 6); break;
    case OVERLOOKS_A_LANE:
    case MISPLACES_NAN_IN_A_LANE:
    case LATER_TIE_WINS_IN_A_LANE:
        s.lanes = (size_t)2 << below(random, 5);
        s.place = below(random, (unsigned)s.lanes);
        break;
    default: break;
    }
    return s;
}

Test(mutants, of_orders_are_caught_and_their_originals_pass) {
    g_autoptr(GRand) random = g_rand_new_with_seed(19);
    g_autoptr(GHashTable) met = mutant_set_new();
    for (enum order order = 0; order < ORDERS; order++) {
        g_autofree char *failure =
            failure_of((struct sorter){order, order % 2, RIGHT, 1}, is_long_run() ? 1 : 17);
        cr_expect_null(failure, "%s: %s", order_names[order], failure);
    }
    while (g_hash_table_size(met) < quota_of(ORDER_MUTANTS, 60)) {
        struct sorter s = mutant_of(random);
        g_autofree char *name =
            g_strdup_printf("%s of %s: fault %d at %zu in %zu lanes", order_names[s.order],
                            s.is_f16 ? "f16" : "bf16", s.fault, s.place, s.lanes);
        if (!is_new_mutant(met, name))
            continue;
        g_autofree char *failure = failure_of(s, 1);
        cr_expect(failure, "%s passes", name);
    }
}
