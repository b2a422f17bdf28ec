// Carries out an order on a loaded subject.
#pragma once
#include "runner/order.h"
#include "runner/subject.h"

// The reply is set only when judged, and the error otherwise.
enum sweep_end task_do(struct engine *engine, struct sweep sweep, const struct course *course,
                       const struct order *order, struct reply *reply, GError **error);
