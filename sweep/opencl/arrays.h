// A call on arrays: its arena goes to an OpenCL device in one piece, and comes back so.
#pragma once
#include "devices/opencl/queue.h"
#include "sweep/array/arena.h"

struct array_kernel {
    void *kernel;
    bool takes_rows;
    bool any_group; // the case's number of threads is no more than a suggestion
};

bool opencl_call_on_arena(struct opencl_queue *queue, struct array_kernel kernel, const struct check *check,
                          const struct array_case *array_case, struct arena *arena, GError **error);
