// A screen classes the results of a sweep. MPFR defines every verdict, and is the screen of last resort. The
// others reach the same verdicts faster, leave to MPFR what they cannot be sure of, and are audited.
#pragma once
#include "checks/audit.h"
#include "checks/screen/table.h"
#include "sweep/source.h"

struct outcome;

// What a sweep yields. All of it merges in any order. A screen gathers the parts that are there.
struct evidence {
    struct tally tally;
    struct error_map *error_map;
    struct audit *audit;
    bool detailed; // the error map is wanted whole
    bool thorough; // even what a quick test passes is classed
};

struct screen {
    bool (*judge)(struct screen *, const struct sweep *, struct evidence *, GError **);
    uint32_t fault_model; // if set, it only counts the results that this model gives, as exact
    bool audited;
    bool takes_any_count;           // of results, though it is audited
    uint64_t second;                // about how many results it takes a second, if all of them fail
    struct table *table;            // its own, if it judges by one
    struct screen *on_host;         // its own, if it judges on a device
    void (*close)(struct screen *); // frees whatever else it holds; may be NULL
    // In place of `judge`, for a screen whose verdicts are not MPFR's, and which so describes its own
    // witnesses.
    enum sweep_end (*judge_range)(struct sweep, struct outcome *, GArray **failures, GError **);
};

// The fastest screen that can judge the sweep's check, space and source.
struct screen *screen_open(const struct sweep *sweep, uint32_t fault_model, GError **error);
void screen_free(struct screen *screen);
typedef struct screen Screen;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Screen, screen_free)

// An audited screen takes whole tiles, and MPFR what is left. This is the screen's share of the sweep.
static inline uint64_t screen_share(const struct screen *screen, const struct sweep *sweep) {
    return screen->audited && !screen->takes_any_count ? sweep->count / TILE * TILE : sweep->count;
}

// The sweep's source may be the one that the screen was opened for, or any on the host.
bool screen_judge(struct screen *screen, const struct sweep *sweep, struct evidence *evidence,
                  GError **error);

// Each kind gives NULL, with no error, for what it cannot judge.
typedef struct screen *screen_kind(const struct sweep *sweep, uint32_t fault_model, GError **error);
screen_kind comparison_screen_open, stochastic_screen_open, table_screen_open, vector_screen_open,
    enclosure_screen_open, mpfr_screen_open;
