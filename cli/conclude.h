// What every command that makes a record does with it: waivers, the baseline, the files, the summary.
#pragma once
#include "cli/options.h"
#include "record/waivers.h"
#include "reports/out_folder.h"

struct conclusion {
    struct waivers *waivers;
    struct record baseline;
    struct out_folder *out;
};

// Reads and proves what it can now, so that a long run is not lost at its end. `names` holds every subject
// that a waiver could mean, whether or not this run takes it.
bool conclusion_prepare(struct conclusion *c, const struct options *options, const GPtrArray *names,
                        GError **error);

// Returns the exit status.
int conclude(const struct conclusion *c, const struct options *options, struct record *record,
             GError **error);

void conclusion_clear(struct conclusion *c);
typedef struct conclusion Conclusion;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Conclusion, conclusion_clear)
