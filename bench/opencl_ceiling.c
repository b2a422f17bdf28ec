// All 2^32 half additions on the first OpenCL device, with nothing copied back or judged.
// It prints the seconds that they took: on the clock, and of processor time.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <time.h>

static const char *source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                            "__kernel void add(__global half *out, uint first) {\n"
                            "    uint i = get_global_id(0), pair = first + i;\n"
                            "    out[i] = as_half((ushort)(pair >> 16)) + as_half((ushort)pair);\n"
                            "}\n";

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint first, size_t items) {
    cl_int status = clSetKernelArg(kernel, 1, sizeof first, &first);
    return status ? status : clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
}

int main(void) {
    const size_t items = 1 << 22;
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return fputs("there is no OpenCL device\n", stderr), 1;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 1, &device, "", NULL, NULL))
        return fputs("the kernel does not build; the device needs cl_khr_fp16\n", stderr), 1;
    cl_kernel kernel = clCreateKernel(program, "add", NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, 2 * items, NULL, NULL);
    cl_int status =
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &out) | launch(queue, kernel, 0, items) | clFinish(queue);
    double wall = seconds(CLOCK_MONOTONIC), processor = seconds(CLOCK_PROCESS_CPUTIME_ID);
    for (cl_ulong first = 0; first >> 32 == 0; first += items)
        status |= launch(queue, kernel, (cl_uint)first, items);
    if (status | clFinish(queue))
        return fputs("the kernel failed\n", stderr), 1;
    printf("%.2f %.2f\n", seconds(CLOCK_MONOTONIC) - wall, seconds(CLOCK_PROCESS_CPUTIME_ID) - processor);
    return 0;
}
