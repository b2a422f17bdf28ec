// The kernels' tables, which MPFR fills when a program first needs them.
#pragma once
#include <stdint.h>

// For each exponent field of binary64 from that of 1/2: the fraction of a turn in the last place, times 2^128
// and less than 2 off.
enum { LEAST_REDUCED_FIELD = 1022 };
extern unsigned __int128 turns_of_last_place[2047 - LEAST_REDUCED_FIELD];
void need_turns(void);

// The Taylor series of e^(x^2) erfc(x) about each multiple of 1/16.
enum { ERFC_REACH = 19, ERFC_PIECES_PER_UNIT = 16, ERFC_TERMS = 9 };
extern double scaled_erfc_series[ERFC_REACH * ERFC_PIECES_PER_UNIT + 1][ERFC_TERMS];
void need_erfc_series(void);
