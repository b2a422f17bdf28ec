// Threaded and streaming code takes other paths on long arrays, so in its first pass a whole-array subject
// also meets every input in long calls. An input still counts once there, with the worst result that it got.
#pragma once
#include "sweep/engine.h"

// A stretch's `replay` holds its results, if the sweep has long calls. The engine may be another one.
typedef bool stretch_task(struct engine *engine, const struct sweep *stretch, void *context, GError **error);

// Cuts the sweep into stretches, in rising order. One with no long calls is a single stretch.
bool for_each_stretch(struct engine *engine, const struct sweep *sweep, stretch_task *task, void *context,
                      GError **error);
