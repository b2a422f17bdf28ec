// Each returns the exit status. With an error set, the error's fault decides it instead.
#pragma once
#include "cli/options.h"

enum { EXIT_PASSED, EXIT_FAILED, EXIT_BAD_INPUT, EXIT_BROKEN };

int command_run(const struct options *options, GError **error);
int command_list(const struct options *options, GError **error);
int command_devices(const struct options *options, GError **error);
int command_selftest(const struct options *options, GError **error);
