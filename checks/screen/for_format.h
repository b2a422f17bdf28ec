// The vector screens serve bf16 and f16. With the format as a constant, a loop sheds the other one's work.
#pragma once
#include "checks/screen/wide.h"

static const struct encoding SCREENED_BF16 = {KIND_FLOAT, 16, 7}, SCREENED_F16 = {KIND_FLOAT, 16, 10};

#define FOR_FORMAT(r, step)                                                                                  \
    if (rebias((r).format)) {                                                                                \
        (r).format = SCREENED_F16;                                                                           \
        step;                                                                                                \
    } else {                                                                                                 \
        (r).format = SCREENED_BF16;                                                                          \
        step;                                                                                                \
    }
