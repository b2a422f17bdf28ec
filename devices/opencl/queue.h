// A command queue with buffers of its own. It runs one launch at a time while its caller does other things, and
// several queues let one launch's copies overlap another's kernel.
#pragma once
#include "devices/device.h"

enum { QUEUE_BUFFERS = 5, LARGEST_CHOSEN_GROUP = 1024 };

struct queue_buffer {
    size_t size;
    const void *contents; // which must last until the launch has finished; or NULL
    bool poisoned;        // with `poison`, where there are no contents
};

// The kernel takes a pointer to each buffer, and then the argument.
struct queue_launch {
    void *kernel;
    struct queue_buffer buffers[QUEUE_BUFFERS]; // the first comes back
    uint8_t poison;
    const void *argument;
    size_t argument_size;
    size_t items, group; // a group of 0 is the largest power of two that suits, up to LARGEST_CHOSEN_GROUP
};

struct opencl_queue *opencl_queue_new(struct device *device, GError **error);
void opencl_queue_free(struct opencl_queue *queue); // waits for its launch

// Any thread may call these, one at a time for each queue.
bool opencl_queue_start(struct opencl_queue *queue, const struct queue_launch *launch, GError **error);

// Waits, and gives the first buffer, which lasts until the next start. NULL is an error.
const void *opencl_queue_finish(struct opencl_queue *queue, GError **error);

// How many work-items a group of this kernel may have.
size_t opencl_largest_group(struct device *device, void *kernel);
