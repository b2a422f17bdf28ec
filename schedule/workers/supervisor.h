// Runs a plan in worker processes, one for each device, and starts another whenever one is lost.
#pragma once
#include "schedule/observer.h"
#include "schedule/plan.h"

// As device_list_opencl, in a process of its own, so that a driver which crashes or hangs is only an error.
bool supervisor_list_opencl(GArray *infos, int timeout, GError **error);

// As device_find, but leaves this process free of any GPU driver.
bool supervisor_find_device(const char *name, int timeout, struct device_info *info, GError **error);

// Fails if the run could not begin. After that every mishap is a row with status error. The caller clears the
// record.
bool supervisor_run(const struct plan *plan, struct observer observer, struct record *record, GError **error);
