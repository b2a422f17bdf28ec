#include "sweep/fed.h"
#include "support/parallel.h"

// A part stays in a core's cache. One thread screens it, since a framework's own threads spin between calls
// and would starve any helpers.
enum { PART = 1 << 17 };

struct fed_engine {
    struct engine engine;
    struct feed *feed;
    struct engine *host;
};

struct share {
    struct tally tally;
    struct error_map error_map;
    GError *error;
    _Alignas(64) uint32_t room[PART];
};

struct feeding {
    struct fed_engine *fed;
    const struct sweep *sweep;
    struct share *shares;
};

static void screen_part(void *context, int thread, uint64_t item) {
    const struct feeding *f = context;
    struct share *share = &f->shares[thread];
    struct sweep part = *f->sweep;
    part.start += item * PART;
    part.count = MIN(PART, f->sweep->count - item * PART);
    part.error_map = part.error_map ? &share->error_map : NULL;
    part.replay =
        share->error ? NULL : f->fed->feed->results(f->fed->feed, &part, share->room, &share->error);
    if (part.replay)
        f->fed->host->screen(f->fed->host, &part, &share->tally, &share->error);
}

static bool screen(struct engine *engine, const struct sweep *sweep, struct tally *tally, GError **error) {
    struct fed_engine *fed = (struct fed_engine *)engine;
    int threads = fed->feed->any_order ? engine->jobs : 1;
    struct feeding f = {fed, sweep, g_aligned_alloc((gsize)threads, sizeof *f.shares, 64)};
    bool screened = true;
    for (int i = 0; i < threads; i++) {
        memset(&f.shares[i], 0, offsetof(struct share, room));
        f.shares[i].tally.failures = tally->failures;
    }
    parallel_for(threads, (sweep->count + PART - 1) / PART, screen_part, &f);
    for (struct share *share = f.shares; share < f.shares + threads; share++) {
        tally_merge(tally, &share->tally, 0);
        if (sweep->error_map)
            error_map_merge(sweep->error_map, &share->error_map, 1);
        if (share->error)
            g_propagate_error(screened ? error : NULL, share->error);
        screened = screened && !share->error;
    }
    g_aligned_free(f.shares);
    return screened;
}

static bool collect(struct engine *engine, const struct sweep *sweep, void *results, GError **error) {
    struct feed *feed = ((struct fed_engine *)engine)->feed;
    struct sweep part = *sweep;
    part.count = MIN(part.count, part.space->count - part.start);
    const void *given = feed->results(feed, &part, results, error);
    if (given && given != results)
        memcpy(results, given, part.count * storage_bytes(check_result(sweep->check)));
    return given;
}

static void close_engine(struct engine *engine) {
    struct engine *host = ((struct fed_engine *)engine)->host;
    host->close(host);
    g_free(engine);
}

struct engine *fed_engine_open(struct feed *feed, int jobs, GError **error) {
    struct engine *host = host_engine_open(NULL, 1, error);
    if (!host)
        return NULL;
    struct fed_engine fed = {
        {NULL, jobs, host->screens, .collect = collect, .screen = screen, .close = close_engine}, feed, host};
    return g_memdup2(&fed, sizeof fed);
}
