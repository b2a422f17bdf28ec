// One launch of an OpenCL subject, on a run of a space's inputs.
#pragma once
#include "checks/screen/isa.h"
#include "kernels/opencl/source.h"
#include "sweep/sweep.h"

struct opencl_subject {
    struct device *device;
    void *kernel;
    struct opencl_form form;
    struct instruction_set isa;
};

// A zeroed one is empty.
struct window {
    uint64_t start, count; // whole tiles
    struct opencl_queue *queue;
    char *operands[MOST_VALUES];
    size_t capacity;  // of each of those, in inputs
    uint32_t *places; // of each input among the lanes of a vector subject's work-items
    uint64_t placed;  // the count that those are for
    const char *results;
};

// These are for one thread at a time. The sweep gives the check, the space and the view.
bool window_start(struct window *window, const struct opencl_subject *subject, const struct sweep *sweep,
                  GError **error);
bool window_finish(struct window *window, GError **error);

// From any thread, once it has finished. The sweep's range lies within it.
void window_copy(const struct window *window, const struct sweep *sweep, void *room);

void window_clear(struct window *window);
