// The definition of a dequantiser's verdicts.
#pragma once
#include "checks/blocks/blocks.h"

enum {
    DEQUANTIZE_NAN_LOST = FIRST_OWN_CAUSE,
    DEQUANTIZE_NAN_INVENTED,
    DEQUANTIZE_ZERO_SIGN,
    DEQUANTIZE_INPUT_FLUSHED,
    DEQUANTIZE_RESULT_FLUSHED,
    DEQUANTIZE_OVERFLOW,
    DEQUANTIZE_NEIGHBOUR,
    DEQUANTIZE_GROSS,
};

struct coded_element {
    uint32_t code, scale;
    double tensor_scale; // 1 where the format has none
};

// It is exact in binary64.
double coded_value(const struct block_format *block, struct coded_element element);

uint64_t right_value(const struct check *check, struct coded_element element);
struct ruling judge_value(const struct check *check, struct coded_element element, uint64_t got);
