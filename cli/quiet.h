// A run and a list for a host that hears their results, in place of the terminal.
#pragma once
#include "cli/commands.h"
#include "include/conform_host.h"

static inline bool is_quiet(const struct options *options) {
    return options->settings.host && options->settings.host->hear;
}

int quiet_conclude(const struct options *options, struct job *job, struct record *record, GError **error);
int quiet_run(const struct options *options, struct plan *plan, struct job *job, GError **error);
void quiet_list(const struct options *options, const GPtrArray *subjects);
