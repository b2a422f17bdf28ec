#include "sweep/screen.h"
#include "checks/oracle.h"

static screen_kind *const kinds[] = {comparison_screen_open, stochastic_screen_open, table_screen_open,
                                     vector_screen_open,     enclosure_screen_open,  mpfr_screen_open};

struct screen *screen_open(const struct sweep *sweep, uint32_t fault_model, GError **error) {
    if (!oracle_open(sweep->check, error))
        return NULL;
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

bool screen_judge(struct screen *screen, const struct sweep *sweep, struct evidence *evidence,
                  GError **error) {
    screen = screen->on_host && !sweep->source->screen_in_place ? screen->on_host : screen;
    struct sweep own = sweep_part(sweep, sweep->start, screen_share(screen, sweep)),
                 rest = sweep_part(sweep, own.start + own.count, sweep->count - own.count);
    if (own.count && !screen->judge(screen, &own, evidence, error))
        return false;
    g_autoptr(Screen) mpfr = rest.count ? mpfr_screen_open(&rest, screen->fault_model, error) : NULL;
    return !mpfr || mpfr->judge(mpfr, &rest, evidence, error);
}

void screen_free(struct screen *screen) {
    g_clear_pointer(&screen->on_host, screen_free);
    if (screen->close)
        screen->close(screen);
    g_free(screen->table);
    g_free(screen);
}
