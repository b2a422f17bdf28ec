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
