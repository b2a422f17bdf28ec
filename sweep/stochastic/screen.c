// MPFR gives the neighbours once for a stretch of results that share them, and what is left is to count.
#include "sweep/stochastic/screen.h"
#include "checks/fault_model.h"
#include "checks/oracle.h"
#include "checks/screen/isa.h"
#include "checks/stochastic/bias.h"
#include "checks/stochastic/plan.h"
#include "support/parallel.h"

enum { CLAIM = 1 << 17 };

struct stochastic_screen {
    struct screen screen;
    block_fill_function *fill;
    struct count_table table;
};

struct job {
    const struct stochastic_screen *own;
    const struct sweep *sweep;
    const struct evidence *evidence;
    struct check check; // the sweep's, or a fault model's
    struct space values;
    uint32_t bytes; // of a result
    struct workspace *workspaces;
    uint64_t first_claim;
};

struct workspace {
    struct block block;
    const struct job *job;
    uint64_t start; // of the block
    struct tally tally;
    struct error_map *error_map; // NULL until a result needs it
    struct sample *sample;       // that the audit wants of the block, or NULL
    struct operands known;       // the last input that MPFR was asked about
    struct neighbours neighbours;
    bool has_known;
    uint64_t *room; // for a claim's results
    GError *error;
};

// Places in the block. Their inputs are all one, or else count up and share their neighbours.
struct stretch {
    uint32_t first, count, stride;
};

static struct operands input_at(const struct workspace *w, uint32_t place) {
    return space_block_operands(&w->job->values, &w->block, (int)place);
}

static struct neighbours neighbours_at(struct workspace *w, uint32_t place) {
    struct operands x = input_at(w, place);
    if (!w->has_known || memcmp(&x, &w->known, sizeof x) != 0)
        w->neighbours = neighbours_of_input(&w->job->check, x);
    w->known = x;
    w->has_known = true;
    return w->neighbours;
}

static struct leaning count_neighbours(const struct workspace *w, struct stretch s, struct neighbours n) {
    uint16_t toward = 0, away = 0, padding = w->job->check.format->encoding.padding;
    if (w->job->bytes == 2 && s.stride == 1) {
        const uint16_t *results = w->block.result.u16 + s.first;
        for (size_t i = 0; i < s.count; i++) {
            toward += results[i] == (uint16_t)n.toward;
            away += results[i] == (uint16_t)n.away;
        }
    } else {
        for (uint32_t i = 0; i < s.count; i++) {
            uint64_t got =
                load_bits(&w->block.result, w->job->bytes, s.first + i * s.stride) >> padding << padding;
            toward += got == n.toward;
            away += got == n.away;
        }
    }
    return (struct leaning){s.count, toward, n.away == n.toward ? 0 : away};
}

// A result has one verdict throughout a stretch, and its error is linear in the operand.
struct stray {
    uint64_t got;
    uint16_t verdict;
    bool known;
    double error, slope;
};

static struct stray judge_stray(const struct workspace *w, struct stretch s, uint64_t got) {
    struct operands first = input_at(w, s.first), last = input_at(w, s.first + (s.count - 1) * s.stride);
    struct judgement j = judge(&w->job->check, first, got);
    double rise = first.a == last.a || j.error == 0 ? 0 : judge(&w->job->check, last, got).error - j.error;
    return (struct stray){got, j.verdict, true, j.error, rise / MAX(s.count - 1, 1)};
}

static void count_stray(struct workspace *w, uint32_t place, struct stray stray, double error) {
    struct indexed_result found = {w->start + place, stray.got};
    tally_count(&w->tally, stray.verdict, found);
    if (!stray.verdict || w->job->own->screen.fault_model)
        return;
    tally_worst(&w->tally, error, found);
    w->error_map = w->error_map ? w->error_map : g_new0(struct error_map, 1);
    error_map_add_input(
        w->error_map, &w->job->values.domain,
        (struct inexact){found.index, found.got, input_at(w, place), stray.verdict, size_of_error(error)});
    if (w->sample && w->sample->index == found.index)
        w->sample->verdict = stray.verdict;
}

