#include "devices/opencl/queue.h"
#include "devices/opencl/opencl.h"

struct opencl_queue {
    struct opencl_device *device;
    cl_command_queue handle;
    cl_mem buffers[QUEUE_BUFFERS];
    size_t capacities[QUEUE_BUFFERS];
    void *mapped;
    GPtrArray *events; // of the round's kernels, and then of the mapping
};

static void release_event(void *event) {
    cl.ReleaseEvent(event);
}

struct opencl_queue *queue_new(struct device *device, GError **error) {
    struct opencl_device *d = (struct opencl_device *)device;
    int32_t status = 0;
    struct opencl_queue queue = {d, cl.CreateCommandQueue(d->context, d->handles.device, 0, &status)};
    if (!opencl_succeeded(status, "create a queue", error))
        return NULL;
    queue.events = g_ptr_array_new_with_free_func(release_event);
    return g_memdup2(&queue, sizeof queue);
}

static int32_t forget_round(struct opencl_queue *q) {
    g_ptr_array_set_size(q->events, 0);
    void *mapped = g_steal_pointer(&q->mapped);
    return mapped ? cl.EnqueueUnmapMemObject(q->handle, q->buffers[0], mapped, 0, NULL, NULL) : 0;
}

void queue_free(struct opencl_queue *q) {
    forget_round(q);
    opencl_succeeded(cl.Finish(q->handle), "finish", NULL);
    for (int i = 0; i < QUEUE_BUFFERS; i++)
        if (q->buffers[i])
            cl.ReleaseMemObject(q->buffers[i]);
    cl.ReleaseCommandQueue(q->handle);
    g_ptr_array_unref(q->events);
    g_free(q);
}

bool queue_begin(struct opencl_queue *q, const size_t sizes[QUEUE_BUFFERS], GError **error) {
    if (!opencl_succeeded(forget_round(q), "give back the last results", error))
        return false;
    int32_t status = 0;
    for (int i = 0; i < QUEUE_BUFFERS && !status; i++) {
        size_t size = MAX(sizes[i], 1);
        if (size <= q->capacities[i])
            continue;
        if (q->buffers[i])
            cl.ReleaseMemObject(q->buffers[i]);
        q->buffers[i] = cl.CreateBuffer(q->device->context, OPENCL_MEM_READ_WRITE, size, NULL, &status);
        q->capacities[i] = status ? 0 : size;
    }
    return opencl_succeeded(status, "allocate memory", error);
}

bool queue_write(struct opencl_queue *q, int buffer, const void *bytes, size_t size, GError **error) {
    return opencl_succeeded(
        cl.EnqueueWriteBuffer(q->handle, q->buffers[buffer], false, 0, size, bytes, 0, NULL, NULL),
        "copy to the device", error);
}

bool queue_fill(struct opencl_queue *q, int buffer, size_t start, size_t size, uint8_t byte, GError **error) {
    return !size || opencl_succeeded(cl.EnqueueFillBuffer(q->handle, q->buffers[buffer], &byte, 1, start,
                                                          size, 0, NULL, NULL),
                                     "fill memory", error);
}

static size_t largest_group(const struct opencl_device *d, cl_kernel kernel) {
    size_t largest = 1;
    cl.GetKernelWorkGroupInfo(kernel, d->handles.device, OPENCL_KERNEL_WORK_GROUP_SIZE, sizeof largest,
                              &largest, NULL);
    return MAX(MIN(largest, d->device.info.claims.largest_group), 1);
}

// A kernel's arguments belong to the kernel and not to the queue.
bool queue_launch(struct opencl_queue *q, struct queue_launch l, GError **error) {
    size_t largest = largest_group(q->device, l.kernel),
           chosen = (size_t)1 << (g_bit_storage(MIN(largest, (size_t)LARGEST_CHOSEN_GROUP)) - 1),
           group[] = {l.group ? l.group : chosen, 1};
    if (*group > largest)
        return fail(
            error, FAULT_SYSTEM,
            "this device runs the kernel in work-groups of at most %zu, and not of %zu; list smaller ones "
            "under 'threads'",
            largest, *group);
    cl_event event = NULL;
    g_mutex_lock(&q->device->lock);
    int32_t status = cl.SetKernelArg(l.kernel, QUEUE_BUFFERS, l.argument_size, l.argument);
    for (uint32_t i = 0; i < QUEUE_BUFFERS && !status; i++)
        status = cl.SetKernelArg(l.kernel, i, sizeof(cl_mem), &q->buffers[i]);
    if (!status)
        status = cl.EnqueueNDRangeKernel(q->handle, l.kernel, l.items[1] > 1 ? 2 : 1, NULL, l.items, group, 0,
                                         NULL, &event);
    g_mutex_unlock(&q->device->lock);
    if (!status)
        g_ptr_array_add(q->events, event);
    return opencl_succeeded(status, "launch a kernel", error);
}

// Where the device shares the host's memory, a mapping needs no copy.
bool queue_fetch(struct opencl_queue *q, size_t size, GError **error) {
    int32_t status = 0;
    cl_event event = NULL;
    q->mapped = cl.EnqueueMapBuffer(q->handle, q->buffers[0], false, OPENCL_MAP_READ, 0, size, 0, NULL,
                                    &event, &status);
    if (!status)
        g_ptr_array_add(q->events, event);
    return opencl_succeeded(status ? status : cl.Flush(q->handle), "fetch a kernel's results", error);
}

// Waiting says only that some command failed, and that command's own event says how.
const void *queue_finish(struct opencl_queue *q, GError **error) {
    int32_t status = cl.WaitForEvents(q->events->len, (cl_event *)q->events->pdata), ending = 0;
    for (guint i = 0; i < q->events->len && ending >= 0; i++)
        cl.GetEventInfo(q->events->pdata[i], OPENCL_EVENT_COMMAND_EXECUTION_STATUS, sizeof ending, &ending,
                        NULL);
    bool finished =
        opencl_succeeded(ending < 0 ? ending : status, "finish a kernel and fetch its results", error);
    return finished ? q->mapped : NULL;
}
