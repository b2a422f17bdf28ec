#include "sweep/sources/replay.h"

static const void *stored_results(const struct sweep *sweep, void *room, GError **error) {
    (void)room, (void)error;
    const struct replay *r = (const struct replay *)sweep->source;
    return (const char *)r->results + (sweep->start - r->first) * storage_bytes(check_result(sweep->check));
}

struct replay replay_of(const void *results, uint64_t first) {
    return (struct replay){{.any_order = true, .results = stored_results}, results, first};
}
