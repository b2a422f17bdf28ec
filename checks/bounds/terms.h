// What a kernel of several stages may do between its operands and its results. All zero is the default.
#pragma once
#include "formats/format.h"

enum { USUAL_FUNCTION_ULP = 4 };

// What softmax gives for a row of only -inf.
enum masked_rows { MASKED_ROWS_ANY, MASKED_ROWS_NAN, MASKED_ROWS_ZEROS, MASKED_ROWS_FREE };

struct stage_terms {
    double function_ulp;               // of exp, log, rsqrt and a reciprocal, in the accumulator
    const struct format *operands_via; // the operands may be rounded to it first
    const struct format *stages_via;   // what one stage hands to the next may be rounded to it
    bool shift_invariant;              // the maximum is subtracted before anything else is rounded
    uint32_t masked_rows;
};
