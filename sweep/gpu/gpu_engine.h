// What the parts of the GPU engine share.
#pragma once
#include "kernels/gpu/jobs.h"
#include "sweep/engine.h"

// Two chunks of 2^23 results, 32 MiB in all, are the most that stay in an H100's second-level cache. Sampled
// inputs bring their operands along, so fewer fit.
enum { CHUNK = 1 << 23, STORED_CHUNK = 1 << 21 };

static const uint64_t LARGEST_BATCH = UINT64_C(1) << 32;

struct gpu_engine {
    struct engine engine;
    struct chunk buffers[STREAMS];
    device_address tally, samples, table, arena;
    size_t arena_capacity;
    GMutex lock;
    GHashTable *kernels; // conform's own, by their source
};

bool launch_tiles(struct gpu_engine *gpu, void *kernel, uint64_t count, int stream, void *job,
                  GError **error);
bool gpu_call_function(struct device *device, const struct sweep *sweep, struct conform_batch *batch,
                       GError **error);
bool apply_subject(struct gpu_engine *gpu, const struct sweep *sweep, uint64_t index, uint64_t count,
                   int stream, struct chunk *chunk, GError **error);
bool needs_stored_operands(const struct sweep *sweep);

// The indexed results that a kernel queued for the host. The caller frees them.
atomic_word *fetch_queue(struct gpu_engine *gpu, uint64_t count, GError **error);

// With subject and screen in kernels of their own. The audit's samples are on the GPU already.
bool gpu_screen_separately(struct gpu_engine *gpu, const struct sweep *sweep, struct tally *tally,
                           GError **error);

// In gpu_triples.c; the same, with the sweep's `triples`.
bool gpu_screen_triples(struct gpu_engine *gpu, const struct sweep *sweep, struct tally *tally,
                        GError **error);

// In gpu_table.c.
bool gpu_screen_by_table(struct gpu_engine *gpu, const struct sweep *sweep, struct tally *tally,
                         GError **error);

// In gpu_kernels.c. Both free the source. The first is safe on any thread, and keeps its errors for the
// second.
void own_kernel_prepare(struct gpu_engine *gpu, char *source);
void *own_kernel(struct gpu_engine *gpu, char *source, const char *name, GError **error);
void own_kernels_unload(struct gpu_engine *gpu);
void own_kernel_free(void *kernel);

// In gpu_arrays.c.
bool gpu_call_array(struct engine *engine, const struct sweep *sweep, const struct array_case *array_case,
                    struct arena *arena, GError **error);
bool gpu_screen_fill(struct engine *engine, const struct sweep *sweep, const struct array_case *array_case,
                     bool *exact, GError **error);
