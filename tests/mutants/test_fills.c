// Seeded mutants of a random fill and of iota.
#include "tests/array_faults.h"
#include "tests/cases.h"
#include "tests/mutants/quota.h"

enum storage { U32, F32, BF16, F16, STORAGES };
static const char *const storage_names[] = {"u32", "f32", "bf16", "f16"};

enum flaw {
    RIGHT,
    WRONG_AT_A_PLACE,
    WRONG_AT_A_LENGTH,
    LEAVES_THE_TAIL,
    OVERRUNS_AT_A_LENGTH,
    REPEATS_A_LANE,
    IGNORES_AN_INDEX_BIT,
    // Only a random fill can have these.
    IGNORES_A_KEY_BIT,
    IGNORES_AN_OFFSET_BIT,
    LOSES_A_CARRY,
    FAULTS
};

struct fill {
    bool is_random;
    enum storage storage;
    enum flaw fault;
    size_t place, length;
};

static uint32_t element_of(const struct fill *f, const struct conform_batch *batch, uint64_t i) {
    uint64_t bit = UINT64_C(1) << f->place % 64;
    i = f->fault == IGNORES_AN_INDEX_BIT                          ? i & ~bit
        : f->fault == REPEATS_A_LANE && i % f->length == f->place ? i ^ 1
                                                                  : i;
    uint64_t key = f->fault == IGNORES_A_KEY_BIT ? batch->key & ~bit : batch->key,
             offset = f->fault == IGNORES_AN_OFFSET_BIT ? batch->offset & ~bit : batch->offset,
             counter = f->fault == LOSES_A_CARRY ? (offset & -bit) | ((offset + i) & (bit - 1)) : offset + i;
    float value = f->is_random ? draw_at(counter, key, batch->low, batch->high) : (float)i;
    switch (f->storage) {
    case U32: return f->is_random ? word_at(counter, key) : (uint32_t)i;
    case F32: return to_bits(value);
    case BF16: return to_bf(value);
    default: return to_hf(value);
    }
}

static int fill_row(void *context, struct conform_batch *batch) {
    const struct fill *f = context;
    size_t n = f->fault == LEAVES_THE_TAIL
                   ? batch->n / f->length * f->length
                   : batch->n + (f->fault == OVERRUNS_AT_A_LENGTH && batch->n == f->length);
    for (size_t i = 0; i < n; i++) {
        bool wrong = i == f->place &&
                     (f->fault == WRONG_AT_A_PLACE || (f->fault == WRONG_AT_A_LENGTH && n == f->length));
        store_bits(batch->out, f->storage <= F32 ? 4 : 2, i, element_of(f, batch, i) ^ wrong);
    }
    return 0;
}

static bool reaches_fault(const void *context, const struct array_case *t) {
    const struct fill *f = context;
    return f->fault == WRONG_AT_A_LENGTH || f->fault == OVERRUNS_AT_A_LENGTH ? t->n == f->length
                                                                             : t->n > f->place;
}

static char *failure_of(struct fill f, uint64_t stride) {
    return first_failure((struct case_trial){
        check_with_terms(f.is_random ? "fill_random" : "iota", storage_names[f.storage], ""), fill_row, &f,
        DEPTH_QUICK, .stride = stride, .is_wanted = reaches_fault});
}

static struct fill mutant_of(GRand *random) {
    struct fill f = {g_rand_boolean(random)};
    f.storage = below(random, STORAGES);
    f.fault = 1 + below(random, (f.is_random ? FAULTS : IGNORES_A_KEY_BIT) - 1);
    switch (f.fault) {
    case WRONG_AT_A_PLACE: f.place = below(random, 8192); break;
    case WRONG_AT_A_LENGTH:
        f.length = 1 + below(random, 272);
        f.place = below(random, (unsigned)f.length);
        break;
    case OVERRUNS_AT_A_LENGTH: f.length = 1 + below(random, 272); break;
    case LEAVES_THE_TAIL: f.length = (size_t)2 << below(random, 10); break;
    case REPEATS_A_LANE:
        f.length = (size_t)2 << below(random, 7);
        f.place = below(random, (unsigned)f.length);
        break;
    case IGNORES_AN_INDEX_BIT: f.place = below(random, 13); break;
    case LOSES_A_CARRY: f.place = 1 + below(random, 63); break;
    default: f.place = below(random, 64); break;
    }
    return f;
}

Test(mutants, of_fills_are_caught_and_their_originals_pass) {
    g_autoptr(GRand) random = g_rand_new_with_seed(19);
    g_autoptr(GHashTable) met = mutant_set_new();
    for (int i = 0; i < 2 * STORAGES; i++) {
        g_autofree char *failure = failure_of((struct fill){i % 2, i / 2}, is_long_run() ? 1 : 17);
        cr_expect_null(failure, "%s: %s", storage_names[i / 2], failure);
    }
    while (g_hash_table_size(met) < quota_of(FILL_MUTANTS, 100)) {
        struct fill f = mutant_of(random);
        g_autofree char *name =
            g_strdup_printf("%s of %s: fault %d at %zu of %zu", f.is_random ? "fill_random" : "iota",
                            storage_names[f.storage], f.fault, f.place, f.length);
        if (!is_new_mutant(met, name))
            continue;
        g_autofree char *failure = failure_of(f, 1);
        cr_expect(failure, "%s passes", name);
    }
}
