// A rank is an error rounded to about 22 bits, and to a multiple of 2^-22 below 1. An enclosure nearly always
// settles it, and ranks compare as errors do. 0 is no error, or no finite distance.
#pragma once
#include "formats/portable.h"

enum { RANK_BITS = 22, RANK_OF_ONE = 1 << RANK_BITS };

// Ranks change at an irrational share of the way between two such numbers, since whole stretches of inputs
// can have an error just beside 1, or exactly 2/3.
enum { RANK_OFFSET = 0x1a827999 };

// A size in the error map is that of a rank so much higher. An error that creeps past 1, as those of tiny
// inputs do, then passes from one size to the next while it still moves quickly beside an enclosure's width.
enum { SIZE_LEAD = 16 };

// `slack` is in units of the last place of a binary64 number.
PORTABLE uint32_t rank_with_slack(double error, int64_t slack) {
    double lifted = error < 1 ? error + 1 : error < 0x1p500 ? 2 * error : 0x1p501;
    uint64_t rank = (f64_bits(lifted) - f64_bits(1) + (uint64_t)(RANK_OFFSET + slack)) >> (52 - RANK_BITS);
    return (uint32_t)(rank ? rank : 1);
}

PORTABLE uint32_t rank_of_error(double error) {
    return error > 0 ? rank_with_slack(error, 0) : 0;
}

PORTABLE double error_of_rank(uint32_t rank) {
    double lifted = f64_of(f64_bits(1) + ((uint64_t)rank << (52 - RANK_BITS)));
    return rank < RANK_OF_ONE ? lifted - 1 : lifted / 2;
}
