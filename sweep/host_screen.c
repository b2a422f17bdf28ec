// The screens of a CPU: vector code, a table of MPFR's answers, and enclosures. Each takes a block at a time,
// on every thread that the source allows.
#include "checks/enclosure/choice.h"
#include "checks/enclosure/judge.h"
#include "checks/fault_model.h"
#include "checks/screen/isa.h"
#include "support/parallel.h"
#include "sweep/screen.h"

// Inputs that a thread claims at a time: enough to hide the shared counters, few enough to share out evenly
// and to stay in a core's cache.
enum { CLAIM = 1 << 17 };

struct workspace {
    struct block block;
    struct block_verdicts verdicts;
    struct tally tally;
    struct error_map error_map;
    struct verdict_memo memo;
    bool mapped;    // most sweeps are clean, and never clear or merge an error map
    bool dirty;     // the last block was not all exact, so this one probably is not either
    uint32_t *room; // for a claim's results
    struct enclosure_judge *by_enclosures;
    GError *error;
};

struct host_sweep;

struct host_screen {
    struct screen screen;
    struct instruction_set isa;
    void (*judge_block)(const struct host_sweep *, uint64_t start, struct workspace *);
    struct encloser *encloser; // its own, if it judges by one
};

struct host_sweep {
    const struct host_screen *host;
    const struct sweep *sweep;
    const struct evidence *evidence;
    struct instruction_set isa;
    struct rules rules;
    struct workspace *workspaces;
    uint64_t first_claim;
};

static void take_sample(struct audit *audit, uint64_t start, const struct workspace *w) {
    struct sample *sample = sample_near(audit->samples, audit->stratum_bits, start);
    uint64_t i = sample->index - start;
    if (i < BLOCK) {
        sample->got = w->block.result.u16[i];
        sample->verdict = w->dirty ? w->verdicts.verdict[i] : 0;
        sample->taken = true;
    }
}

static struct error_map *error_map_of(void *workspace) {
    struct workspace *w = workspace;
    if (!w->mapped) {
        memset(&w->error_map, 0, sizeof w->error_map);
        memset(&w->memo, 0, sizeof w->memo);
    }
    w->mapped = true;
    return &w->error_map;
}

static void screen_by_table(const struct host_sweep *h, uint64_t start, struct workspace *w) {
    const struct sweep *sweep = h->sweep;
    uint32_t matches = table_matches(h->host->screen.table, sweep->check, &w->block,
                                     space_counts_up(sweep->space, start), h->rules.swapped_lanes);
    if (matches == BLOCK || h->host->screen.fault_model)
        w->tally.exact += matches;
    else
        table_judge_block(h->host->screen.table, sweep->check, &w->block, start,
                          (struct table_share){&w->tally, error_map_of(w), &w->memo});
    struct sample *sample =
        h->evidence->audit ? sample_near(h->evidence->audit->samples, h->evidence->audit->stratum_bits, start)
                           : NULL;
    if (sample && sample->index - start < BLOCK) {
        sample->got = (uint32_t)load_bits(&w->block.result, storage_bytes(check_result(sweep->check)),
                                          sample->index - start);
        sample->verdict = matches == BLOCK
                              ? 0
                              : table_verdict(h->host->screen.table, sweep->check, &w->memo,
                                              w->block.a.u32[sample->index - start], sample->got);
        sample->taken = true;
    }
}

static void screen_by_vectors(const struct host_sweep *h, uint64_t start, struct workspace *w) {
    const struct sweep *sweep = h->sweep;
    if (h->rules.flushed_operands)
        h->isa.screens->flush_operands(&h->rules, &w->block);
    if (h->host->screen.fault_model) {
        w->tally.exact += h->isa.screens->count_matches(&h->rules, &w->block);
        return;
    }
    bool counted = space_counts_up(sweep->space, start);
    // A sweep with no error map is a test of the screens, so there the quick one is never skipped.
    bool referred =
        (w->dirty && h->evidence->error_map) || !h->isa.screens->all_exact(&h->rules, &w->block, counted);
    w->tally.referrals += referred;
    if (referred || h->evidence->thorough) {
        h->isa.screens->classify(&h->rules, &w->block, counted, w->tally.worst_error, &w->verdicts);
        tally_block(&w->tally, sweep->check, start, &w->block, &w->verdicts);
        w->dirty = w->verdicts.exact < BLOCK;
        // The error map tells inputs apart that flushing has made alike.
        if (w->dirty && h->evidence->error_map && h->rules.flushed_operands)
            h->isa.fill(sweep->space, start, &w->block);
        if (w->dirty && h->evidence->error_map)
            h->isa.error_map(&(struct mapped_block){&h->rules, &w->block, &w->verdicts, start, counted,
                                                    h->evidence->detailed},
                             error_map_of(w));
    } else {
        w->tally.exact += BLOCK;
        w->dirty = false;
    }
    if (h->evidence->audit)
        take_sample(h->evidence->audit, start, w);
}

static void screen_by_enclosures(const struct host_sweep *h, uint64_t start, struct workspace *w) {
    static const struct batch_steps *const steps[] = EACH_ISA(&batch_steps);
    const struct evidence *evidence = h->evidence;
    if (!w->by_enclosures)
        w->by_enclosures = enclosure_judge_new(
            (struct enclosure_task){h->host->encloser, steps[h->isa.index], h->sweep->check, h->sweep->space,
                                    h->host->screen.fault_model, evidence->detailed, &w->tally,
                                    evidence->audit, evidence->error_map ? error_map_of : NULL, w});
    enclosure_judge_block(w->by_enclosures, start, &w->block);
}

