#include "sweep/source.h"
#include "support/parallel.h"

void source_free(struct source *source) {
    if (source->close)
        source->close(source);
    g_free(source);
}

bool source_collect(const struct sweep *sweep, void *room, GError **error) {
    struct sweep part =
        sweep_part(sweep, sweep->start, MIN(sweep->count, sweep->space->count - sweep->start));
    const void *given = sweep->source->results(&part, room, error);
    if (given && given != room)
        memcpy(room, given, part.count * storage_bytes(check_result(sweep->check)));
    return given;
}

struct collection {
    const struct sweep *sweep;
    char *room;
    uint64_t piece_size, first_piece;
    GError **errors; // by thread
};

static void collect_piece(void *context, int thread, uint64_t item) {
    const struct collection *c = context;
    uint64_t offset = (c->first_piece + item) * c->piece_size;
    struct sweep part =
        sweep_part(c->sweep, c->sweep->start + offset, MIN(c->piece_size, c->sweep->count - offset));
    if (!c->errors[thread])
        source_collect(&part, c->room + offset * storage_bytes(check_result(part.check)), &c->errors[thread]);
}

bool source_collect_all(const struct sweep *sweep, void *room, GError **error) {
    struct source *source = sweep->source;
    int threads = source->any_order ? sweep->crew.jobs : 1;
    g_autofree GError **errors = g_new0(GError *, (gsize)threads);
    struct collection c = {sweep, room, threads > 1 ? 4 * TILE : MOST_COLLECTED, 0, errors};
    uint64_t pieces = (sweep->count + c.piece_size - 1) / c.piece_size;
    if (pieces && source->starts_alone) {
        collect_piece(&c, 0, 0);
        c.first_piece = 1;
        source->starts_alone = false;
    }
    parallel_for(threads, pieces - c.first_piece, collect_piece, &c);
    bool collected = true;
    for (int i = 0; i < threads; i++) {
        if (errors[i])
            g_propagate_error(collected ? error : NULL, errors[i]);
        collected = collected && !errors[i];
    }
    return collected;
}
