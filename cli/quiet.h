// A run and a list for a host that hears their results, in place of the terminal.
#pragma once
#include "cli/commands.h"

int quiet_run(const struct options *options, struct plan *plan, struct job *job, GError **error);
void quiet_list(const struct options *options, const GPtrArray *subjects);
