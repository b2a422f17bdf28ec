// The host and the GPU pass a struct in different ways, and conform calls a module's entry points
// (kernels/source.h) in the host's.
#pragma once
#include "support/error.h"

// Fails if an entry point takes its arguments in a way that is not known.
char *with_host_entries(const char *ir, GError **error);
