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
PORTABLE uint32_t fma_to_odd(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t odd;
    asm("{ .reg .pred even; .reg .b32 last;"
        "  fma.rm.f32 %0, %1, %2, %3; and.b32 last, %0, 1; setp.eq.u32 even, last, 0;"
        "  @even fma.rp.f32 %0, %1, %2, %3; }"
        : "=&r"(odd)
        : "r"(a), "r"(b), "r"(c));
    return odd;
}

// x + 0x7fff + bit 16 of x, spelled so that two of its three steps miss the busy integer unit.
PORTABLE uint32_t add_half_to_even(uint32_t x) {
    uint32_t sum;
    asm("{ .reg .b32 top; shl.b32 top, %1, 15; mad.hi.u32 %0, top, 2, %1; add.u32 %0, %0, 0x7fff; }"
        : "=&r"(sum)
        : "r"(x));
    return sum;
}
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
    return rebias(format) ? fma_to_odd(shifted, rebias(format) + (127u << 23), F32_SIGN) : shifted;
}

// The nearest code, in the upper half. Not for NaN.
PORTABLE uint32_t nearest_on_top(struct encoding format, uint32_t odd) {
    if (rebias(format))
        odd = (uint32_t)smaller((int32_t)(odd & ~F32_SIGN), infinity_position(format))
                  << (16 - spare_bits(format)) |
              (odd & F32_SIGN);
    return add_half_to_even(odd);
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
