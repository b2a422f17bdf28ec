#include "checks/enclosure/bounds.h"

struct bound_enclosures {
    struct enclosures values[BOUND_KINDS];
};

struct bound_enclosures *bound_enclosures_new(const struct check *check) {
    struct contract c = check->contract;
    const double constants[BOUND_KINDS] = {c.ulp, c.abs_error, c.rel_error};
    if (!(c.steps > 0 || c.abs_error > 0 || c.rel_error > 0))
        return NULL;
    struct bound_enclosures *bounds = g_aligned_alloc(1, sizeof *bounds, _Alignof(struct bound_enclosures));
    for (int kind = 0; kind < BOUND_KINDS; kind++)
        for (int i = 0; i < BLOCK; i++)
            bounds->values[kind].low[i] = bounds->values[kind].high[i] = constants[kind];
    return bounds;
}

void bound_enclosures_free(struct bound_enclosures *bounds) {
    g_aligned_free(bounds);
}

bool bound_enclosures_vary(const struct bound_enclosures *bounds) {
    return !bounds;
}

void enclose_bounds(struct bound_enclosures *bounds, const struct block *operands, struct batch *batch) {
    (void)operands;
    for (int kind = 0; kind < BOUND_KINDS; kind++)
        batch->bounds[kind] = &bounds->values[kind];
}
