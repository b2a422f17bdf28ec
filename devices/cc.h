// The CPU's compiler, run as a program and never through a shell.
#pragma once
#include "devices/device.h"

// The first line of its --version.
char *cc_identify(const char *program, GError **error);

// A shared object.
GBytes *cc_compile(const char *program, const struct unit *unit, GError **error);
