// Finds a unit's model by elimination: every model that a case contradicts is dropped.
#pragma once
#include "checks/array/unit_dot.h"

struct identity {
    bool sought;
    struct unit_model model; // the simplest one left; its block is 0 if none is
    uint32_t open;           // a bit for each of unit_fields that those left differ in
    uint64_t cases;          // that it reproduces
};

// An array of every struct unit_model for rows of up to n elements, the simplest first.
GArray *all_models(uint64_t n);
void eliminate(GArray *models, const struct dot_case *dot);
struct identity identity_of(const GArray *models, uint64_t cases);

// Such as "blocks of 16, 25 alignment bits, ..". The caller frees it.
char *identity_text(const struct identity *identity);
