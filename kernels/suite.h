// A suite: subjects, and what it takes to compile them. docs/suites.md describes the file.
#pragma once
#include "checks/check.h"
#include "devices/device.h"
#include "record/convention.h"

// Strings belong to the suite.
struct subject {
    const char *name, *code;
    const char *source; // who promises the contract
    struct check check;
    enum convention convention;
    enum language language;                                 // the suite's, or C++ in a suite of C
    const char *preamble;                                   // includes and helper code
    const char *operand_types[MOST_OPERANDS], *result_type; // NULL where the code works on bits
    const char *needs, *lacks; // a preprocessor condition, and what to say where it is false
    const char *runs_if;       // a C expression that is tried once the code is loaded; it shares `lacks`
    const char *file;          // where the code is written, for compilers' messages
    int line;
    bool slow, offline;
    bool on_request; // left out unless it is chosen by format or by name
    bool optional;   // skipped, and no error, where the headers lack what the code names
};

static inline bool share_unit(const struct subject *a, const struct subject *b) {
    return a->language == b->language && a->offline == b->offline && !strcmp(a->preamble, b->preamble);
}

struct suite {
    const char *name;
    enum language language;
    const char *flags, *x86_flags, *gpu_flags;
    const char *install;                   // what to say if its headers or libraries are missing; may be NULL
    GPtrArray *include_flags, *link_flags; // single words; the second are for a CPU alone
    bool portable;                         // its C or C++ is fit for GPUs too
    bool built_in;
    bool is_expression; // from --expr: a compile error is bad input
    GArray *subjects;
    GStringChunk *strings;
};

struct suite *suite_new(const char *name);
void suite_free(struct suite *suite);
typedef struct suite Suite;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

const char *suite_keep(struct suite *suite, const char *text);

// The one-subject suite that --expr stands for. If `typed`, f32 and f64 are float and double, and not bits.
struct suite *suite_of_expression(const char *code, const struct check *check, const char *const *includes,
                                  bool typed, GError **error);

// "float", "double" or NULL.
const char *native_type(const struct format *format);

// A one-subject suite with no code, for results that conform does not make itself.
struct suite *suite_of_results(const char *suite_name, const char *name, const struct check *check);

// Appends "#include" for a header: the file of that name in `folder` if there is one, else the compiler's.
bool append_include(GString *preamble, const char *folder, const char *name, GError **error);
