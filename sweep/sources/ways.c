#include "sweep/sources/ways.h"
#include "checks/judge.h"
#include "sweep/screen.h"
#include "sweep/sources/replay.h"

// A failure sink can list all of a piece. Up to FEW results are quicker to judge than a screen is to open.
enum { PIECE = MOST_LISTED, FEW = 2048 };

struct ways_source {
    struct source source;
    struct source *ways[MOST_WAYS];
    uint32_t count, at_fault;
    struct screen *screen; // NULL until many results differ
    struct space screened; // what that was opened for
    struct failure_sink *sink;
    uint64_t plain[MOST_COLLECTED], other[MOST_COLLECTED]; // in their storage width
    bool differs[PIECE], fails[2][PIECE];
};

static bool screen_failures(struct ways_source *w, struct sweep piece, const void *results, bool *fails,
                            GError **error) {
    struct replay replay = replay_of(results, piece.start);
    struct evidence evidence = {{.failures = w->sink}};
    piece.source = &replay.source;
    piece.crew.checked = piece.crew.rechecked;
    if (w->screen && (w->screened.count != piece.space->count ||
                      w->screened.segments[0].kind != piece.space->segments[0].kind))
        g_clear_pointer(&w->screen, screen_free);
    w->screen = w->screen ? w->screen : screen_open(&piece, 0, error);
    w->screened = *piece.space;
    w->sink->count = 0;
    if (!w->screen || !screen_judge(w->screen, &piece, &evidence, error))
        return false;
    for (uint64_t i = 0; i < w->sink->count; i++)
        fails[w->sink->entries[i].input - piece.start] = true;
    return true;
}

static void judge_failures(const struct ways_source *w, const struct sweep *piece, const void *results,
                           bool *fails) {
    uint32_t bytes = storage_bytes(check_result(piece->check));
    for (uint64_t i = 0; i < piece->count; i++) {
        if (!w->differs[i])
            continue;
        uint16_t verdict =
            judge_input(piece->check, piece->space, piece->start + i, load_bits(results, bytes, i)).verdict;
        fails[i] = verdict && !(verdict & VERDICT_WITHIN);
    }
}

static bool take_failures(struct ways_source *w, const struct sweep *piece, uint64_t offset, uint32_t way,
                          void *room, GError **error) {
    uint32_t bytes = storage_bytes(check_result(piece->check));
    const char *results[] = {(char *)w->plain + offset * bytes, (char *)w->other + offset * bytes};
    uint64_t differing = 0;
    if (!memcmp(results[0], results[1], piece->count * bytes))
        return true;
    for (uint64_t i = 0; i < piece->count; i++)
        differing += w->differs[i] = load_bits(results[0], bytes, i) != load_bits(results[1], bytes, i);
    memset(w->fails, 0, sizeof w->fails);
    for (int side = 0; side < 2; side++)
        if (differing <= FEW)
            judge_failures(w, piece, results[side], w->fails[side]);
        else if (!screen_failures(w, *piece, results[side], w->fails[side], error))
            return false;
    for (uint64_t i = 0; i < piece->count; i++)
        if (w->fails[1][i] && !w->fails[0][i]) {
            store_bits(room, bytes, offset + i, load_bits(results[1], bytes, i));
            w->at_fault |= 1u << way;
        }
    return true;
}

static const void *worst_results(const struct sweep *sweep, void *room, GError **error) {
    struct ways_source *w = (struct ways_source *)sweep->source;
    struct sweep call = *sweep;
    call.count = MIN(sweep->count, sweep->space->count - sweep->start);
    call.source = w->ways[0];
    if (!source_collect(&call, w->plain, error))
        return NULL;
    memcpy(room, w->plain, call.count * storage_bytes(check_result(sweep->check)));
    for (uint32_t way = 1; way < w->count; way++) {
        call.source = w->ways[way];
        if (!source_collect(&call, w->other, error))
            return NULL;
        for (uint64_t offset = 0; offset < call.count; offset += PIECE) {
            struct sweep piece = sweep_part(&call, call.start + offset, MIN(PIECE, call.count - offset));
            if (!take_failures(w, &piece, offset, way, room, error))
                return NULL;
        }
    }
    return room;
}

static void close_ways(struct source *source) {
    struct ways_source *w = (struct ways_source *)source;
    for (uint32_t way = 0; way < w->count; way++)
        source_free(w->ways[way]);
    g_clear_pointer(&w->screen, screen_free);
    g_free(w->sink);
}

struct source *ways_source_new(struct source *const *ways, uint32_t count) {
    struct ways_source *w = g_new0(struct ways_source, 1);
    w->source = (struct source){.any_input = true, .results = worst_results, .close = close_ways};
    for (; w->count < count; w->count++)
        w->ways[w->count] = ways[w->count];
    w->sink = failure_sink_new();
    return &w->source;
}

uint32_t ways_at_fault(const struct source *source) {
    return ((const struct ways_source *)source)->at_fault;
}
