#include "checks/fault_model.h"
#include "checks/screen/isa.h"
#include "kernels/source.h"
#include "support/parallel.h"
#include "sweep/engine.h"
#include "sweep/subject_state.h"

// Inputs that a thread claims at a time: enough to hide the shared counters, few enough to share out evenly.
enum { CLAIM = 1 << 17 };

struct host_engine {
    struct engine engine;
    struct instruction_set isa;
};

struct workspace {
    struct block block;
    struct block_verdicts verdicts;
    struct tally tally;
    struct error_map error_map;
    struct verdict_memo memo;
    bool mapped; // most sweeps are clean, and never clear or merge an error map
    bool dirty;  // the last block was not all exact, so this one probably is not either
};

struct host_sweep {
    const struct sweep *sweep;
    struct instruction_set isa;
    struct rules rules;
    struct workspace *workspaces;
    uint64_t first_claim;
};

static void apply(const struct sweep *sweep, struct block *block) {
    memset(&block->result, POISON_BYTE, (size_t)BLOCK * storage_bytes(check_result(sweep->check)));
    subject_enter(sweep->module);
    ((block_subject *)sweep->subject)(&block->a, &block->b, &block->c, &block->result, sweep->view);
    subject_leave();
}

static void take_sample(struct audit *audit, uint64_t start, const struct workspace *w) {
    struct sample *sample = sample_near(audit->samples, audit->stratum_bits, start);
    uint64_t i = sample->index - start;
    if (i < BLOCK) {
        sample->got = w->block.result.u16[i];
        sample->verdict = w->dirty ? w->verdicts.verdict[i] : 0;
        sample->taken = true;
    }
}

static struct error_map *error_map_of(struct workspace *w) {
    if (!w->mapped) {
        memset(&w->error_map, 0, sizeof w->error_map);
        memset(&w->memo, 0, sizeof w->memo);
    }
    w->mapped = true;
    return &w->error_map;
}

static void screen_by_table(const struct host_sweep *h, uint64_t start, struct workspace *w) {
    const struct sweep *sweep = h->sweep;
    uint32_t matches = table_matches(sweep->table, sweep->check, &w->block, space_is_exhaustive(sweep->space),
                                     h->rules.swapped_lanes);
    if (matches == BLOCK || sweep->fault_model)
        w->tally.exact += matches;
    else
        table_judge_block(sweep->table, sweep->check, &w->block, start,
                          (struct table_share){&w->tally, error_map_of(w), &w->memo});
    struct sample *sample =
        sweep->audit ? sample_near(sweep->audit->samples, sweep->audit->stratum_bits, start) : NULL;
    if (sample && sample->index - start < BLOCK) {
        sample->got = (uint32_t)load_bits(&w->block.result, storage_bytes(check_result(sweep->check)),
                                          sample->index - start);
        sample->verdict = matches == BLOCK
                              ? 0
                              : table_verdict(sweep->table, sweep->check, &w->memo,
                                              w->block.a.u32[sample->index - start], sample->got);
        sample->taken = true;
    }
}

static void screen_block(const struct host_sweep *h, uint64_t start, struct workspace *w) {
    const struct sweep *sweep = h->sweep;
    size_t bytes = storage_bytes(check_result(sweep->check));
    h->isa.fill(sweep->space, start, &w->block);
    if (sweep->replay)
        memcpy(&w->block.result, (const char *)sweep->replay + (start - sweep->start) * bytes, BLOCK * bytes);
    else
        apply(sweep, &w->block);
    if (sweep->table) {
        screen_by_table(h, start, w);
        return;
    }
    if (h->rules.flushed_operands)
        h->isa.screens->flush_operands(&h->rules, &w->block);
    if (sweep->fault_model) {
        w->tally.exact += h->isa.screens->count_matches(&h->rules, &w->block);
        return;
    }
    // A replay with no error map is a test of the screens, so there the quick one is never skipped.
    bool referred = (w->dirty && (!sweep->replay || sweep->error_map)) ||
                    !h->isa.screens->all_exact(&h->rules, &w->block, space_is_exhaustive(sweep->space));
    w->tally.referrals += referred;
    if (referred || sweep->thorough) {
        h->isa.screens->classify(&h->rules, &w->block, w->tally.worst_error, &w->verdicts);
        tally_block(&w->tally, sweep->check, start, &w->block, &w->verdicts);
        w->dirty = w->verdicts.exact < BLOCK;
        // The error map tells inputs apart that flushing has made alike.
        if (w->dirty && sweep->error_map && h->rules.flushed_operands)
            h->isa.fill(sweep->space, start, &w->block);
        if (w->dirty && sweep->error_map)
            h->isa.error_map(&(struct mapped_block){&h->rules, &w->block, &w->verdicts, start,
                                                    space_is_exhaustive(sweep->space), sweep->detailed},
                             error_map_of(w));
    } else {
        w->tally.exact += BLOCK;
        w->dirty = false;
    }
    if (sweep->audit)
        take_sample(sweep->audit, start, w);
}

