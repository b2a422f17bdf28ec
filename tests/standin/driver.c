// A stand-in for libcuda.so.1 and libamdhip64.so. It runs what nvrtc.c builds, and keeps the rules of the
// real driver that conform could break: a current context on the right GPU, copies inside allocations,
// arguments read at launch, streams that run in any order until the null stream waits for them, and kernel
// faults that stick.
//
//   STANDIN_FAIL=FUNCTION:CODE   that function, by its CUDA name, always returns that code
//   STANDIN_GPUS=N               how many GPUs there are (1)
//   STANDIN_MODEL=NAME           what they are all called; otherwise each has a name of its own
//   STANDIN_VERSION=N            the driver's version (0)
//   STANDIN_CAPABILITY=N         the compute capability's major number (9)
//   STANDIN_TARGET=NAME          an AMD GPU's architecture
//   STANDIN_DROP=PREFIX          kernels whose names start so report success and never run
//   STANDIN_LOG=FILE             gets a line for each launch and each download
#include "devices/gpu/hip_properties.h"
#include <dlfcn.h>
#include <elf.h>
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    INVALID_VALUE = 1,
    NO_DEVICE = 100,
    INVALID_DEVICE = 101,
    INVALID_IMAGE = 200,
    INVALID_CONTEXT = 201,
    NOT_FOUND = 500,
    LAUNCH_FAILED = 719,
    MOST_STREAMS = 16,
    MOST_GPUS = 8,
    STATIC_SHARED = 4 << 10, // of every kernel
};

struct kernel {
    size_t argument_size;
    bool (*run)(const void *argument, unsigned blocks, unsigned threads);
};

struct pending {
    const struct kernel *kernel;
    void *argument;
    unsigned blocks, threads;
};

static struct allocation { uint64_t start, size; } allocations[64];
static int allocation_count, stream_count, sticky_error;
static GQueue streams[MOST_STREAMS];
static int retained[MOST_GPUS]; // a context is the address of its GPU's count
static _Thread_local int *context;
static int *working;                  // the context that the streams were made in
static const struct kernel *generous; // the last kernel that asked for more shared memory

static int setting(const char *name, int otherwise) {
    return g_getenv(name) ? (int)strtol(g_getenv(name), NULL, 10) : otherwise;
}

static int injected(const char *function) {
    const char *fault = g_getenv("STANDIN_FAIL");
    size_t length = strlen(function);
    return fault && !strncmp(fault, function, length) && fault[length] == ':'
               ? (int)strtol(fault + length + 1, NULL, 10)
               : 0;
}

static int state(const char *function) {
    return injected(function)               ? injected(function)
           : !context || context != working ? INVALID_CONTEXT
                                            : sticky_error;
}

static void note(const char *event, size_t amount) {
    FILE *log = g_getenv("STANDIN_LOG") ? fopen(g_getenv("STANDIN_LOG"), "a") : NULL;
    if (log) {
        fprintf(log, "%s %zu\n", event, amount);
        fclose(log);
    }
}

// One stream to its end and then the one before it: legal, and fatal to any dependency between streams.
static void drain(void) {
    for (int i = stream_count; i-- > 0;)
        for (struct pending *launch; (launch = g_queue_pop_head(&streams[i]));) {
            if (!sticky_error && !launch->kernel->run(launch->argument, launch->blocks, launch->threads))
                sticky_error = LAUNCH_FAILED;
            g_free(launch->argument);
            g_free(launch);
        }
}

static int access_memory(const char *function, uint64_t address, size_t size) {
    drain();
    for (const struct allocation *a = allocations; a < allocations + allocation_count; a++)
        if (address >= a->start && address + size <= a->start + a->size)
            return state(function);
    return INVALID_VALUE;
}

int cuInit(unsigned flags) {
    return injected(__func__)           ? injected(__func__)
           : flags                      ? INVALID_VALUE
           : setting("STANDIN_GPUS", 1) ? 0
                                        : NO_DEVICE;
}

