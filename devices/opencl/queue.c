#include "devices/opencl/queue.h"
#include "devices/opencl/opencl.h"

// The longest pattern that a fill takes, which some drivers copy one at a time.
enum { PATTERN = 128 };

struct opencl_queue {
    struct opencl_device *device;
    cl_command_queue handle;
    cl_mem buffers[QUEUE_BUFFERS];
    size_t capacities[QUEUE_BUFFERS];
    void *mapped;
    cl_event events[2]; // of the kernel and of the mapping
};

struct opencl_queue *opencl_queue_new(struct device *device, GError **error) {
    struct opencl_device *d = (struct opencl_device *)device;
    int32_t status = 0;
    struct opencl_queue queue = {d, cl.CreateCommandQueue(d->context, d->handles.device, 0, &status)};
    return opencl_succeeded(status, "create a queue", error) ? g_memdup2(&queue, sizeof queue) : NULL;
}

static int32_t forget_launch(struct opencl_queue *q) {
    for (size_t i = 0; i < G_N_ELEMENTS(q->events); i++)
        if (q->events[i])
            cl.ReleaseEvent(g_steal_pointer(&q->events[i]));
    return q->mapped ? cl.EnqueueUnmapMemObject(q->handle, q->buffers[0], g_steal_pointer(&q->mapped), 0, NULL, NULL)
                     : 0;
}

void opencl_queue_free(struct opencl_queue *q) {
    forget_launch(q);
    opencl_succeeded(cl.Finish(q->handle), "finish", NULL);
    for (int i = 0; i < QUEUE_BUFFERS; i++)
        if (q->buffers[i])
            cl.ReleaseMemObject(q->buffers[i]);
    cl.ReleaseCommandQueue(q->handle);
    g_free(q);
}

// Where the device shares the host's memory, the buffer that comes back is mapped with no copy.
static bool prepare_buffer(struct opencl_queue *q, const struct queue_launch *launch, int i, GError **error) {
    const struct queue_buffer *b = &launch->buffers[i];
    size_t size = (MAX(b->size, 1) + PATTERN - 1) / PATTERN * PATTERN;
    int32_t status = 0;
    if (size > q->capacities[i]) {
        if (q->buffers[i])
            cl.ReleaseMemObject(q->buffers[i]);
        q->buffers[i] = cl.CreateBuffer(q->device->context, OPENCL_MEM_READ_WRITE | (i ? 0 : OPENCL_MEM_ALLOC_HOST_PTR),
                                        size, NULL, &status);
        q->capacities[i] = status ? 0 : size;
        if (!opencl_succeeded(status, "allocate memory", error))
            return false;
    }
    uint8_t pattern[PATTERN];
    memset(pattern, launch->poison, sizeof pattern);
    if (b->contents)
        status = cl.EnqueueWriteBuffer(q->handle, q->buffers[i], false, 0, b->size, b->contents, 0, NULL, NULL);
    else if (b->poisoned)
        status = cl.EnqueueFillBuffer(q->handle, q->buffers[i], pattern, PATTERN, 0, size, 0, NULL, NULL);
    return opencl_succeeded(status, "fill the device's memory", error);
}

size_t opencl_largest_group(struct device *device, void *kernel) {
    cl_device_id handle = ((struct opencl_device *)device)->handles.device;
    size_t of_kernel = 1, of_dimensions[16] = {1};
    cl.GetKernelWorkGroupInfo(kernel, handle, OPENCL_KERNEL_WORK_GROUP_SIZE, sizeof of_kernel, &of_kernel, NULL);
    cl.GetDeviceInfo(handle, OPENCL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof of_dimensions, of_dimensions, NULL);
    return MAX(MIN(of_kernel, of_dimensions[0]), 1);
}

// A kernel's arguments belong to the kernel and not to the queue.
static int32_t enqueue_kernel(struct opencl_queue *q, const struct queue_launch *l) {
    size_t group = l->group;
    if (!group)
        group = (size_t)1 << (g_bit_storage(MIN(opencl_largest_group(&q->device->device, l->kernel),
                                                (size_t)LARGEST_CHOSEN_GROUP)) - 1);
    g_mutex_lock(&q->device->lock);
    int32_t status = cl.SetKernelArg(l->kernel, QUEUE_BUFFERS, l->argument_size, l->argument);
    for (uint32_t i = 0; i < QUEUE_BUFFERS && !status; i++)
        status = cl.SetKernelArg(l->kernel, i, sizeof(cl_mem), &q->buffers[i]);
    if (!status)
        status = cl.EnqueueNDRangeKernel(q->handle, l->kernel, 1, NULL, &l->items, &group, 0, NULL, &q->events[0]);
    g_mutex_unlock(&q->device->lock);
    return status;
}

bool opencl_queue_start(struct opencl_queue *q, const struct queue_launch *launch, GError **error) {
    bool ready = opencl_succeeded(forget_launch(q), "give back the last results", error);
    for (int i = 0; i < QUEUE_BUFFERS && ready; i++)
        ready = prepare_buffer(q, launch, i, error);
    if (!ready || !opencl_succeeded(enqueue_kernel(q, launch), "launch a kernel", error))
        return false;
    int32_t status = 0;
    q->mapped = cl.EnqueueMapBuffer(q->handle, q->buffers[0], false, OPENCL_MAP_READ, 0, launch->buffers[0].size, 0,
                                    NULL, &q->events[1], &status);
    return opencl_succeeded(status ? status : cl.Flush(q->handle), "fetch a kernel's results", error);
}

// Waiting says only that some command failed, and the kernel's own event says how.
const void *opencl_queue_finish(struct opencl_queue *q, GError **error) {
    int32_t status = cl.WaitForEvents(G_N_ELEMENTS(q->events), q->events), ending = 0;
    cl.GetEventInfo(q->events[0], OPENCL_EVENT_COMMAND_EXECUTION_STATUS, sizeof ending, &ending, NULL);
    return opencl_succeeded(ending < 0 ? ending : status, "finish a kernel and fetch its results", error) ? q->mapped
                                                                                                          : NULL;
}
