// fma to nearest even, on a GPU that has directed fmas.
//
// Rounded down and up, a * b + c gives one binary32 number twice or two neighbours, so the odd one of them is
// the result rounded to odd: wide.h says why that rounds as the true result does. Past binary32's range the
// odd one is its largest number, which rounds to infinity. An exact zero gives -0 and +0, and the second is
// taken, as rounding to nearest does.
//
// a and c enter with their codes shifted into place and not rebiased. That scales the sum by the power of two
// which lays the format's subnormals over binary32's, so the result's bits are a position (narrow.h).
//
// Subjects' kernels include this, so it gives a compiler's flags nothing to change: the only floating-point
// operations are instructions spelled out in full.
#pragma once
#include "checks/screen/narrow.h"

#ifdef __CUDA_ARCH__
#define DIRECTED_FMA(name, mode)                                                                             \
    PORTABLE uint32_t name(uint32_t a, uint32_t b, uint32_t c) {                                             \
        uint32_t result;                                                                                     \
        asm("fma." mode ".f32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));                     \
        return result;                                                                                       \
    }
DIRECTED_FMA(fma_down, "rm")
DIRECTED_FMA(fma_up, "rp")
#endif

PORTABLE uint32_t shifted_into_place(struct encoding format, uint32_t code) {
    uint32_t top = code << 16;
    if (!rebias(format))
        return top;
    uint32_t shifted = (top & ~F32_SIGN) >> (16 - spare_bits(format));
    return shifted | ((int32_t)shifted >= infinity_position(format) ? F32_INFINITY : 0) | (top & F32_SIGN);
}

// Adding -0 changes no product.
PORTABLE uint32_t at_true_scale(struct encoding format, uint32_t code) {
    uint32_t shifted = shifted_into_place(format, code);
    return rebias(format) ? fma_up(shifted, rebias(format) + (127u << 23), F32_SIGN) : shifted;
}

PORTABLE uint32_t fma_to_odd(uint32_t shifted_a, uint32_t true_b, uint32_t shifted_c) {
    uint32_t down = fma_down(shifted_a, true_b, shifted_c);
    return down & 1 ? down : fma_up(shifted_a, true_b, shifted_c);
}

// The nearest code, in the upper half. Not for NaN.
PORTABLE uint32_t nearest_on_top(struct encoding format, uint32_t odd) {
    if (rebias(format))
        odd = (uint32_t)smaller((int32_t)(odd & ~F32_SIGN), infinity_position(format))
                  << (16 - spare_bits(format)) |
              (odd & F32_SIGN);
    return odd + 0x7fff + (odd >> 16 & 1);
}

PORTABLE uint16_t code_of_odd(struct encoding format, uint32_t odd) {
    return (uint16_t)((odd & ~F32_SIGN) > F32_INFINITY ? nan_code(format)
                                                       : nearest_on_top(format, odd) >> 16);
}

PORTABLE uint16_t directed_answer(struct encoding format, struct operands x) {
    return code_of_odd(format, fma_to_odd(shifted_into_place(format, (uint32_t)x.a),
                                          at_true_scale(format, (uint32_t)x.b),
                                          shifted_into_place(format, (uint32_t)x.c)));
}
