// Nanoseconds a result for a checker that asks MPFR about each one, in the manner of the CPU ceiling.
// Usage: mpfr add|mul|div|lt|convert|fma|pow bf16|f16 rn|rz, or mpfr exp f32 rn
#include "bench/vector_subjects.h"
#include <mpfr.h>
#include <stdio.h>
#include <time.h>

enum { COUNT = 1 << 21, RUN = 4096 };

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    int half = !strcmp(argv[2], "f16");
    char op = argv[1][0];
    float (*widen)(uint32_t) = half ? widen_f16 : widen_bf16;
    mpfr_rnd_t mode = strcmp(argv[3], "rz") ? MPFR_RNDN : MPFR_RNDZ;
    mpfr_t x, y, z, result;
    mpfr_inits2(op == 'e' ? 24 : half ? 11 : 8, x, y, z, result, NULL);
    mpfr_set_emin(op == 'e' ? -148 : half ? -23 : -132);
    mpfr_set_emax(half ? 16 : 128);
    volatile uint32_t answer = 0;
    clock_t began = clock();
    for (uint64_t i = 0; i < COUNT; i++) {
        // Runs of neighbours, as a sweep meets them, from all over the space.
        uint64_t index = (i / RUN * 0x9e3779b97f4a7c15u >> 16) / RUN * RUN + i % RUN;
        if (op == 'e')
            mpfr_set_flt(x, from_bits((uint32_t)index), mode);
        else if (op != 'c') {
            mpfr_set_flt(x, widen(index >> 16 & 0xffff), mode);
            mpfr_set_flt(y, widen(index & 0xffff), mode);
        }
        if (op == 'f')
            mpfr_set_flt(z, widen(index >> 32), mode);
        if (op == 'l') {
            answer = (uint32_t)mpfr_less_p(x, y);
            continue;
        }
        int side = op == 'a'   ? mpfr_add(result, x, y, mode)
                   : op == 'm' ? mpfr_mul(result, x, y, mode)
                   : op == 'd' ? mpfr_div(result, x, y, mode)
                   : op == 'e' ? mpfr_exp(result, x, mode)
                   : op == 'p' ? mpfr_pow(result, x, y, mode)
                   : op == 'f' ? mpfr_fma(result, z, x, y, mode)
                               : mpfr_set_flt(result, from_bits((uint32_t)index), mode);
        mpfr_subnormalize(result, side, mode);
        answer = (half ? narrow_f16_rn : narrow_bf16_rn)(mpfr_get_flt(result, mode));
    }
    (void)answer;
    printf("%.2f\n", (double)(clock() - began) / CLOCKS_PER_SEC * 1e9 / COUNT);
    return 0;
}
