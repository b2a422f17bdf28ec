// A run as its user follows it: the heading, progress, checkpoints, Ctrl-C and --resume.
#pragma once
#include "cli/options.h"
#include "reports/out_folder.h"

// After SIGINT or SIGTERM it saves the run, prints it, and ends the process by that signal. `out` may be
// NULL.
bool watch_run(const struct options *options, struct out_folder *out, const struct plan *plan,
               struct record *record, GError **error);
