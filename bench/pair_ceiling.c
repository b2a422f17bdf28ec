// How long one core takes over all pairs of bf16 pow: the subject by itself, and with each result compared
// with the C library's binary64 pow, as accuracy testers usually do. That proves nothing. It times one row in
// every STRIDE, and scales the time up.
#include "pair_subjects.h"
#include <stdio.h>
#include <time.h>

enum { ROW = 1 << 16, STRIDE = 67 };

static uint16_t results[ROW];

static void time_sweep(const char *name, int compared) {
    uint64_t swept = 0, agreed = 0;
    clock_t began = clock();
    for (uint32_t a = 0; a < ROW; a += STRIDE, swept += ROW) {
        for (uint32_t b = 0; b < ROW; b++)
            results[b] = (uint16_t)to_bf16(powf(from_bf16(a), from_bf16(b)));
        __asm__ volatile("" : : "r"(results) : "memory");
        for (uint32_t b = 0; compared && b < ROW; b++)
            agreed += to_bf16((float)pow((double)from_bf16(a), (double)from_bf16(b))) == results[b];
    }
    printf("pow bf16 %s %.1f s for 2^32, %.2f%% agreed\n", name,
           (double)(clock() - began) / CLOCKS_PER_SEC * 0x1p32 / (double)swept,
           100.0 * (double)agreed / (double)swept);
}

int main(void) {
    time_sweep("subject alone", 0);
    time_sweep("scalar binary64", 1);
}
