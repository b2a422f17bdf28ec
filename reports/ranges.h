// The words for where a function is at its worst, and where it keeps its contract. The caller frees them.
// Each is empty where there is nothing to say.
#pragma once
#include "record/ranges/holding.h"

// "a in [-inf, -104] and [-87.3365402, 88]": the widest ranges, up to so many.
char *holding_text(const struct row *row, uint32_t most);

// The result with the worst error, of a formula or of any function of a 32-bit operand.
char *worst_text(const struct row *row);

const struct witness *worst_witness(const struct outcome *outcome);
