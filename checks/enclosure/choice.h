// Which checks are screened by enclosures.
#pragma once
#include "checks/check.h"
#include "checks/enclosure/encloser.h"

bool check_is_enclosed(const struct check *check);

// The best one for such a check, built for the instruction set of that index. NULL if there is none.
struct encloser *encloser_new(const struct check *check, int isa);
