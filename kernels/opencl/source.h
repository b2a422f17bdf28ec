// The source text that an OpenCL driver compiles. Its kernels have the names of kernels/source.h.
#pragma once
#include "kernels/call.h"
#include "kernels/suite.h"

// A kernel takes the results, the three operands and the scratch memory, and then this as a uint8.
struct opencl_job {
    struct conform_view view;
    uint32_t counts; // the operands are not in memory: they are the digits of a number that counts up
    uint32_t low;    // that number's first value, from which no launch carries into its high half
    union {
        uint32_t high;
        uint32_t all; // for code that takes arrays: the inputs, and how many of them a call takes
    };
    uint32_t piece;
};

// How a subject's kernel is called.
struct opencl_form {
    uint32_t inputs;        // that one work-item takes
    bool is_vector;         // kernels/opencl/vectors.h
    bool takes_pieces;      // of the window, as arrays
    bool can_count;         // in an exhaustive space
    uint32_t scratch_bytes; // for each work-item; 0 if the code has no use for any
};

struct opencl_form opencl_form_of(const struct subject *subject);

char *opencl_source_for_subjects(const char *preamble, const struct subject *const *subjects, int count);
