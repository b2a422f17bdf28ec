#include "checks/runs/encloser.h"
#include "checks/runs/fit.h"
#include "formats/real.h"
#include "operations/formula/arb.h"
#include "operations/formula/defined.h"
#include <math.h>

// A run is halved until it has a fit. The longest is a binade, whose inputs are evenly spaced. Below the
// shortest, the fallback is quicker than fitting, but near zero it cannot prove a side.
enum { LONGEST_RUN = 1 << 23, SHORTEST_RUN = 1 << 15 };

struct run_encloser {
    struct encloser encloser;
    struct encloser *fallback;
    polynomial_function *evaluate;
    const struct formula *formula;
    struct encoding operand;
    bool rounds_down;

    GMutex lock;
    GHashTable *fits; // by a run's middle code, which no run of another length has; NULL for one with no fit
};

struct run_scratch {
    struct true_values spare;
    void *for_fallback;
    void (*free_for_fallback)(void *);

    // The last run that this thread met.
    uint32_t first, count;
    const struct run_fit *fit;
};

static void *scratch_new(const struct encloser *encloser) {
    const struct encloser *fallback = ((const struct run_encloser *)encloser)->fallback;
    struct run_scratch *s = g_aligned_alloc(1, sizeof *s, _Alignof(struct run_scratch));
    s->for_fallback = fallback->scratch_new(fallback);
    s->free_for_fallback = fallback->scratch_free;
    s->first = s->count = 0;
    return s;
}

static void scratch_free(void *scratch) {
    struct run_scratch *s = scratch;
    s->free_for_fallback(s->for_fallback);
    g_aligned_free(s);
}

static double value_of(const struct run_encloser *r, uint32_t code) {
    return real_value(real_decode(r->operand, code));
}

static bool is_last_try(const struct run_encloser *r, uint32_t first, uint32_t count) {
    bool starts_at_zero = value_of(r, first) == 0;
    return count <= (starts_at_zero ? BLOCK : SHORTEST_RUN);
}

static struct run_fit *fit_of(const struct run_encloser *r, uint32_t first, uint32_t count) {
    double middle = value_of(r, first + count / 2);
    struct run_of_inputs run = {middle, value_of(r, first + count / 2 + 1) - middle, count / 2.0,
                                is_last_try(r, first, count)};
    if (isinf(value_of(r, first)) || !arb_open(NULL))
        return NULL;
    struct run_fit fit = fit_run(r->formula, r->rounds_down, run);
    return fit.kind == FIT_NONE ? NULL : g_memdup2(&fit, sizeof fit);
}

// Threads that meet a run together each fit it, and get the same.
static const struct run_fit *remembered_fit(struct run_encloser *r, uint32_t first, uint32_t count) {
    void *key = GUINT_TO_POINTER(first + count / 2), *fit = NULL;
    g_mutex_lock(&r->lock);
    if (!g_hash_table_lookup_extended(r->fits, key, NULL, &fit)) {
        g_mutex_unlock(&r->lock);
        struct run_fit *own = fit_of(r, first, count);
        g_mutex_lock(&r->lock);
        if (g_hash_table_lookup_extended(r->fits, key, NULL, &fit))
            g_free(own);
        else
            g_hash_table_insert(r->fits, key, fit = own);
    }
    g_mutex_unlock(&r->lock);
    return fit;
}

static void find_run(struct run_encloser *r, struct run_scratch *s, uint32_t code) {
    for (s->count = LONGEST_RUN;; s->count /= 2) {
        s->first = code / s->count * s->count;
        s->fit = remembered_fit(r, s->first, s->count);
        if (s->fit || is_last_try(r, s->first, s->count))
            return;
    }
}

static void enclose(const struct encloser *encloser, void *scratch, const struct block *block, bool counted,
                    struct true_values *values) {
    struct run_encloser *r = (struct run_encloser *)encloser;
    struct run_scratch *s = scratch;
    uint32_t code = block->a.u32[0];
    if (counted && code - s->first >= s->count)
        find_run(r, s, code);
    if (!counted || !s->fit) {
        r->fallback->enclose(r->fallback, s->for_fallback, block, counted, values);
    } else if (s->fit->kind == FIT_POLYNOMIAL) {
        r->evaluate(&s->fit->polynomial, (code - s->first) - s->count / 2.0, values);
    } else {
        values->ends.low[0] = s->fit->low;
        values->ends.high[0] = s->fit->high;
        values->uniform = true;
    }
}

// The fallback sees what a polynomial cannot, such as that a square is exact. Both enclosures hold the value.
static void refine(const struct encloser *encloser, void *scratch, const struct block *block,
                   const uint16_t *lanes, uint32_t count, struct true_values *values) {
    const struct encloser *fallback = ((const struct run_encloser *)encloser)->fallback;
    struct run_scratch *s = scratch;
    struct enclosures *own = &values->ends, *other = &s->spare.ends;
    s->spare.uniform = false;
    fallback->enclose(fallback, s->for_fallback, block, false, &s->spare);
    spread_uniform(&s->spare);
    if (fallback->refine)
        fallback->refine(fallback, s->for_fallback, block, lanes, count, &s->spare);
    for (const uint16_t *i = lanes; i < lanes + count; i++) {
        bool open = other->low[*i] < other->high[*i];
        if (!open || (own->low[*i] < own->high[*i] && other->low[*i] > own->low[*i]))
            own->low[*i] = other->low[*i];
        if (!open || (own->low[*i] < own->high[*i] && other->high[*i] < own->high[*i]))
            own->high[*i] = other->high[*i];
    }
}

static void enclose_reversed(const struct encloser *encloser, void *scratch, const struct block *block,
                             bool counted, struct true_values *values) {
    const struct encloser *fallback = ((const struct run_encloser *)encloser)->fallback;
    fallback->enclose_reversed(fallback, ((struct run_scratch *)scratch)->for_fallback, block, counted,
                               values);
}

static void free_encloser(struct encloser *encloser) {
    struct run_encloser *r = (struct run_encloser *)encloser;
    r->fallback->free(r->fallback);
    g_hash_table_unref(r->fits);
    g_mutex_clear(&r->lock);
    g_free(r);
}

struct encloser *run_encloser_new(const struct check *check, polynomial_function *evaluate,
                                  struct encloser *fallback) {
    struct encoding operand = operand_encoding(check, 0);
    if (operation_arity(check->op) != 1 || operand.width != 32 || !is_ieee(operand) || !arb_open(NULL))
        return fallback;
    struct run_encloser *r = g_new(struct run_encloser, 1);
    *r = (struct run_encloser){{scratch_new, scratch_free, enclose, refine, free_encloser,
                                fallback->enclose_reversed ? enclose_reversed : NULL},
                               fallback,
                               evaluate,
                               operation_formula(check->op, check->format),
                               operand,
                               check->contract.round == ROUND_DOWN,
                               .fits = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_mutex_init(&r->lock);
    return &r->encloser;
}
