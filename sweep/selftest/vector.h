#pragma once
#include "sweep/screen.h"

// A struct check for every vector screen in every rounding mode that it knows. One stands for all twelve
// compares.
GArray *selftest_checks(void);
