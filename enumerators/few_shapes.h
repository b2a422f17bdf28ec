// Thins a list of cases for a subject that compiles itself anew for each shape.
#pragma once
#include "enumerators/array_case.h"

// Sizes are cut into `most_shapes` ranges of equal ratio, and each keeps the shape that has the most cases.
void keep_few_shapes(const struct array_domain *domain, GArray *cases);
