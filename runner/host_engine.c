#include "kernels/gpu/jobs.h"
#include "kernels/source.h"
#include "runner/engine.h"
#include "support/parallel.h"

// Inputs that a thread claims at a time: enough to hide the shared counters, few enough to share out evenly.
enum { CLAIM = 1 << 17 };

struct instruction_set {
    const char *name;
    bool available;
    block_fill_function *fill;
    const struct block_screens *screens;
};

struct host_engine {
    struct engine engine;
    struct instruction_set isa;
};

struct workspace {
    struct block block;
    struct block_verdicts verdicts;
    struct tally tally;
    bool dirty; // the last block was not all exact, so this one probably is not either
};

struct host_sweep {
    const struct sweep *sweep;
    struct instruction_set isa;
    struct rules rules;
    struct workspace *workspaces;
};

// The subject meets the modes that loading it produced, and whatever it leaves behind is gone before a screen
// runs.
static void apply(const struct sweep *sweep, struct block *block) {
    memset(&block->result, POISON_BYTE, (size_t)BLOCK * storage_bytes(check_result(sweep->check)));
    fesetmode(&sweep->module->mode);
    ((block_subject *)sweep->subject)(&block->a, &block->b, &block->c, &block->result, sweep->view);
    fesetmode(FE_DFL_MODE);
}

static void take_sample(struct audit *audit, uint64_t start, const struct workspace *w) {
    struct sample *sample = &audit->samples[start >> audit->stratum_bits];
    uint64_t i = sample->index - start;
    if (i < BLOCK) {
        sample->got = w->block.result.u16[i];
        sample->verdict = w->dirty ? w->verdicts.verdict[i] : 0;
        sample->taken = true;
    }
}

static void screen_block(const struct host_sweep *h, uint64_t start, struct workspace *w) {
    const struct sweep *sweep = h->sweep;
    h->isa.fill(sweep->space, start, &w->block);
    if (sweep->replay)
        memcpy(w->block.result.u16, sweep->replay + (start - sweep->start), sizeof w->block.result.u16);
    else
        apply(sweep, &w->block);
    if (h->rules.flushed_operands)
        h->isa.screens->flush_operands(&h->rules, &w->block);
    // A replay is a test of the screens, so there the quick one is never skipped.
    bool referred = (w->dirty && !sweep->replay) || !h->isa.screens->all_exact(&h->rules, &w->block);
    w->tally.referrals += referred;
    if (referred || sweep->thorough) {
        h->isa.screens->classify(&h->rules, &w->block, w->tally.worst_error, &w->verdicts);
        tally_block(&w->tally, sweep->check, start, &w->block, &w->verdicts);
        w->dirty = w->verdicts.exact < BLOCK;
    } else {
        w->tally.exact += BLOCK;
        w->dirty = false;
    }
    if (sweep->audit)
        take_sample(sweep->audit, start, w);
}

static void screen_claim(void *context, int thread, uint64_t claim) {
    const struct host_sweep *h = context;
    uint64_t offset = claim * CLAIM, count = MIN(CLAIM, h->sweep->count - offset);
    for (uint64_t i = 0; i < count; i += BLOCK)
        screen_block(h, h->sweep->start + offset + i, &h->workspaces[thread]);
    sweep_advance(h->sweep, count);
}

static bool screen(struct engine *engine, const struct sweep *sweep, struct tally *tally, GError **error) {
    (void)error;
    uint64_t claims = (sweep->count + CLAIM - 1) / CLAIM;
    int threads = (int)MIN((uint64_t)engine->jobs, claims);
    struct host_sweep h = {
        sweep, ((struct host_engine *)engine)->isa, check_rules(sweep->check),
        g_aligned_alloc0((gsize)threads, sizeof *h.workspaces, _Alignof(struct workspace))};
    parallel_for(threads, claims, screen_claim, &h);
    for (int i = 0; i < threads; i++)
        tally_merge(tally, &h.workspaces[i].tally, 0);
    g_aligned_free(h.workspaces);
    return true;
}

static bool collect(struct engine *engine, const struct sweep *sweep, void *results, GError **error) {
    (void)error;
    size_t bytes = storage_bytes(check_result(sweep->check));
    struct block block;
    for (uint64_t start = 0; start < sweep->count; start += BLOCK) {
        ((struct host_engine *)engine)->isa.fill(sweep->space, sweep->start + start, &block);
        apply(sweep, &block);
        memcpy((char *)results + start * bytes, &block.result, BLOCK * bytes);
    }
    return true;
}

static void close_engine(struct engine *engine) {
    g_free(engine);
}

// The widest that the CPU has, or the one that CONFORM_ISA names.
static bool choose_instruction_set(struct instruction_set *chosen, GError **error) {
#ifdef __x86_64__
#define HAS(feature) __builtin_cpu_supports(feature)
    bool avx2 = HAS("avx2") && HAS("bmi") && HAS("bmi2");
    bool avx512 =
        avx2 && HAS("avx512f") && HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vl") && HAS("avx512cd");
#endif
    const struct instruction_set sets[] = {
#ifdef __x86_64__
        {"avx512", avx512, block_fill_avx512, &block_screens_avx512},
        {"avx2", avx2, block_fill_avx2, &block_screens_avx2},
#endif
        {"plain", true, block_fill_plain, &block_screens_plain},
    };
    const char *wanted = g_getenv("CONFORM_ISA"), *usable[G_N_ELEMENTS(sets) + 1] = {0};
    for (size_t i = 0, n = 0; i < G_N_ELEMENTS(sets); i++) {
        if (!sets[i].available)
            continue;
        usable[n++] = sets[i].name;
        *chosen = sets[i];
        if (!wanted || !*wanted || !g_ascii_strcasecmp(wanted, chosen->name))
            return true;
    }
    return fail_unknown(error, "CONFORM_ISA for this CPU", wanted, usable);
}

struct engine *host_engine_open(struct device *device, int jobs, GError **error) {
    struct instruction_set isa = {0};
    if (!choose_instruction_set(&isa, error))
        return NULL;
    struct host_engine *host = g_new(struct host_engine, 1);
    *host = (struct host_engine){{device, jobs, isa.name, NULL, collect, screen, close_engine}, isa};
    return &host->engine;
}
