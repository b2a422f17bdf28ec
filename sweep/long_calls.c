// Long calls are made on fixed windows of the space, whichever part of a window a sweep has, so that threads
// and shards leave no trace.
#include "sweep/long_calls.h"
#include "checks/judge.h"
#include "checks/screen/isa.h"
#include "support/parallel.h"
#include "sweep/long_call.h"
#include "sweep/sources/replay.h"

enum { WINDOW = 1 << 21, SHORTER_SHARE = 1 << 16 };

// Each of the shorter lengths takes the start of a window, which is all of a 16-bit space. The longer ones
// take turns at whole windows. The first window gets every length, and comes round as often as that takes.
static const uint32_t shorter[] = {1003, 4096, 5003, 16385, 65536, 70003, 262145},
                      longer[] = {WINDOW, WINDOW + 43, WINDOW + 4101},
                      first_only[] = {1 << 20, (1 << 24) + 65};

// From better to worse.
enum result_rank { UNJUDGED, IS_EXACT, IS_WITHIN, IS_FAILING };

// What is known of an input for which two calls disagreed.
struct dispute {
    uint64_t last; // the result that was weighed last, since most of its copies will be alike
    uint8_t rank;
    bool weighed;
};

struct window {
    struct screen *screen;
    struct instruction_set isa;
    struct sweep own;      // the part of the window that the sweep has
    uint64_t start, count; // of the whole window
    char *operands[3];
    struct arena arena;

    // These are for the inputs of `own`. The first is packed as the subject's output is.
    char *usual, *worst;
    uint32_t *lengths;        // of the call that gave the worst result, or 0 for the usual one
    struct dispute *disputes; // both are NULL until there is one
};

static void make_operands(void *context, int thread, uint64_t tile) {
    (void)thread;
    const struct window *w = context;
    struct domain d = w->own.space->domain;
    struct block block;
    const union lanes *lanes[] = {&block.a, &block.b, &block.c};
    for (uint64_t at = tile * TILE; at < (tile + 1) * TILE; at += BLOCK) {
        w->isa.fill(w->own.space, w->start + at, &block);
        for (uint32_t i = 0; i < MIN(d.arity, 3); i++)
            pack_elements(w->operands[i] + at * element_bytes(d.operands[i]), element_bytes(d.operands[i]),
                          lanes[i], BLOCK);
    }
}

static bool collect_usual(struct window *w, GError **error) {
    struct encoding e = check_result(w->own.check);
    struct sweep part = w->own;
    for (uint64_t at = 0; at < w->own.count; at += part.count) {
        part.start = w->own.start + at;
        part.count = CLAMP(w->own.count - at, TILE, MOST_COLLECTED);
        if (!source_collect(&part, w->worst + at * storage_bytes(e), error))
            return false;
    }
    pack_elements(w->usual, element_bytes(e), w->worst, w->own.count);
    return true;
}

// Where a screen finds the usual results exact, any other is at least as bad, and MPFR need not say so.
static void open_disputes(struct window *w) {
    struct replay replay = replay_of(w->worst, w->own.start);
    struct sweep usual = w->own;
    struct evidence evidence = {0};
    usual.source = &replay.source;
    usual.crew.checked = NULL;
    w->lengths = g_new0(uint32_t, usual.count);
    w->disputes = g_new0(struct dispute, usual.count);
    if (w->screen->audited)
        screen_judge(w->screen, &usual, &evidence, NULL);
    for (uint64_t i = 0; i < usual.count && evidence.tally.exact == usual.count; i++)
        w->disputes[i].rank = IS_EXACT;
}

static uint8_t rank_of(const struct window *w, uint64_t i, uint64_t got) {
    uint16_t verdict = judge_input(w->own.check, w->own.space, w->own.start + i, got).verdict;
    return !verdict ? IS_EXACT : verdict & VERDICT_WITHIN ? IS_WITHIN : IS_FAILING;
}

static void weigh(struct window *w, uint64_t i, uint64_t got, uint32_t length) {
    struct dispute *d = &w->disputes[i];
    uint32_t bytes = storage_bytes(check_result(w->own.check));
    if (d->rank == IS_FAILING || (d->weighed && got == d->last))
        return;
    d->last = got;
    d->weighed = true;
    d->rank = d->rank ? d->rank : rank_of(w, i, load_bits(w->worst, bytes, i));
    uint8_t rank = d->rank == IS_EXACT && !check_is_stochastic(w->own.check) ? UNJUDGED : rank_of(w, i, got);
    if (rank != UNJUDGED && rank <= d->rank)
        return;
    store_bits(w->worst, bytes, i, got);
    d->rank = rank;
    w->lengths[i] = length;
}

