// What a run ran on.
#pragma once
#include "record/language.h"
#include <stdint.h>

// What an OpenCL device says that it supports.
struct opencl_claims {
    bool has_half, embedded; // cl_khr_fp16, and the embedded profile
    uint64_t half, single;   // CL_DEVICE_HALF_FP_CONFIG and CL_DEVICE_SINGLE_FP_CONFIG
    uint64_t largest_group;  // of work-items, in one dimension
};

// Plain data, so that it can cross from the worker process.
struct device_info {
    char id[24]; // "cpu", "cuda:0"
    char name[128], target[64], driver[64], toolkit[64], compiler[192];
    bool gpu;               // a driver runs its subjects as kernels, which OpenCL's may do on a CPU
    bool emulated;          // a GPU's code, run on the CPU; `gpu` is false
    int ordinal;            // among its vendor's GPUs
    enum language language; // a GPU's
    int newest_cuda;        // the major version that an NVIDIA driver supports
    int sharing;            // for "all": how many GPUs, of which this is the first
    struct opencl_claims claims;
};

static inline bool device_is_opencl(const struct device_info *device) {
    return device->language == LANGUAGE_OPENCL;
}

// Whether subjects are compiled as they are for a GPU.
static inline bool takes_device_code(const struct device_info *device) {
    return device->gpu || device->emulated;
}

// As a record has it.
static inline const char *device_path(const struct device_info *device) {
    return device_is_opencl(device) ? "opencl" : device->gpu ? "gpu" : device->emulated ? "emulated" : "host";
}