int cuGetErrorName(int error, const char **name) {
    *name = error == LAUNCH_FAILED ? "CUDA_ERROR_LAUNCH_FAILED" : NULL;
    return *name ? 0 : INVALID_VALUE;
}

int cuGetErrorString(int error, const char **text) {
    return cuGetErrorName(error, text);
}

int cuDriverGetVersion(int *version) {
    *version = setting("STANDIN_VERSION", 0);
    return injected(__func__);
}

int cuDeviceGetCount(int *count) {
    *count = setting("STANDIN_GPUS", 1);
    return injected(__func__);
}

int cuDeviceGet(int *device, int ordinal) {
    *device = 100 + ordinal; // a handle is not an ordinal
    return ordinal < setting("STANDIN_GPUS", 1) ? injected(__func__) : INVALID_DEVICE;
}

int cuDeviceGetName(char *name, int size, int device) {
    snprintf(name, (size_t)size, "stand-in %d, not a GPU", device - 100);
    if (g_getenv("STANDIN_MODEL"))
        g_strlcpy(name, g_getenv("STANDIN_MODEL"), (size_t)size);
    return device < 100 ? INVALID_DEVICE : injected(__func__);
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    *value = attribute == 75 ? setting("STANDIN_CAPABILITY", 9) : 0;
    return device < 100 ? INVALID_DEVICE : injected(__func__);
}

int cuDevicePrimaryCtxRetain(int **primary, int device) {
    if (device < 100)
        return INVALID_DEVICE;
    *primary = &retained[device - 100];
    ++**primary;
    return injected(__func__);
}

int cuDevicePrimaryCtxRelease_v2(int device) {
    return device < 100 ? INVALID_DEVICE : retained[device - 100]-- ? 0 : INVALID_CONTEXT;
}

int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active) {
    *flags = 0;
    *active = retained[device - 100] != 0;
    return 0;
}

int cuCtxGetCurrent(void **current) {
    *current = context;
    return injected(__func__);
}

int cuCtxSetCurrent(void *chosen) {
    context = chosen;
    return injected(__func__);
}

int cuStreamCreate(void **stream, unsigned flags) {
    if (flags || stream_count == MOST_STREAMS)
        return INVALID_VALUE;
    *stream = &streams[stream_count++];
    working = context;
    return state(__func__);
}

int cuStreamDestroy_v2(void *stream) {
    (void)stream;
    drain();
    return state(__func__);
}

int cuModuleLoadData(void **module, const void *image) {
    // The call has no size; an ELF file ends with its section headers.
    const Elf64_Ehdr *header = image;
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    int file = memfd_create("kernels.so", MFD_CLOEXEC);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    *module = write(file, image, size) == (ssize_t)size ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    return *module ? state(__func__) : INVALID_IMAGE;
}

int cuModuleUnload(void *module) {
    drain();
    dlclose(module);
    return state(__func__);
}

int cuModuleGetFunction(const struct kernel **function, void *module, const char *name) {
    static const struct kernel dropped;
    g_autofree char *symbol = g_strconcat("standin_", name, NULL);
    *function = dlsym(module, symbol);
    // A template's instance is only ever looked for, never launched.
    if (g_str_has_prefix(name, "_Z") && dlsym(module, name))
        *function = &dropped;
    if (*function && g_getenv("STANDIN_DROP") && g_str_has_prefix(name, g_getenv("STANDIN_DROP")))
        *function = &dropped;
    return *function ? state(__func__) : NOT_FOUND;
}