static void screen_claim(void *context, int thread, uint64_t claim) {
    const struct host_sweep *h = context;
    uint64_t offset = (h->first_claim + claim) * CLAIM, count = MIN(CLAIM, h->sweep->count - offset);
    for (uint64_t i = 0; i < count; i += BLOCK)
        screen_block(h, h->sweep->start + offset + i, &h->workspaces[thread]);
    sweep_advance(h->sweep, count);
}

static bool screen(struct engine *engine, const struct sweep *sweep, struct tally *tally, GError **error) {
    (void)error;
    uint64_t claims = (sweep->count + CLAIM - 1) / CLAIM;
    int threads = (int)MIN((uint64_t)engine->jobs, claims);
    struct host_sweep h = {sweep, ((struct host_engine *)engine)->isa,
                           fault_model_rules(sweep->check, sweep->fault_model),
                           g_aligned_alloc((gsize)threads, sizeof *h.workspaces, _Alignof(struct workspace))};
    for (struct workspace *w = h.workspaces; w < h.workspaces + threads; w++) {
        w->tally = (struct tally){.failures = tally->failures};
        w->dirty = w->mapped = false;
    }
    // A mode that the first call sets must not be in a race with the other threads' first blocks.
    if (claims && !sweep->replay && !subject_was_called()) {
        screen_claim(&h, 0, 0);
        h.first_claim = 1;
    }
    parallel_for(threads, claims - h.first_claim, screen_claim, &h);
    for (int i = 0; i < threads; i++) {
        tally_merge(tally, &h.workspaces[i].tally, 0);
        if (h.workspaces[i].mapped && sweep->error_map)
            error_map_merge(sweep->error_map, &h.workspaces[i].error_map, 1);
    }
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

static bool call_array(struct engine *engine, const struct sweep *sweep, const struct array_case *array_case,
                       struct arena *arena, GError **error) {
    (void)engine, (void)error;
    struct array_case part = *array_case;
    part.m = sweep->takes_rows ? array_case->m : 1;
    for (uint64_t row = 0; row < array_case->m; row += part.m) {
        struct conform_arrays call =
            call_arguments(&arena->layout, sweep->check, &part, (uint64_t)arena->bytes, row);
        memset(arena->bytes + arena->layout.start[REGION_WORKSPACE], 0, arena->layout.size[REGION_WORKSPACE]);
        subject_enter(sweep->module);
        for (; call.stage < MAX(sweep->check->array.stages, 1); call.stage++)
            ((array_subject *)sweep->subject)(call);
        subject_leave();
    }
    return true;
}

static void close_engine(struct engine *engine) {
    g_free(engine);
}

struct engine *host_engine_open(struct device *device, int jobs, GError **error) {
    struct instruction_set isa = {0};
    if (!choose_instruction_set(&isa, error))
        return NULL;
    struct host_engine *host = g_new(struct host_engine, 1);
    *host = (struct host_engine){
        {device, jobs, isa.name, NULL, collect, screen, call_array, NULL, close_engine}, isa};
    return &host->engine;
}
