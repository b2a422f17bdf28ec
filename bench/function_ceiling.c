// How fast one core can sweep a function of one binary32 operand: each subject by itself, and exp with the
// least that a polynomial screen could do. That screen proves nothing, and only counts correctly rounded
// results. It times one run of inputs in every STRIDE, and scales the time up to all 2^32.
#include "function_subjects.h"
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { BLOCK = 2048, RUN = 1 << 15, STRIDE = 31, TERMS = 7 };

static _Alignas(64) union {
    uint32_t codes[BLOCK];
    float values[BLOCK];
} inputs;
static _Alignas(64) float results[BLOCK];

#define SUBJECT(name)                                                                                        \
    __attribute__((noinline)) static void run_##name(void) {                                                 \
        for (int i = 0; i < BLOCK; i++)                                                                      \
            results[i] = name##f(inputs.values[i]);                                                          \
        __asm__ volatile("" : : "r"(results) : "memory");                                                    \
    }
SUBJECT(exp)
SUBJECT(log)
SUBJECT(tanh)
SUBJECT(sin)
SUBJECT(gelu)

struct taylor {
    double centre, terms[TERMS];
};

static struct taylor expand_exp(uint32_t first) {
    uint32_t code = first + RUN / 2;
    float centre = 0;
    memcpy(&centre, &code, sizeof centre);
    struct taylor t = {centre, {exp((double)centre)}};
    for (int k = 1; k < TERMS && fabs(t.centre) < 128; k++)
        t.terms[k] = t.terms[k - 1] / k;
    return t;
}

__attribute__((noinline)) static unsigned count_right(const struct taylor *t) {
    unsigned right = 0;
    for (int i = 0; i < BLOCK; i++) {
        double offset = inputs.values[i] - t->centre, sum = 0;
        for (int k = TERMS; k-- > 0;)
            sum = sum * offset + t->terms[k];
        right += ((float)(sum * (1 - 0x1p-48)) == results[i]) & ((float)(sum * (1 + 0x1p-48)) == results[i]);
    }
    return right;
}

static void time_sweep(const char *name, void (*subject)(void), int screened) {
    uint64_t swept = 0, right = 0;
    clock_t began = clock();
    for (uint64_t first = 0; first >> 32 == 0; first += (uint64_t)STRIDE * RUN) {
        struct taylor t = expand_exp((uint32_t)first);
        for (uint32_t offset = 0; offset < RUN; offset += BLOCK, swept += BLOCK) {
            for (uint32_t i = 0; i < BLOCK; i++)
                inputs.codes[i] = (uint32_t)first + offset + i;
            subject();
            right += screened ? count_right(&t) : 0;
        }
    }
    double seconds = (double)(clock() - began) / CLOCKS_PER_SEC * 0x1p32 / (double)swept;
    printf("%s f32 %s %.2f s for 2^32", name, screened ? "polynomial" : "subject alone", seconds);
    printf(screened ? ", %.2f%% right\n" : "\n", 100.0 * (double)right / (double)swept);
}

int main(void) {
    time_sweep("exp", run_exp, 0);
    time_sweep("exp", run_exp, 1);
    time_sweep("log", run_log, 0);
    time_sweep("tanh", run_tanh, 0);
    time_sweep("sin", run_sin, 0);
    time_sweep("gelu", run_gelu, 0);
}