// Filled with junk, and followed by a page that faults.
int cuMemAlloc_v2(uint64_t *address, size_t size) {
    size_t page = (size_t)getpagesize(), whole = (size + page - 1) / page * page;
    char *memory = mmap(NULL, whole + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(memory + whole, page, PROT_NONE);
    *address = (uint64_t)memset(memory, 0xff, whole);
    allocations[allocation_count++] = (struct allocation){*address, size};
    return state(__func__);
}

int cuMemFree_v2(uint64_t address) {
    return access_memory(__func__, address, 0);
}

int cuMemsetD8_v2(void *to, unsigned char byte, size_t size) {
    int status = access_memory(__func__, (uint64_t)to, size);
    if (!status)
        memset(to, byte, size);
    return status;
}

int cuMemcpyHtoD_v2(void *to, const void *from, size_t size) {
    int status = access_memory(__func__, (uint64_t)to, size);
    if (!status)
        memcpy(to, from, size);
    return status;
}

int cuMemcpyDtoH_v2(void *to, const void *from, size_t size) {
    int status = access_memory(__func__, (uint64_t)from, size);
    if (!status)
        memcpy(to, from, size);
    note("download", size);
    return status;
}

int cuFuncSetAttribute(const struct kernel *kernel, int attribute, int value) {
    generous = kernel;
    return attribute == 8 && value <= 48 << 10 ? state(__func__) : INVALID_VALUE;
}

int cuLaunchKernel(const struct kernel *kernel, unsigned blocks, unsigned grid_y, unsigned grid_z,
                   unsigned threads, unsigned block_y, unsigned block_z, unsigned shared, GQueue *stream,
                   void **arguments, void **extra) {
    unsigned most_shared =
        (48 << 10) - (kernel == generous || g_getenv("STANDIN_TARGET") ? 0 : STATIC_SHARED);
    if (!blocks || !threads || threads > 1024 || grid_y * grid_z * block_y * block_z != 1 ||
        shared > most_shared || extra || !stream)
        return INVALID_VALUE;
    note("launch", blocks);
    if (kernel->run && !state(__func__)) {
        struct pending launch = {kernel, g_memdup2(arguments[0], kernel->argument_size), blocks, threads};
        g_queue_push_tail(stream, g_memdup2(&launch, sizeof launch));
    }
    return state(__func__);
}

int hipSetDevice(int ordinal) {
    return ordinal < setting("STANDIN_GPUS", 1) ? cuCtxSetCurrent(&retained[ordinal]) : INVALID_DEVICE;
}

int hipGetDevice(int *ordinal) {
    *ordinal = context ? (int)(context - retained) : 0;
    return 0;
}

int hipGetDevicePropertiesR0600(struct hip_properties *properties, int ordinal) {
    memset(properties, 0xff, sizeof *properties);
    g_strlcpy(properties->target, g_getenv("STANDIN_TARGET"), sizeof properties->target);
    return ordinal < setting("STANDIN_GPUS", 1) ? 0 : INVALID_DEVICE;
}

#define FOR_HIP(hip, cuda)                                                                                   \
    __typeof__(cuda) hip __attribute__((alias(#cuda))) // NOLINT(bugprone-macro-parentheses)
FOR_HIP(hipInit, cuInit);
FOR_HIP(hipDrvGetErrorName, cuGetErrorName);
FOR_HIP(hipDrvGetErrorString, cuGetErrorString);
FOR_HIP(hipDriverGetVersion, cuDriverGetVersion);
FOR_HIP(hipGetDeviceCount, cuDeviceGetCount);
FOR_HIP(hipDeviceGet, cuDeviceGet);
FOR_HIP(hipDeviceGetName, cuDeviceGetName);
FOR_HIP(hipStreamCreateWithFlags, cuStreamCreate);
FOR_HIP(hipModuleLoadData, cuModuleLoadData);
FOR_HIP(hipModuleUnload, cuModuleUnload);
FOR_HIP(hipModuleGetFunction, cuModuleGetFunction);
FOR_HIP(hipMalloc, cuMemAlloc_v2);
FOR_HIP(hipFree, cuMemFree_v2);
FOR_HIP(hipMemsetD8, cuMemsetD8_v2);
FOR_HIP(hipMemcpyHtoD, cuMemcpyHtoD_v2);
FOR_HIP(hipMemcpyDtoH, cuMemcpyDtoH_v2);
FOR_HIP(hipModuleLaunchKernel, cuLaunchKernel);
FOR_HIP(hipStreamDestroy, cuStreamDestroy_v2);
