// The reproducer of a subject on an OpenCL device: a C program that holds the kernel's text.
#pragma once
#include "reports/repro/repro.h"

static inline bool is_for_opencl(const struct repro *repro) {
    return repro_language(repro) == LANGUAGE_OPENCL;
}

char *opencl_command(const struct repro *repro);

// `kernel` declares struct data and the kernel `run`, which takes a pointer to one. This appends its text and the
// host's function run(data), which launches so many work-items.
void append_opencl_host(GString *text, const struct repro *repro, const char *kernel, int items);

// The body of a kernel that runs a vector subject once for each element of the arrays in `data`, and the members
// that it needs there.
void append_vector_call(GString *kernel, const struct repro *repro, uint32_t width);
void append_vector_members(GString *text, const struct repro *repro, uint32_t width, int items);
