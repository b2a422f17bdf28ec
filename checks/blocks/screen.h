// What the screen of a quantiser's codes is given: see checks/screen/quantize_block.h.
#pragma once
#include "checks/blocks/quantizer.h"
#include "checks/screen/quantize_block.h"

struct code_rounding code_rounding_of(const struct check *check);

// About the divisor's reciprocal, and a power of two only if the divisor is one. 0 if binary32 has no such
// normal number, and then the screen is of no use.
float screen_factor(double divisor);

// For a 16-bit source, and the bits of a finite maximum.
struct plain_elements plain_elements_of(const struct quantizer *q, double divisor, uint32_t largest);
