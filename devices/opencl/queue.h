// A command queue with buffers of its own. It works while its caller does other things, and with several
// queues one launch's copies overlap another's kernel. Any thread may call these, one at a time for each
// queue.
#pragma once
#include "devices/device.h"

enum { QUEUE_BUFFERS = 5, LARGEST_CHOSEN_GROUP = 1024 };

struct opencl_queue *queue_new(struct device *device, GError **error);
void queue_free(struct opencl_queue *queue); // waits for its work

// A round of work starts with this, which gives the buffers at least these sizes, and leaves their bytes
// undefined.
bool queue_begin(struct opencl_queue *queue, const size_t sizes[QUEUE_BUFFERS], GError **error);

// The bytes must last until the round has finished.
bool queue_write(struct opencl_queue *queue, int buffer, const void *bytes, size_t size, GError **error);
bool queue_fill(struct opencl_queue *queue, int buffer, size_t start, size_t size, uint8_t byte,
                GError **error);

// The kernel takes a pointer to each buffer, and then the argument.
struct queue_launch {
    void *kernel;
    const void *argument;
    size_t argument_size;
    size_t items[2]; // in each dimension
    size_t group;    // in the first; with 0, the largest power of two that suits, up to LARGEST_CHOSEN_GROUP
};

bool queue_launch(struct opencl_queue *queue, struct queue_launch launch, GError **error);

// Ends the round by asking for the first buffer, and does not wait.
bool queue_fetch(struct opencl_queue *queue, size_t size, GError **error);

// Waits, and gives that buffer, which lasts until the next round. NULL is an error.
const void *queue_finish(struct opencl_queue *queue, GError **error);
