#include "enumerators/matrix/values.h"

struct value_range value_range_of(struct encoding encoding, const struct block_format *block) {
    struct encoding e = block ? block->element : encoding;
    if (e.kind != KIND_FLOAT)
        return (struct value_range){e, block ? block->zero_code : 0, 0, (int)e.width - 2};
    return (struct value_range){e, 0, least_exponent(e), ilogb(largest_value(e))};
}
