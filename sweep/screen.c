#include "sweep/screen.h"

static screen_kind *const kinds[] = {comparison_screen_open, table_screen_open, vector_screen_open,
                                     mpfr_screen_open};

struct screen *screen_open(const struct sweep *sweep, uint32_t fault_model, GError **error) {
    struct screen *host = NULL;
    GError *problem = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) && !host && !problem; i++)
        host = kinds[i](sweep, fault_model, &problem);
    if (problem) {
        g_propagate_error(error, problem);
        return NULL;
    }
    struct source *source = sweep->source;
    struct screen *in_place =
        source->screen_in_place && host->judge ? source->screen_in_place(source, sweep->check, host) : NULL;
    return in_place ? in_place : host;
}

void screen_free(struct screen *screen) {
    g_clear_pointer(&screen->on_host, screen_free);
    g_free(screen->table);
    g_free(screen);
}
