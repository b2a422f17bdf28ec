#pragma once
#include "kernels/suite.h"
#include "support/tree.h"

// Turns include_paths, library_paths, libraries and sources into flags. Paths start from `folder`.
bool take_paths(struct suite *suite, struct keys keys, const char *folder);
