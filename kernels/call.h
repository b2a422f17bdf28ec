/* What a subject's wrapper gets beside its operands. This text opens every unit of subjects, so it is plain
   enough for any dialect of C, C++ or OpenCL C. */
#ifndef CONFORM_CALL_H
#define CONFORM_CALL_H
#include <stdint.h>

#if defined(__HIPCC_RTC__) || defined(CONFORM_OFFLINE)
#define CONFORM_FUNCTION static inline __device__
#else
#define CONFORM_FUNCTION static inline
#endif

#ifdef __OPENCL_VERSION__
#define CONFORM_MEMORY __global
#else
#define CONFORM_MEMORY
#endif

/* Given at run time, so that no compiler can fold a lane away. */
struct conform_view {
    uint32_t
        shift; /* 16 for a joined compare's high lane or a raw result's high half; a whole array's pass */
    uint32_t other_a, other_b; /* a joined compare's other lane, in place */
    uint32_t raw;              /* give half of a widened result as it is */
};

struct conform_call {
    uint64_t a, b, c;
    const CONFORM_MEMORY void *a_address;
    CONFORM_MEMORY void *scratch;
    struct conform_view view;
};

#ifndef __OPENCL_VERSION__
/* An array subject's call. It begins with addresses: `other` is of the result that is not `out`. */
struct conform_arrays {
    uint64_t operands[5], out, other, workspace;
    uint64_t m, n, k, key, offset;
    float scale, low, high;
    uint32_t stage;
    double scalars[20]; /* in the signature's order */
};
#endif

/* The 16-bit code with exactly the value of a widened result. If there is none it gives NaN, or a number for
   a NaN operand, so that the result fails either way. */
CONFORM_FUNCTION uint16_t conform_fold(uint32_t result, uint32_t operand, int fraction_bits) {
    int32_t size = (int32_t)(result & 0x7fffffff), infinity = 0x8000 - (1 << fraction_bits);
    int32_t lowest = 129 - (1 << (14 - fraction_bits)), raised = size >> 23 < 1 ? 1 : size >> 23;
    int32_t field = raised < lowest ? raised : lowest, unshifted = size - ((field - 1) << 23);
    int32_t wanted = 23 - fraction_bits + lowest - field, shift = wanted < 30 ? wanted : 30;
    int32_t code = unshifted >> shift, sign = (int32_t)(result >> 16 & 0x8000);
    int32_t misfit = (int32_t)(operand & 0x7fffffff) > 0x7f800000 ? 0x5a5a : 0x7fff;
    int32_t finite = ((code << shift == unshifted) & (code < infinity)) ? code | sign : misfit;
    return (uint16_t)(size > 0x7f800000 ? 0x7fff : size == 0x7f800000 ? infinity | sign : finite);
}
#endif
