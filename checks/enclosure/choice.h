// Which checks are screened by enclosures.
#pragma once
#include "checks/check.h"

bool check_is_enclosed(const struct check *check);
