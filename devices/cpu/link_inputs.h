// What the flags link a CPU's subjects with. The function that is checked must be the one in there, and not
// the compiler's or this process's of the same name.
#pragma once
#include "devices/device.h"

struct link_inputs {
    GStrv flags;          // the unit's, with those that make it so
    GPtrArray *libraries; // paths of the shared ones, but for the toolchain's own
    bool clash;           // this process has one of their names already
};

void link_inputs_find(struct link_inputs *inputs, const char *program, const struct unit *unit);
void link_inputs_clear(struct link_inputs *inputs);

// Fails if the loader gave a module another file in place of one of the libraries.
bool link_inputs_were_loaded(const struct link_inputs *inputs, void *handle, GError **error);
