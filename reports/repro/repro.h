// A failing subject as a program that stands alone, and as a bug report.
#pragma once
#include "kernels/variables.h"
#include "reports/words.h"

struct repro {
    const struct record *record;
    const struct row *row;
    const struct witness *witness; // the commonest cause's first
    char *stem;                    // of its files' names
    char *source_name, *command;   // the command builds the source and runs it
    GBytes *inputs;                // for STEM.bin, where an array is too long to write out; else NULL
    char *program;
    struct variables variables;
    const struct group *group; // that the row stands for, or NULL
};

// `number` tells the files of rows with like names apart, and is 0 for the first.
bool repro_make(struct repro *repro, const struct record *record, const struct row *row, int number,
                GError **error);
void repro_clear(struct repro *repro);
typedef struct repro Repro;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Repro, repro_clear)

char *bug_report(const struct repro *repro);

// The parts of the program. Each of the last two appends the code under test and main().
void append_preamble(GString *text, const struct repro *repro);
void append_scalar_program(GString *text, const struct repro *repro);
bool append_array_program(GString *text, struct repro *repro, GError **error);

// The whole of a script.
bool append_python_program(GString *text, struct repro *repro, GError **error);

// Every result that the contract allows, as a condition in C on the bits of the lane at fault.
char *allowed_results(const struct row *row, const struct witness *w);

// On a GPU it is the GPU's, whatever the subject's is.
enum language repro_language(const struct repro *repro);

// What surrounds the code under test, and what declares `data`, calls run(data) and waits.
void append_run_opening(GString *text, const struct repro *repro);
void append_run_closing(GString *text, const struct repro *repro);
void append_run_statements(GString *text, const struct repro *repro); // the code, and the closing
void append_main_opening(GString *text, const struct repro *repro);
void append_call(GString *text, const struct repro *repro, uint64_t blocks, uint64_t threads,
                 const char *arguments);

// In opencl.c: for an OpenCL device, a C program that holds the kernel's text.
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
