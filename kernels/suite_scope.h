// What a group in a suite file hands down to its members, and how a member becomes subjects.
#pragma once
#include "kernels/suite.h"
#include "support/tree.h"

// The keys that may hold a list, of which every combination becomes a subject.
enum axis { AXIS_OP, AXIS_FORMAT, AXIS_FROM, AXIS_ROUND, AXES };

// A group's `let`, `types` or `amend`, in front of those of the groups around it.
struct layer {
    const struct node *node;
    const struct layer *outer;
};

struct scope {
    struct subject subject; // its texts are still patterns
    const struct node *axes[AXES];
    const struct layer *variables, *types, *amendments;
};

struct reader {
    struct suite *suite;
    GHashTable *identities; // of the subjects so far
    GHashTable *amended;    // the patterns that have matched a subject
    GPtrArray *trees;
    long steps_left; // lists and imports multiply, so a small file can stand for endless work
    GError **error;
};

bool reader_step(struct reader *r, const struct node *node);

// Replaces each $variable. The result belongs to the suite.
const char *scope_expand(struct reader *r, const struct scope *scope, const char *pattern);

// The keys that an amendment may change: the contract and its source.
bool take_contract(struct keys keys, struct subject *subject);

bool scope_add_subjects(struct reader *r, const struct node *node, struct scope scope);
