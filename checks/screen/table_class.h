#pragma once
#include "formats/portable.h"

// The place of a binary32 pattern in a table of checks/screen/table.h.
PORTABLE uint32_t table_class(uint32_t input, uint32_t shift) {
    return input >> shift << 1 | (input << (32 - shift) != 0);
}
