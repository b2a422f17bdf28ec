// What the parts of the GPU engine share.
#pragma once
#include "kernels/gpu/jobs.h"
#include "runner/engine.h"

struct gpu_engine {
    struct engine engine;
    struct chunk buffers[STREAMS];
    device_address tally, samples, arena;
    size_t arena_capacity;
    GMutex lock;
    GHashTable *kernels; // conform's own, by their source
};

// In gpu_kernels.c. Both free the source. The first is safe on any thread, and keeps its errors for the
// second.
void own_kernel_prepare(struct gpu_engine *gpu, char *source);
void *own_kernel(struct gpu_engine *gpu, char *source, const char *name, GError **error);
void own_kernels_unload(struct gpu_engine *gpu);
void own_kernel_free(void *kernel);

// In gpu_arrays.c.
bool gpu_call_array(struct engine *engine, const struct sweep *sweep, const struct trial *trial,
                    struct arena *arena, GError **error);
bool gpu_screen_fill(struct engine *engine, const struct sweep *sweep, const struct trial *trial, bool *exact,
                     GError **error);
