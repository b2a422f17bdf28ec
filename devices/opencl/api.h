// The part of OpenCL 1.2 that conform calls. tests/opencl/test_api.c holds it against Khronos's headers.
#pragma once
#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(clang-diagnostic-reserved-identifier): these are Khronos's own names
typedef struct _cl_platform_id *cl_platform_id;
typedef struct _cl_device_id *cl_device_id;
typedef struct _cl_context *cl_context;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_mem *cl_mem;
typedef struct _cl_program *cl_program;
typedef struct _cl_kernel *cl_kernel;
typedef struct _cl_event *cl_event;
// NOLINTEND(clang-diagnostic-reserved-identifier)

// clang-format off
#define OPENCL_FUNCTIONS(X) \
    X(int32_t, GetPlatformIDs, (uint32_t, cl_platform_id *, uint32_t *)) \
    X(int32_t, GetPlatformInfo, (cl_platform_id, uint32_t, size_t, void *, size_t *)) \
    X(int32_t, GetDeviceIDs, (cl_platform_id, uint64_t type, uint32_t, cl_device_id *, uint32_t *)) \
    X(int32_t, GetDeviceInfo, (cl_device_id, uint32_t, size_t, void *, size_t *)) \
    X(cl_context, CreateContext, (const intptr_t *, uint32_t, const cl_device_id *, \
                                  void (*)(const char *, const void *, size_t, void *), void *, int32_t *)) \
    X(int32_t, ReleaseContext, (cl_context)) \
    X(cl_program, CreateProgramWithSource, (cl_context, uint32_t, const char **, const size_t *, int32_t *)) \
    X(int32_t, BuildProgram, (cl_program, uint32_t, const cl_device_id *, const char *, \
                              void (*)(cl_program, void *), void *)) \
    X(int32_t, GetProgramBuildInfo, (cl_program, cl_device_id, uint32_t, size_t, void *, size_t *)) \
    X(int32_t, ReleaseProgram, (cl_program)) \
    X(cl_kernel, CreateKernel, (cl_program, const char *, int32_t *)) \
    X(int32_t, GetKernelWorkGroupInfo, (cl_kernel, cl_device_id, uint32_t, size_t, void *, size_t *)) \
    X(int32_t, SetKernelArg, (cl_kernel, uint32_t, size_t, const void *)) \
    X(int32_t, ReleaseKernel, (cl_kernel)) \
    X(cl_command_queue, CreateCommandQueue, (cl_context, cl_device_id, uint64_t, int32_t *)) \
    X(int32_t, Flush, (cl_command_queue)) \
    X(int32_t, Finish, (cl_command_queue)) \
    X(int32_t, ReleaseCommandQueue, (cl_command_queue)) \
    X(cl_mem, CreateBuffer, (cl_context, uint64_t flags, size_t, void *, int32_t *)) \
    X(int32_t, ReleaseMemObject, (cl_mem)) \
    X(int32_t, EnqueueWriteBuffer, (cl_command_queue, cl_mem, uint32_t blocks, size_t, size_t, const void *, \
                                    uint32_t, const cl_event *, cl_event *)) \
    X(int32_t, EnqueueFillBuffer, (cl_command_queue, cl_mem, const void *, size_t, size_t, size_t, \
                                   uint32_t, const cl_event *, cl_event *)) \
    X(void *, EnqueueMapBuffer, (cl_command_queue, cl_mem, uint32_t blocks, uint64_t flags, size_t, size_t, \
                                 uint32_t, const cl_event *, cl_event *, int32_t *)) \
    X(int32_t, EnqueueUnmapMemObject, (cl_command_queue, cl_mem, void *, uint32_t, const cl_event *, cl_event *)) \
    X(int32_t, EnqueueNDRangeKernel, (cl_command_queue, cl_kernel, uint32_t, const size_t *, const size_t *, \
                                      const size_t *, uint32_t, const cl_event *, cl_event *)) \
    X(int32_t, WaitForEvents, (uint32_t, const cl_event *)) \
    X(int32_t, GetEventInfo, (cl_event, uint32_t, size_t, void *, size_t *)) \
    X(int32_t, ReleaseEvent, (cl_event))

