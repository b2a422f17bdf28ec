// The reproducer of a subject on an OpenCL device: a C program that holds the kernel's text.
#pragma once
#include "reports/repro/repro.h"

static inline bool is_for_opencl(const struct repro *repro) {
    return repro_language(repro) == LANGUAGE_OPENCL;
}

char *opencl_command(const struct repro *repro);

// The last lines of the program's heading.
extern const char opencl_includes[];

void append_opencl_opening(GString *text);

// The text ends with the declarations that both sides need, and then the kernel. This makes a string of all
// that, and puts in the kernel's place the host's function run(items, group, data, row, stage). A group of 0
// is the driver's choice.
void enclose_opencl_kernel(GString *text, const struct repro *repro);

// The body of a kernel that runs a vector subject once for each element of the arrays in `data`, and the
// members that it needs there.
void append_vector_call(GString *kernel, const struct repro *repro, uint32_t width);
void append_vector_members(GString *text, const struct repro *repro, uint32_t width, int items);
