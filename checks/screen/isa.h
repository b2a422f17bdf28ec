// The builds of the enumerators and screens, one for each instruction set.
#pragma once
#include "checks/screen/block.h"
#include "checks/screen/isa_names.h"
#include "support/error.h"

struct instruction_set {
    const char *name;
    bool available;
    block_fill_function *fill;
    const struct block_screens *screens;
    block_error_map_function *error_map;
    int index; // in a list that EACH_ISA makes
};

// The widest that the CPU has, or the one that CONFORM_ISA names.
bool choose_instruction_set(struct instruction_set *chosen, GError **error);