// The statuses that those can give.
#define OPENCL_ERRORS(X) \
    X(DEVICE_NOT_FOUND, -1) X(DEVICE_NOT_AVAILABLE, -2) X(COMPILER_NOT_AVAILABLE, -3) \
    X(MEM_OBJECT_ALLOCATION_FAILURE, -4) X(OUT_OF_RESOURCES, -5) X(OUT_OF_HOST_MEMORY, -6) \
    X(BUILD_PROGRAM_FAILURE, -11) X(MAP_FAILURE, -12) X(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, -14) \
    X(INVALID_VALUE, -30) X(INVALID_PLATFORM, -32) X(INVALID_DEVICE, -33) X(INVALID_CONTEXT, -34) \
    X(INVALID_COMMAND_QUEUE, -36) X(INVALID_MEM_OBJECT, -38) X(INVALID_BINARY, -42) \
    X(INVALID_BUILD_OPTIONS, -43) X(INVALID_PROGRAM, -44) X(INVALID_PROGRAM_EXECUTABLE, -45) \
    X(INVALID_KERNEL_NAME, -46) X(INVALID_KERNEL, -48) X(INVALID_ARG_VALUE, -50) X(INVALID_ARG_SIZE, -51) \
    X(INVALID_KERNEL_ARGS, -52) X(INVALID_WORK_GROUP_SIZE, -54) X(INVALID_WORK_ITEM_SIZE, -55) \
    X(INVALID_EVENT, -58) X(INVALID_OPERATION, -59) X(INVALID_BUFFER_SIZE, -61) \
    X(INVALID_GLOBAL_WORK_SIZE, -63) X(PLATFORM_NOT_FOUND_KHR, -1001)

#define OPENCL_CONSTANTS(X) \
    X(PLATFORM_VERSION, 0x901) X(PLATFORM_NAME, 0x902) X(CONTEXT_PLATFORM, 0x1084) \
    X(DEVICE_TYPE, 0x1000) X(DEVICE_TYPE_CPU, 2) X(DEVICE_TYPE_GPU, 4) X(DEVICE_MAX_WORK_GROUP_SIZE, 0x1004) \
    X(DEVICE_MAX_WORK_ITEM_SIZES, 0x1005) X(DEVICE_SINGLE_FP_CONFIG, 0x101b) X(DEVICE_ENDIAN_LITTLE, 0x1026) \
    X(DEVICE_NAME, 0x102b) X(DRIVER_VERSION, 0x102d) X(DEVICE_PROFILE, 0x102e) X(DEVICE_VERSION, 0x102f) \
    X(DEVICE_EXTENSIONS, 0x1030) X(DEVICE_HALF_FP_CONFIG, 0x1033) X(DEVICE_OPENCL_C_VERSION, 0x103d) \
    X(FP_DENORM, 1) X(FP_INF_NAN, 2) X(FP_ROUND_TO_NEAREST, 4) \
    X(MEM_READ_WRITE, 1) X(MAP_READ, 1) X(PROGRAM_BUILD_LOG, 0x1183) \
    X(KERNEL_WORK_GROUP_SIZE, 0x11b0) X(EVENT_COMMAND_EXECUTION_STATUS, 0x11d3)
// clang-format on

#define OPENCL_ENUMERATOR(name, value) OPENCL_##name = (value),
enum { OPENCL_ERRORS(OPENCL_ENUMERATOR) OPENCL_CONSTANTS(OPENCL_ENUMERATOR) };
#define OPENCL_DEVICE_TYPE_ALL 0xffffffffu

#define OPENCL_FIELD(result, name, parameters) result(*name) parameters; // NOLINT(bugprone-macro-parentheses)
struct opencl_api {
    OPENCL_FUNCTIONS(OPENCL_FIELD)
};
