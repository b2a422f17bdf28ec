// What a run ran on.
#pragma once
#include "record/language.h"

// Plain data, so that it can cross from the worker process.
struct device_info {
    char id[24]; // "cpu", "cuda:0"
    char name[128], target[64], driver[64], toolkit[64], compiler[192];
    bool gpu;
    int ordinal;            // among its vendor's GPUs
    enum language language; // a GPU's
    int newest_cuda;        // the major version that an NVIDIA driver supports
    int sharing;            // for "all": how many GPUs, of which this is the first
};
