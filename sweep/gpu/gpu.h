// What the sources and screens of a GPU share.
#pragma once
#include "kernels/gpu/jobs.h"
#include "sweep/screen.h"
#include "sweep/sources/factory.h"

// Two chunks of 2^23 results, 32 MiB in all, are the most that stay in an H100's second-level cache. Sampled
// inputs bring their operands along, so fewer fit.
enum { CHUNK = 1 << 23, STORED_CHUNK = 1 << 21 };

static const uint64_t LARGEST_BATCH = UINT64_C(1) << 32;

struct gpu_context {
    struct source_factory factory;
    struct chunk buffers[STREAMS];
    device_address tally, samples, table, arena;
    size_t arena_capacity;
    GMutex lock;
    GHashTable *kernels; // conform's own, by their source
};

struct gpu_source {
    struct source source;
    struct gpu_context *gpu;
    // Puts the results of the sweep's range in the chunk, or changes the chunk to say where they are.
    bool (*apply)(const struct sweep *, int stream, struct chunk *, GError **);
    bool reads_operands; // from memory, even where they could be had from the index
    void *triples;       // a kernel with both the subject and the screen; may be NULL
};

static inline struct gpu_source *gpu_source_of(const struct sweep *sweep) {
    return (struct gpu_source *)sweep->source;
}

static inline bool launch_tiles(struct gpu_context *gpu, void *kernel, uint64_t count, int stream, void *job,
                                GError **error) {
    struct device *device = gpu->factory.device;
    return device->launch(
        device, &(struct launch){kernel, (uint32_t)(count / TILE), GPU_THREADS, stream, job, 0}, error);
}

// In sources.c.
struct source *gpu_subject_source(struct source_factory *factory, struct loaded code);
struct source *gpu_function_source(struct source_factory *factory, struct function *function);
struct source *gpu_upload_source(struct source_factory *factory, struct source *host);

// In screen.c. The second has subject and screen in kernels of their own, and the audit's samples on the GPU
// already.
struct screen *gpu_screen_open(struct source *source, const struct check *check, struct screen *on_host);
bool gpu_screen_separately(const struct sweep *sweep, uint32_t fault_model, struct evidence *evidence,
                           GError **error);

// The indexed results that a kernel queued for the host. The caller frees them.
atomic_word *fetch_queue(struct gpu_context *gpu, uint64_t count, GError **error);

// In triples.c: the same as gpu_screen_separately, with the source's `triples`.
bool gpu_screen_triples(const struct sweep *sweep, struct evidence *evidence, GError **error);

// In table.c.
bool gpu_screen_by_table(struct screen *screen, const struct sweep *sweep, struct evidence *evidence,
                         GError **error);

// In kernels.c. Both free the source. The first is safe on any thread, and keeps its errors for the second.
void own_kernel_prepare(struct gpu_context *gpu, char *source);
void *own_kernel(struct gpu_context *gpu, char *source, const char *name, GError **error);
void own_kernels_unload(struct gpu_context *gpu);
void own_kernel_free(void *kernel);