// Any NaN may stand for a neighbour that is NaN, so this counts again.
static struct leaning judge_each(struct workspace *w, struct stretch s, struct neighbours n) {
    const struct check *check = &w->job->check;
    bool has_nan = is_nan(check->format->encoding, n.away);
    uint16_t padding = check->format->encoding.padding;
    struct leaning leaning = {s.count};
    struct stray strays[4] = {0};
    for (uint32_t i = 0, place = s.first; i < s.count; i++, place += s.stride) {
        uint64_t got = load_bits(&w->block.result, w->job->bytes, place), code = got >> padding << padding;
        struct stray *stray = &strays[got >> padding & 3];
        if (code == n.toward) {
            leaning.toward++;
        } else if (code == n.away || (has_nan && oracle_same(check, got, n.away))) {
            leaning.away++;
        } else {
            *stray = stray->known && stray->got == got ? *stray : judge_stray(w, s, got);
            count_stray(w, place, *stray, stray->error + i * stray->slope);
        }
    }
    return leaning;
}

static struct leaning judge_stretch(struct workspace *w, struct stretch s, struct neighbours n) {
    struct leaning leaning = count_neighbours(w, s, n);
    if (leaning.toward + leaning.away < s.count)
        leaning = judge_each(w, s, n);
    w->tally.exact += leaning.toward + leaning.away;
    return leaning;
}

static void judge_repeated(struct workspace *w, uint32_t count) {
    const struct job *job = w->job;
    struct count_table table = job->own->table;
    struct random_words words = job->sweep->space->words;
    uint32_t packed = job->values.domain.packed, lanes = 1 + packed,
             length = (uint32_t)MIN((uint64_t)lanes << words.repeat_bits, BLOCK);
    for (uint32_t first = 0; first < count; first += length)
        for (uint32_t place = first; place < first + lanes; place++) {
            struct leaning leaning =
                judge_stretch(w, (struct stretch){place, length / lanes, lanes}, neighbours_at(w, place));
            if (!table.counts || !job->evidence->audit)
                continue;
            struct repeated_counts *counts = table.counts + job->sweep->view.shift * table.count +
                                             (repeated_number(words, packed, w->start + place) - table.first);
            count_up(&counts->toward, leaning.toward);
            count_up(&counts->away, leaning.away);
        }
}

// Rounding is monotonic, so this holds for all that lies between two inputs of one binade if it holds for
// them.
static bool are_alike(struct neighbours one, struct neighbours other) {
    return one.toward == other.toward && one.away == other.away &&
           one.directions.whole == other.directions.whole && one.directions.toward == other.directions.toward;
}

static void judge_run(struct workspace *w, uint32_t first, uint32_t count) {
    struct neighbours n = neighbours_at(w, first);
    if (are_alike(n, neighbours_at(w, first + count - 1))) {
        judge_stretch(w, (struct stretch){first, count, 1}, n);
        return;
    }
    judge_run(w, first, count / 2);
    judge_run(w, first + count / 2, count - count / 2);
}

// Most blocks go on with the neighbours of the one before, and have nothing else among their results.
static bool passes_as_before(struct workspace *w) {
    struct neighbours before = w->neighbours;
    uint32_t first = w->block.a.u32[0];
    if (!w->has_known || w->known.a + 1 != first || !(first & 0x7fffff) ||
        !are_alike(before, neighbours_at(w, BLOCK - 1)))
        return false;
    struct leaning leaning = count_neighbours(w, (struct stretch){0, BLOCK, 1}, before);
    return leaning.toward + leaning.away == BLOCK;
}

