#pragma once
#include "support/tree.h"

// Defines the formats of a suite's `formats` table, which may be NULL.
bool define_formats(const struct node *table, GError **error);
