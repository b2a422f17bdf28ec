// A test double that stands before the real ICD loader, and goes wrong as a GPU's driver does and a CPU's
// does not. FAULT says how. The test compiles it as libOpenCL.so.1.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define REAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

static void (*report)(const char *, const void *, size_t, void *);
static cl_event failed;

static int has_fault(const char *name) {
    const char *fault = getenv("FAULT");
    return fault && !strcmp(fault, name);
}

__attribute__((constructor)) static void load(void) {
    if (has_fault("crash"))
        abort();
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    return has_fault("list") ? CL_OUT_OF_HOST_MEMORY : REAL(clGetPlatformIDs)(room, platforms, count);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*callback)(const char *, const void *, size_t, void *), void *data,
                           cl_int *status) {
    report = callback;
    return REAL(clCreateContext)(properties, count, devices, callback, data, status);
}

// With the fault "kernel" the first subject fails, and its event says so. With "idle" the second silently
// does not run.
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *items, const size_t *group, cl_uint count,
                              const cl_event *after, cl_event *event) {
    char name[64] = "";
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    if (strcmp(name, has_fault("idle") ? "conform_subject_1" : "conform_subject_0") != 0)
        return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, count, after,
                                            event);
    cl_int status = clEnqueueMarkerWithWaitList(queue, count, after, event);
    failed = has_fault("kernel") ? *event : NULL;
    return status;
}

cl_int clGetEventInfo(cl_event event, cl_event_info key, size_t room, void *value, size_t *size) {
    if (event != failed)
        return REAL(clGetEventInfo)(event, key, room, value, size);
    report("page fault at 0x1000", NULL, 0, NULL);
    *(cl_int *)value = CL_OUT_OF_RESOURCES;
    return CL_SUCCESS;
}
