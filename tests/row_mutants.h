// Seeded mutants of the row kernel. None is equivalent to it: each gives, for some input, a result that no
// order of its roundings could.
#pragma once
#include "row_kernels.h"

enum { ROW_MUTANTS = 360 };

static const char *const kernel_op_names[] = {"softmax", "log_softmax", "logsumexp", "amax",      "cumsum",
                                              "mean",    "var",         "rms_norm",  "layer_norm"};
static const char *const kernel_format_names[] = {"f32", "bf16", "f16"};

static inline size_t mutant_draw(uint64_t *state, size_t count) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(*state >> 33) % count;
}

static inline int fault_suits(const struct row_kernel *k) {
    int exponential = k->op <= LOGSUMEXP, norm = k->op >= RMS_NORM;
    switch (k->fault) {
    case DOUBLES_A_PLACE:
    case NARROWS_SUMS: return k->op != AMAX;
    case READS_PAST_THE_END: return k->op != CUMSUM;
    case CHOPS: return k->format != IN_F32 && k->op != AMAX;
    case LEAVES_TAIL: return results_in_a_row(k->op, 2) == 2;
    case NO_MAXIMUM:
    case MAXIMUM_MISSES_A_PLACE:
    case UNGUARDED_MASK: return exponential;
    case MAXIMUM_FROM_ZERO: return exponential || k->op == AMAX;
    case COARSE_FUNCTION: return exponential || norm;
    case PADDED_COUNT: return k->op >= MEAN;
    case SAMPLE_VARIANCE:
    case ONE_PASS: return k->op == VAR || k->op == LAYER_NORM;
    case EPS_OUTSIDE:
    case OWN_EPS:
    case WRAPS_WEIGHTS: return norm;
    case NARROWS_STAGE: return k->format != IN_F32 && (norm || k->op == SOFTMAX);
    default: return 1;
    }
}

static inline void place_fault(struct row_kernel *k, uint64_t *state) {
    k->width = (size_t)4 << mutant_draw(state, 6);
    k->place = mutant_draw(state, mutant_draw(state, 2) ? 64 : 2048);
    switch (k->fault) {
    case SKIPS_AT_A_LENGTH:
        k->width = 2 + mutant_draw(state, 271);
        k->place %= k->width;
        break;
    case DROPS_LONG_TAIL:
    case STOPS_EARLY: k->place = (size_t)256 << mutant_draw(state, 9); break;
    case DROPS_A_LANE: k->place %= k->width; break;
    case MAXIMUM_MISSES_A_PLACE: k->place %= 1000; break;
    case OFF_IN_A_COLUMN: k->width = k->format == IN_F32 ? (size_t)256 << mutant_draw(state, 4) : 1; break;
    case WRAPS_ROWS:
    case WRAPS_WEIGHTS: k->width = (size_t)16 << 4 * mutant_draw(state, 4); break;
    case COARSE_FUNCTION: k->place = (k->format == IN_F32 ? 8 : 12) + mutant_draw(state, 4); break;
    case UNGUARDED_MASK: k->way = ONLINE; break;
    default: break;
    }
}

static inline struct row_kernel row_mutant(unsigned number) {
    uint64_t state = number * 0x9e3779b97f4a7c15u;
    struct row_kernel k = {(enum kernel_op)(number % KERNEL_OPS)};
    do {
        k.format = (enum kernel_format)mutant_draw(&state, KERNEL_FORMATS);
        k.order = (enum kernel_order)mutant_draw(&state, KERNEL_ORDERS);
        k.fault = (enum kernel_fault)(1 + mutant_draw(&state, KERNEL_FAULTS - 1));
    } while (!fault_suits(&k));
    place_fault(&k, &state);
    return k;
}

// A call that is too small to reach the fault cannot show it, and need not be made.
static inline int reaches_fault(const struct row_kernel *k, size_t m, size_t n) {
    switch (k->fault) {
    case SKIPS_A_PLACE:
    case DOUBLES_A_PLACE:
    case DROPS_LONG_TAIL:
    case STOPS_EARLY:
    case MAXIMUM_MISSES_A_PLACE: return n > k->place;
    case SKIPS_AT_A_LENGTH: return n == k->width;
    case WRAPS_ROWS: return m > k->width;
    case WRAPS_WEIGHTS: return n > k->width;
    default: return 1;
    }
}
