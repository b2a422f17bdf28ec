// Threaded and streaming code takes other paths on long arrays, so in its first pass a whole-array subject
// also meets every input in long calls. An input still counts once there, with the worst result that it got.
#pragma once
#include "sweep/screen.h"

// Where some of a stretch's results came from long calls, `lengths` has each one's call, or 0. Otherwise it
// is NULL.
typedef bool stretch_task(const struct sweep *stretch, const uint32_t *lengths, void *context,
                          GError **error);

// Cuts the sweep into stretches, in rising order. One with no long calls is a single stretch. The screen is
// the check's own.
bool for_each_stretch(struct screen *screen, const struct sweep *sweep, stretch_task *task, void *context,
                      GError **error);
