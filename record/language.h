// The languages that subjects are written in.
#pragma once
#include <stdbool.h>

enum language {
    LANGUAGE_C,
    LANGUAGE_CXX,
    LANGUAGE_CUDA,
    LANGUAGE_HIP,
    LANGUAGE_OPENCL,
    LANGUAGE_PYTHON,
    LANGUAGE_COUNT
};

extern const char *const language_names[]; // ends with NULL

extern const struct language_facts {
    const char *extensions[7];  // of its sources and headers, a reproducer's first; NULL past the last
    const char *header_prefix;  // of its vendor's headers; may be NULL
    unsigned reads;             // a bit for each other language whose headers it can include
    bool has_templates;         // so that a subject can be optional
    bool gpu;                   // a GPU's driver runs it
    bool hosted;                // nothing is compiled: schedule/hosted/hosted.h
    const char *host_compiler;  // on the PATH, or NULL for the toolkit's own
    const char *dialect;        // for that compiler's -x
    const char *gpu_compiler;   // the command that builds a reproducer for a GPU, up to the target's name
    const char *toolkit;        // as messages call it
    const char *landmark;       // a file that marks the toolkit's folder
    const char *toolkit_advice; // for when that is not found
} languages[LANGUAGE_COUNT];

// By the name in an #include line.
enum language language_of_header(const char *name);

// The one of the two that can include the other's headers.
enum language language_for_both(enum language a, enum language b);

// Whose arrays a subject in Python takes: "torch" or "jax" if its preamble imports that, and otherwise
// "numpy".
const char *python_framework(const char *preamble);
