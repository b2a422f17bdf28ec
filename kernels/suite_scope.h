// What a group in a suite file hands down to its members, and how a member becomes subjects.
#pragma once
#include "checks/terms.h"
#include "kernels/suite.h"
#include "kernels/suite_formula.h"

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
    struct formula_keys definition;
    const struct layer *variables, *types, *amendments;
};

struct reader {
    struct suite *suite;
    GHashTable *identities; // of the subjects so far
    GHashTable *amended;    // amendments' patterns and terms that have met a subject
    GPtrArray *trees;
    long steps_left; // lists and imports multiply, so a small file can stand for endless work
    GError **error;
};

bool reader_step(struct reader *r, const struct node *node);

// Replaces each $variable. The result belongs to the suite.
const char *scope_expand(struct reader *r, const struct scope *scope, const char *pattern);

// A term's value, or NULL. The terms that tell subjects apart are axes, and are not taken here.
const struct node *take_term(struct keys keys, const struct contract_term *term);

// The keys that an amendment may change too: the terms and their source.
bool take_contract(struct reader *r, struct keys keys, const struct scope *scope, struct subject *subject);

bool scope_add_subjects(struct reader *r, const struct node *node, struct scope scope);
