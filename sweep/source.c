#include "sweep/source.h"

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