// `results` are those of `count` inputs of the window, from `first` on.
static void compare(struct window *w, const char *results, uint64_t first, uint64_t count, uint32_t length) {
    uint32_t bytes = element_bytes(check_result(w->own.check));
    uint64_t offset = w->own.start - w->start, from = MAX(first, offset),
             to = MIN(first + count, offset + w->own.count);
    if (from >= to ||
        !memcmp(results + (from - first) * bytes, w->usual + (from - offset) * bytes, (to - from) * bytes))
        return;
    if (!w->disputes)
        open_disputes(w);
    for (uint64_t i = from; i < to; i++) {
        uint64_t got = load_bits(results, bytes, i - first);
        if (got != load_bits(w->usual, bytes, i - offset))
            weigh(w, i - offset, got, length);
    }
}

// Calls of one length, until they have met so many of the window's inputs.
static bool cover(struct window *w, uint32_t length, uint64_t inputs, GError **error) {
    uint32_t bytes = element_bytes(check_result(w->own.check));
    struct long_call call = {{w->operands[0], w->operands[1], w->operands[2]}, w->count, 0, length};
    for (; call.first < MIN(inputs, w->count); call.first += length) {
        const char *results = long_call_make(&w->own, &call, &w->arena, error);
        if (!results)
            return false;
        for (uint64_t at = 0, from = call.first, run = 0; at < length; at += run, from = 0) {
            run = MIN(w->count - from, length - at);
            compare(w, results + at * bytes, from, run, length);
        }
        count_up(w->own.crew.rechecked, length);
    }
    return true;
}

static bool make_calls(struct window *w, GError **error) {
    bool made = collect_usual(w, error);
    parallel_for(w->own.crew.jobs, (w->count + TILE - 1) / TILE, make_operands, w);
    for (size_t i = 0; made && i < G_N_ELEMENTS(shorter); i++)
        made = cover(w, shorter[i], SHORTER_SHARE, error);
    for (size_t i = 0; made && i < G_N_ELEMENTS(longer); i++)
        made =
            (w->start && w->start / WINDOW % G_N_ELEMENTS(longer) != i) || cover(w, longer[i], WINDOW, error);
    for (size_t i = 0; made && !w->start && i < G_N_ELEMENTS(first_only); i++)
        made = cover(w, first_only[i], 1, error);
    return made;
}

static bool visit_windows(struct window *w, uint64_t end, stretch_task *task, void *context, GError **error) {
    bool visited = true;
    for (; visited && w->own.start < end; w->own.start += w->own.count) {
        w->start = w->own.start / WINDOW * WINDOW;
        w->count = MIN(WINDOW, w->own.space->count - w->start);
        w->own.count = MIN(end, w->start + w->count) - w->own.start;
        visited = make_calls(w, error);
        struct replay replay = replay_of(w->worst, w->own.start);
        struct sweep stretch = w->own;
        stretch.source = &replay.source;
        visited = visited && task(&stretch, w->lengths, context, error);
        g_clear_pointer(&w->lengths, g_free);
        g_clear_pointer(&w->disputes, g_free);
    }
    return visited;
}

bool for_each_stretch(struct screen *screen, const struct sweep *sweep, stretch_task *task, void *context,
                      GError **error) {
    // A GPU's usual calls are as long as a window, and fetching all their results would take the whole run.
    // So would weighing a hidden generator's, which differ from call to call.
    const struct source *source = sweep->source;
    bool draws = check_is_stochastic(sweep->check) && !sweep->check->contract.random.random_bits;
    uint64_t end = sweep->start + sweep->count, windows_end = !source->call_long || sweep->view.shift ? 0
                                                              : source->screen_in_place || draws
                                                                  ? MIN(end, WINDOW)
                                                                  : end;
    if (sweep->start >= windows_end)
        return task(sweep, NULL, context, error);
    struct window w = {screen, .own = *sweep};
    size_t room = WINDOW * sizeof(uint64_t);
    g_autofree char *memory = g_malloc(5 * room);
    for (int i = 0; i < 3; i++)
        w.operands[i] = memory + i * room;
    w.usual = memory + 3 * room;
    w.worst = memory + 4 * room;
    bool visited =
        choose_instruction_set(&w.isa, error) && visit_windows(&w, windows_end, task, context, error);
    arena_clear(&w.arena);
    struct sweep rest = sweep_part(sweep, windows_end, end - windows_end);
    return visited && (!rest.count || task(&rest, NULL, context, error));
}
