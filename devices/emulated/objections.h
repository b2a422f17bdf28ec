// Which instructions of LLVM's IR give the same result on an AMD GPU as they do here. Any that is not known
// to is objected to, so a new release of clang or ROCm brings skips and not wrong results.
#pragma once
#include <glib.h>

struct objection {
    int rank;     // a lower one tells the user more
    char *reason; // NULL for no objection
};

struct objector *objector_new(void);
void objector_free(struct objector *objector);

// Of a function's text, an instruction to a line, or of a variable's. What it refers to is not looked at.
struct objection objection_to(const struct objector *objector, const char *definition);

// For a function that is declared and defined nowhere.
struct objection objection_to_missing(const char *name);
