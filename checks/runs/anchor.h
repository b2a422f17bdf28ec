// Finds the line that a function hugs too closely for binary64 to tell them apart, and proves its side.
#pragma once
#include "checks/runs/model.h"
#include "checks/runs/polynomial.h"

// It is settled if the anchor has been set, if none is needed, or if more work would not find its side.
enum anchor_search { ANCHOR_SETTLED, ANCHOR_NEEDS_BITS, ANCHOR_NEEDS_TERMS };

enum anchor_search find_anchor(struct expansion *e, model_ref m, struct run_polynomial *p);
