// What an enclosure judge is to do, and where its evidence goes.
#pragma once
#include "checks/audit.h"
#include "checks/enclosure/batch.h"

struct enclosure_task {
    const struct encloser *encloser; // of the fault model's values, if there is one
    const struct batch_steps *steps;
    const struct check *check;
    const struct space *space;
    uint32_t fault_model;
    bool detailed; // the error map is wanted whole

    struct tally *tally;
    struct audit *audit;                    // may be NULL
    struct error_map *(*error_map)(void *); // asked for only once there is something to add; may be NULL
    void *error_map_owner;
};
