// A case's memory, in one piece so that it crosses to a GPU in one copy: each array between two guard zones.
#pragma once
#include "checks/family.h"
#include "kernels/call.h"

// Untouched bytes after the last guard zone, for a kernel that overruns that too.
enum { ARENA_SLACK = 1 << 20 };

// In bytes. The size is 0 where there is no such array.
struct region {
    size_t start, size;
    size_t row_size; // 0 for an array that is not cut into rows
};

struct layout {
    struct region operands[MOST_OPERANDS], results[MOST_RESULTS]; // in the signature's order
    struct region workspace;
    size_t inputs_end, end; // the operands come first, with their guard zones
    struct call_form form;
    float scale; // a sum's
};

struct arena {
    struct layout layout;
    char *bytes;
    size_t capacity;
    char *first_inputs;           // a copy
    uint64_t inputs_hash;         // of the rest
    const struct arena *original; // if set, it has the same rows, which are copied and not made again
};

struct layout layout_of(const struct check *check, const struct array_case *array_case, uint64_t seed);

// Of the result `out`, or of the other one.
struct region result_region(const struct layout *layout, const struct check *check, bool other);

// Makes room, and leaves the bytes undefined.
void arena_lay_out(struct arena *arena, struct layout layout);

// Makes the inputs and poisons the rest. A zeroed arena is an empty one.
void arena_fill(struct arena *arena, const struct check *check, const struct array_case *array_case,
                uint64_t seed);
void arena_clear(struct arena *arena);
struct arrays arena_arrays(const struct arena *arena);

// Whether the subject wrote where it must not; if so, the cause and the place.
bool arena_find_damage(const struct arena *arena, const struct check *check, int *cause,
                       struct finding *finding);

// The arguments of a call from one row on, for an arena whose bytes lie at `base`.
struct conform_arrays call_arguments(const struct layout *layout, const struct check *check,
                                     const struct array_case *array_case, uint64_t base, uint64_t row);
