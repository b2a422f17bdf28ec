// A job as its user follows it: the heading, progress, Ctrl-C and the summary.
#pragma once
#include "cli/options.h"
#include "job/job.h"
#include "schedule/in_process.h"

bool watch_open(struct job *job, const struct options *options, const GPtrArray *names, GError **error);

// Runs a plan in worker processes or, if there is a `local` subject, in this one. After SIGINT or SIGTERM it
// saves the run, prints it, and ends the process by that signal.
bool watch_run(struct job *job, const struct plan *plan, const struct local_subject *local,
               struct record *record, GError **error);

// Returns the exit status.
int watch_conclude(struct job *job, struct record *record, GError **error);
