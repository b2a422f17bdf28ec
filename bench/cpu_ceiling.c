// The least that one core can do to check all 2^32 bf16 additions: make the operands, call the subject, and
// compare with a vector screen, in tiles that stay in the cache. It also times MPFR on a sample.
// Usage: cc -O3 -march=native -mprefer-vector-width=512 bench/cpu_ceiling.c -lmpfr -o ceiling && ./ceiling
#include "subjects.h"
#include <mpfr.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

enum { TILE = 4096, TILES = 1 << 20, TILES_PER_MPFR_TILE = 251 };

static _Alignas(64) uint16_t left[TILE], right[TILE], sums[TILE];

// A real check has its subject in another file, so the compiler may not merge the stages.
#if __has_attribute(noipa)
#define STAGE __attribute__((noipa)) static
#else
#define STAGE __attribute__((noinline)) static
#endif

STAGE void make_operands(uint32_t first, uint16_t *a, uint16_t *b) {
    for (int i = 0; i < TILE; i++) {
        a[i] = (uint16_t)(first >> 16);
        b[i] = (uint16_t)(first + i);
    }
}

STAGE void add(const uint16_t *a, const uint16_t *b, uint16_t *restrict results) {
    for (int i = 0; i < TILE; i++)
        results[i] = narrow(wide(a[i]) + wide(b[i]));
}

// binary32 has over twice bf16's precision, so rounding its sum again is right.
STAGE unsigned screen(const uint16_t *a, const uint16_t *b, const uint16_t *results) {
    uint16_t mismatches = 0;
    for (int i = 0; i < TILE; i++)
        mismatches += results[i] != (uint16_t)narrow(wide(a[i]) + wide(b[i]));
    return mismatches;
}

static unsigned ask_mpfr(const uint16_t *a, const uint16_t *b, const uint16_t *results) {
    MPFR_DECL_INIT(x, 8);
    MPFR_DECL_INIT(y, 8);
    MPFR_DECL_INIT(sum, 8);
    unsigned mismatches = 0;
    for (int i = 0; i < TILE; i++) {
        mpfr_set_flt(x, wide(a[i]), MPFR_RNDN);
        mpfr_set_flt(y, wide(b[i]), MPFR_RNDN);
        mpfr_subnormalize(sum, mpfr_add(sum, x, y, MPFR_RNDN), MPFR_RNDN);
        mismatches += results[i] != (uint16_t)narrow(mpfr_get_flt(sum, MPFR_RNDN));
    }
    return mismatches;
}

typedef unsigned judge(const uint16_t *a, const uint16_t *b, const uint16_t *results);

// Takes one tile in `stride`, and prints the time that all would take.
static bool sweep(const char *label, judge *count_mismatches, uint32_t stride) {
    uint64_t mismatches = 0, tiles = 0;
    clock_t began = clock();
    for (uint32_t tile = 0; tile < TILES; tile += stride, tiles++) {
        make_operands(tile * TILE, left, right);
        add(left, right, sums);
        mismatches += count_mismatches ? count_mismatches(left, right, sums) : 0;
    }
    double seconds = (double)(clock() - began) / CLOCKS_PER_SEC * TILES / (double)tiles;
    printf("%-18s %.3f s for 2^32, with %ju mismatches\n", label, seconds, (uintmax_t)mismatches);
    return !mismatches;
}

int main(void) {
    // bf16's range, for significands in [1/2, 1).
    mpfr_set_emin(-132);
    mpfr_set_emax(128);
    return !(sweep("subject alone", NULL, 1) && sweep("subject + screen", screen, 1) &&
             sweep("MPFR on each", ask_mpfr, TILES_PER_MPFR_TILE));
}
