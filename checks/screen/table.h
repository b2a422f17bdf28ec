// The screen for narrowing binary32 to a small format is MPFR itself, asked once for each class of inputs. A
// class is the inputs that share their bits down to a midpoint's last, and are all zero below it or all not.
// Every rounding mode and overflow rule gives a class one answer, so a new format needs no new screen.
#pragma once
#include "checks/error_map.h"
#include "checks/screen/table_class.h"
#include "checks/tally.h"

struct table {
    uint32_t shift, count;
    uint32_t answers[];
};

// The caller frees it with g_free.
struct table *table_new(const struct check *check);

// A thread's recent verdicts, by class and result. All zero is empty.
struct verdict_memo {
    uint64_t keys[1 << 12];
    uint16_t verdicts[1 << 12];
};

struct table_share {
    struct tally *tally;
    struct error_map *error_map;
    struct verdict_memo *memo;
};

// How many of a block's results are the table's answers to the bit, for the other lane if `swapped` is 1. In
// a `counted` block the inputs count up from a multiple of its length.
uint32_t table_matches(const struct table *table, const struct check *check, const struct block *block,
                       bool counted, uint32_t swapped);

uint16_t table_verdict(const struct table *table, const struct check *check, struct verdict_memo *memo,
                       uint32_t input, uint32_t got);
void table_judge_block(const struct table *table, const struct check *check, const struct block *block,
                       uint64_t start, struct table_share share);