static void judge_block(struct workspace *w, uint32_t count) {
    const struct job *job = w->job;
    uint64_t repeated = space_repeated_results(job->sweep->space);
    struct audit *audit = job->evidence->audit;
    w->sample = audit ? sample_near(audit->samples, audit->stratum_bits, w->start) : NULL;
    if (w->sample && w->sample->index - w->start < count)
        *w->sample = (struct sample){w->sample->index,
                                     load_bits(&w->block.result, job->bytes, w->sample->index - w->start),
                                     .taken = true};
    if (w->start < repeated) {
        judge_repeated(w, count);
    } else if (!stochastic_has_runs(&job->check) || !space_counts_up(&job->values, w->start - repeated)) {
        for (uint32_t place = 0; place < count; place++)
            judge_stretch(w, (struct stretch){place, 1, 1}, neighbours_at(w, place));
    } else if (passes_as_before(w)) {
        w->tally.exact += BLOCK;
    } else {
        // The first may be a zero, an infinity or a code of the result's format, unlike any that follow.
        judge_run(w, 0, 1);
        judge_run(w, 1, BLOCK - 1);
    }
}

static void judge_claim(void *context, int thread, uint64_t claim) {
    const struct job *job = context;
    struct workspace *w = &job->workspaces[thread];
    uint64_t offset = (job->first_claim + claim) * CLAIM;
    struct sweep part =
        sweep_part(job->sweep, job->sweep->start + offset, MIN(CLAIM, job->sweep->count - offset));
    if (w->error || (w->room && !source_collect(&part, w->room, &w->error)))
        return;
    for (uint64_t i = 0; i < part.count; i += BLOCK) {
        uint32_t count = (uint32_t)MIN(BLOCK, part.count - i);
        w->start = part.start + i;
        job->own->fill(part.space, w->start, &w->block);
        if (w->room)
            memcpy(&w->block.result, (const char *)w->room + i * job->bytes, (size_t)count * job->bytes);
        else
            part.source->fill_block(&part, &w->block);
        judge_block(w, count);
    }
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    sweep_advance(&part, part.count);
}

static bool gather(struct workspace *w, struct evidence *evidence, GError **error) {
    tally_merge(&evidence->tally, &w->tally, 0);
    if (w->error_map && evidence->error_map)
        error_map_merge(evidence->error_map, w->error_map, 1);
    g_free(w->error_map);
    g_free(w->room);
    if (w->error)
        g_propagate_error(error, w->error);
    return !w->error;
}

// Threads that raced for a hidden generator's state would repeat its draws.
static bool judge_claims(struct screen *screen, const struct sweep *sweep, struct evidence *evidence,
                         GError **error) {
    struct source *source = sweep->source;
    uint64_t claims = (sweep->count + CLAIM - 1) / CLAIM;
    bool shared = source->any_order && sweep->check->contract.random.random_bits;
    int threads = shared ? (int)MIN((uint64_t)sweep->crew.jobs, claims) : 1;
    struct job job = {(struct stochastic_screen *)screen,
                      sweep,
                      evidence,
                      fault_model_check(sweep->check, screen->fault_model),
                      space_without_words(sweep->space),
                      storage_bytes(check_result(sweep->check)),
                      g_aligned_alloc0((gsize)threads, sizeof *job.workspaces, _Alignof(struct workspace))};
    job.values.domain.arity = operation_arity(sweep->check->op);
    for (struct workspace *w = job.workspaces; w < job.workspaces + threads; w++) {
        w->job = &job;
        w->tally.failures = evidence->tally.failures;
        w->room = source->fill_block ? NULL : g_new(uint64_t, CLAIM);
    }
    if (source->starts_alone) {
        judge_claim(&job, 0, 0);
        job.first_claim = 1;
        source->starts_alone = false;
    }
    parallel_for(threads, claims - job.first_claim, judge_claim, &job);
    bool judged = true;
    for (int i = 0; i < threads; i++)
        judged &= gather(&job.workspaces[i], evidence, judged ? error : NULL);
    g_aligned_free(job.workspaces);
    return judged;
}

struct screen *stochastic_screen_open(const struct sweep *sweep, uint32_t fault_model, GError **error) {
    struct instruction_set isa;
    if (!check_is_stochastic(sweep->check) || !choose_instruction_set(&isa, error))
        return NULL;
    struct stochastic_screen own = {
        {judge_claims, fault_model, .audited = true, .takes_any_count = true, .second = 1 << 22}, isa.fill};
    return g_memdup2(&own, sizeof own);
}

void stochastic_screen_count_into(struct screen *screen, struct count_table table) {
    ((struct stochastic_screen *)screen)->table = table;
}
