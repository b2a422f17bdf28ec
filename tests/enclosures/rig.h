// An encloser alone, with nothing to fall back on, against the reference.
#pragma once
#include "checks/formula/truth.h"
#include "checks/oracle.h"
#include "checks/runs/encloser.h"
#include "tests/enclosures/functions.h"
#include <float.h>
#include <math.h>

static inline void *no_scratch(const struct encloser *encloser) {
    (void)encloser;
    return NULL;
}

static inline void know_nothing(const struct encloser *encloser, void *scratch, const struct block *block,
                                bool counted, struct true_values *values) {
    (void)encloser, (void)scratch, (void)block, (void)counted;
    values->ends.low[0] = -INFINITY;
    values->ends.high[0] = INFINITY;
    values->uniform = true;
}

static inline void keep(struct encloser *encloser) {
    (void)encloser;
}

struct rig {
    struct true_values values;
    struct block block;
    struct check check;
    struct encloser *encloser;
    void *scratch;
};

static inline struct rig *rig_of(struct check check, struct encloser *encloser) {
    struct rig *r = g_aligned_alloc0(1, sizeof *r, _Alignof(struct rig));
    r->check = check;
    r->encloser = encloser;
    r->scratch = encloser->scratch_new(encloser);
    return r;
}

// For the polynomials.
static inline struct rig *rig_new(struct check check) {
    static struct encloser nothing = {
        .scratch_new = no_scratch, .scratch_free = g_free, .enclose = know_nothing, .free = keep};
    return rig_of(check, run_encloser_new(&check, polynomial_enclose_plain, &nothing));
}

static inline void rig_free(struct rig *r) {
    r->encloser->scratch_free(r->scratch);
    r->encloser->free(r->encloser);
    g_aligned_free(r);
}

static inline void enclose_block_of(struct rig *r, uint32_t code) {
    for (uint32_t i = 0; i < BLOCK; i++)
        r->block.a.u32[i] = code / BLOCK * BLOCK + i;
    r->values.uniform = false;
    r->encloser->enclose(r->encloser, r->scratch, &r->block, true, &r->values);
    spread_uniform(&r->values);
}

// The reference's ends are rounded to odd, so they are on the true value's side of every binary64 number.
static inline bool holds_truth(const struct rig *r, uint32_t code) {
    double low = r->values.ends.low[code % BLOCK], high = r->values.ends.high[code % BLOCK];
    struct operands x = operands_of(code, 0, 0);
    MPFR_DECL_INIT(value, 64);
    mpfr_srcptr least = value, most = value;
    struct enclosure e;
    if (r->check.op->formula) {
        truth_enclose_tightly(&r->check, x, &e);
        least = e.low;
        most = e.high;
    } else {
        struct real truth = oracle_value(&r->check, x);
        truth.exponent = CLAMP(truth.exponent, -2000, 2000);
        oracle_set(value, truth);
    }
    if (isnan(low) || mpfr_nan_p(least))
        return isnan(low) && isnan(high) && mpfr_nan_p(least);
    if (low == high)
        return !mpfr_cmp_d(least, low) && !mpfr_cmp_d(most, high) && !mpfr_signbit(least) == !signbit(low);
    return mpfr_cmp_d(most, low) > 0 && mpfr_cmp_d(least, high) < 0;
}
