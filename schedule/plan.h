// Which subjects a run takes, how deeply, and with which flags.
#pragma once
#include "enumerators/array_cases.h"
#include "kernels/suite.h"
#include "record/record.h"
#include "sweep/walk.h"

enum effort { EFFORT_QUICK, EFFORT_STANDARD, EFFORT_FULL };

// Each is a null-ended list, or NULL for everything. Operations and subjects are globs.
struct filters {
    char **formats, **ops, **subjects;
    const char *from, *round; // for explain, which must single a subject out
    guint only;               // if not 0, the one at this place among those that pass, counting from 1
};

struct settings {
    const char *device, *compiler; // the compiler may be NULL
    char **cflags;                 // each holds any number of flags; may be NULL
    enum effort effort;
    uint64_t seed;
    struct shard shard;
    int gpus; // that share the run, from the first on; 0 for the one `device`
    int jobs, timeout;
    bool detailed;                           // gather what a record's plots and digests need
    bool estimates;                          // time a few samples of each subject first
    bool has_only_input, repeats_only_input; // for explain
    struct operands only_input;
    struct fill_range range;
    struct array_case only_case; // --case; its n is 0 if there is none
    struct conform_host *host;   // the interpreter that called conform, or NULL
};

struct plan {
    const struct suite *suite;
    struct settings settings;
    GPtrArray *subjects;
    GStrv flags;
    struct device_info device;
    bool gpu;           // conform compiles the subjects for one
    struct walk *given; // if set, a file has the inputs of the only subject

    // Of a run with comparisons: schedule/against/second.h.
    struct exchange *exchange;
    const char *second;
};

// A filter that matches nothing is an error, even beside one that does: it is a subject that the user thinks
// ran.
GPtrArray *select_subjects(const struct suite *suite, struct filters filters, GError **error);

bool plan_make(struct plan *plan, const struct suite *suite, struct filters filters, struct settings settings,
               const struct device_info *device, GError **error);
void plan_clear(struct plan *plan);
typedef struct plan Plan;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

// A row for each subject, with no outcome yet.
void plan_begin_record(const struct plan *plan, struct record *record);

static inline const struct subject *plan_subject(const struct plan *plan, size_t i) {
    return plan->subjects->pdata[i];
}

// An array subject has cases and an empty space, and any other the reverse.
struct space plan_space(const struct plan *plan, size_t i);
struct array_cases plan_cases(const struct plan *plan, size_t i);

// The caller drops it with walk_unref.
struct walk *plan_walk(const struct plan *plan, size_t i);

enum depth plan_depth(const struct plan *plan, size_t i);

// I/N, with I from 0. `name` is for messages.
bool parse_shard(const char *text, const char *name, struct shard *shard, GError **error);