static void screen_claim(void *context, int thread, uint64_t claim) {
    const struct host_sweep *h = context;
    struct workspace *w = &h->workspaces[thread];
    struct source *source = h->sweep->source;
    uint64_t offset = (h->first_claim + claim) * CLAIM;
    struct sweep part = sweep_part(h->sweep, h->sweep->start + offset, MIN(CLAIM, h->sweep->count - offset));
    size_t bytes = storage_bytes(check_result(part.check));
    void (*fill_block)(const struct sweep *, struct block *) = source->fill_block;
    const char *results = w->error || fill_block ? NULL : source->results(&part, w->room, &w->error);
    for (uint64_t i = 0; i < part.count && (fill_block || results); i += BLOCK) {
        h->isa.fill(part.space, part.start + i, &w->block);
        if (fill_block)
            fill_block(&part, &w->block);
        else
            memcpy(&w->block.result, results + i * bytes, BLOCK * bytes);
        h->host->judge_block(h, part.start + i, w);
    }
    // MPFR keeps constants such as pi for each thread.
    if (w->by_enclosures)
        mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    sweep_advance(&part, part.count);
}

// One thread screens a source that is bound to it, since a framework's own threads spin between calls and
// would starve any helpers.
static bool judge_claims(struct screen *screen, const struct sweep *sweep, struct evidence *evidence,
                         GError **error) {
    const struct host_screen *host = (struct host_screen *)screen;
    uint64_t claims = (sweep->count + CLAIM - 1) / CLAIM;
    int threads = sweep->source->any_order ? (int)MIN((uint64_t)sweep->crew.jobs, claims) : 1;
    struct host_sweep h = {host,
                           sweep,
                           evidence,
                           host->isa,
                           fault_model_rules(sweep->check, screen->fault_model),
                           g_aligned_alloc((gsize)threads, sizeof *h.workspaces, _Alignof(struct workspace))};
    for (struct workspace *w = h.workspaces; w < h.workspaces + threads; w++) {
        w->tally = (struct tally){.failures = evidence->tally.failures};
        w->dirty = w->mapped = false;
        w->room = sweep->source->fill_block ? NULL : g_aligned_alloc(CLAIM, sizeof *w->room, 64);
        w->by_enclosures = NULL;
        w->error = NULL;
    }
    if (claims && sweep->source->starts_alone) {
        screen_claim(&h, 0, 0);
        h.first_claim = 1;
        sweep->source->starts_alone = false;
    }
    parallel_for(threads, claims - h.first_claim, screen_claim, &h);
    bool judged = true;
    for (struct workspace *w = h.workspaces; w < h.workspaces + threads; w++) {
        g_clear_pointer(&w->by_enclosures, enclosure_judge_finish);
        tally_merge(&evidence->tally, &w->tally, 0);
        if (w->mapped && evidence->error_map)
            error_map_merge(evidence->error_map, &w->error_map, 1);
        if (w->error)
            g_propagate_error(judged ? error : NULL, w->error);
        judged = judged && !w->error;
        g_aligned_free(w->room);
    }
    g_aligned_free(h.workspaces);
    return judged;
}

static struct screen *open_host_screen(struct host_screen host, const struct sweep *sweep,
                                       uint32_t fault_model, GError **error) {
    host.screen = (struct screen){judge_claims, fault_model, .audited = true, .second = 1 << 24};
    return sweep->space->count >= TILE && choose_instruction_set(&host.isa, error)
               ? g_memdup2(&host, sizeof host)
               : NULL;
}

struct screen *vector_screen_open(const struct sweep *sweep, uint32_t fault_model, GError **error) {
    return check_rules(sweep->check).screen == SCREEN_NONE
               ? NULL
               : open_host_screen((struct host_screen){.judge_block = screen_by_vectors}, sweep, fault_model,
                                  error);
}

struct screen *table_screen_open(const struct sweep *sweep, uint32_t fault_model, GError **error) {
    struct check check = fault_model ? fault_model_check(sweep->check, fault_model) : *sweep->check;
    struct screen *screen = check_is_tabled(&check)
                                ? open_host_screen((struct host_screen){.judge_block = screen_by_table},
                                                   sweep, fault_model, error)
                                : NULL;
    if (screen)
        screen->table = table_new(&check);
    return screen;
}

static void close_enclosures(struct screen *screen) {
    struct encloser *encloser = ((struct host_screen *)screen)->encloser;
    if (encloser)
        encloser->free(encloser);
}

struct screen *enclosure_screen_open(const struct sweep *sweep, uint32_t fault_model, GError **error) {
    struct check check = fault_model ? fault_model_check(sweep->check, fault_model) : *sweep->check;
    if (!check_is_enclosed(&check) || !enclosure_judge_knows(fault_model))
        return NULL;
    struct screen *screen = open_host_screen((struct host_screen){.judge_block = screen_by_enclosures}, sweep,
                                             fault_model, error);
    struct host_screen *host = (struct host_screen *)screen;
    if (!host)
        return NULL;
    screen->close = close_enclosures;
    host->encloser = encloser_new(&check, host->isa.index);
    if (!host->encloser)
        g_clear_pointer(&screen, screen_free);
    return screen;
}
