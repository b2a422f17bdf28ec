// A quantiser and a dequantiser for any block format, as functions for the library, with a fault that is
// chosen at run time. The scale rules are written as their sources give them, and share no code with the
// judge.
#pragma once
#include "include/conform.h"
#include "kernels/suites/shared/blocks.h"
#include <stdbool.h>

struct layout_of_test {
    const char *name;
    int length, width, fraction, least;
    float most;
    enum { POWER_SCALE, E4M3_SCALE, F16_SCALE, F32_SCALE } scale;
    float step; // of an integer
};

enum {
    MXFP4,
    MXFP6_E2M3,
    MXFP6_E3M2,
    MXFP8_E4M3,
    MXFP8_E5M2,
    MXINT8,
    NVFP4,
    Q8_0,
    Q4_0,
    FP8_BLOCK128,
    LAYOUTS
};
static const struct layout_of_test layouts[LAYOUTS] = {
    {"mxfp4", 32, ELEMENT_e2m1},
    {"mxfp6_e2m3", 32, ELEMENT_e2m3},
    {"mxfp6_e3m2", 32, ELEMENT_e3m2},
    {"mxfp8_e4m3", 32, ELEMENT_e4m3},
    {"mxfp8_e5m2", 32, ELEMENT_e5m2},
    {"mxint8", 32, 8, 6, 0, 127 / 64.0f, .step = 1 / 64.0f},
    {"nvfp4", 16, ELEMENT_e2m1, E4M3_SCALE},
    {"q8_0", 32, 8, 0, 0, 127, F16_SCALE, 1},
    {"q4_0", 32, 4, 0, 0, -8, F16_SCALE, 1},
    {"fp8_block128", 128, ELEMENT_e4m3, F32_SCALE}};

enum block_fault {
    NO_FAULT,
    ONE_CODE,
    ONE_SCALE,
    WRONG_TIES,
    SIGNED_MAXIMUM,
    SKIPS_LAST,
    SKIPS_A_PLACE,
    SCALE_OF_CALL,
    SCALE_OF_FIRST,
    SCALE_LEAKS,
    SWAPS_NIBBLES,
    TRUNCATES,
    LOSES_NAN,
    LOSES_ZERO_SIGN,
    DROPS_A_TAIL,
    CHANGES_RULE,
    WRAPS,
    DROPS_TENSOR_SCALE,
    LATE_THRESHOLD,
    FLUSHES,
    OVERRUNS,
};

struct block_subject {
    const struct layout_of_test *layout;
    const char *plain, *rule, *packing; // the first is bf16, f16 or f32
    enum block_fault fault;
    uint32_t place, scale, bits; // where the fault is
};

static inline float plain_value(const struct block_subject *s, const void *x, size_t i) {
    if (s->plain[1] == '3')
        return ((const float *)x)[i];
    return *s->plain == 'b' ? block_widen(((const uint16_t *)x)[i])
                            : from_element(((const uint16_t *)x)[i], ELEMENT_f16);
}

static inline int ceil_log2(double x) {
    return ilogb(x) + (x > ldexp(1, ilogb(x)));
}

static inline int power_by_rule(const struct layout_of_test *f, const char *rule, double a) {
    if (a == 0 || isinf(a))
        return a == 0 ? -127 : 127;
    int top = ilogbf(f->most), s = ilogb(a) - top;
    double m = ldexp(a, -ilogb(a)), half_ulp = ldexp(1, top - f->fraction - 1);
    if (!strcmp(rule, "ceil"))
        s += m > 1;
    else if (!strcmp(rule, "even"))
        s += m >= 2 - ldexp(1, -f->fraction - 1);
    else if (!strcmp(rule, "tosa"))
        s = f->most == 448 ? ceil_log2(a / 464) : ilogb(a / (f->most + half_ulp)) + 1;
    else if (strcmp(rule, "floor") != 0)
        s = ceil_log2(a / f->most);
    return s < -127 ? -127 : s > 127 ? 127 : s;
}

// Returns the scale's code, and gives what the elements are divided by.
static inline uint32_t scale_of_test(const struct block_subject *s, float largest, float tensor,
                                     double *divisor) {
    const struct layout_of_test *f = s->layout;
    float a = fabsf(largest);
    const char *rule = s->fault == CHANGES_RULE && a >= ldexpf(1, (int)s->place - 16) ? "ceil" : s->rule;
    if (s->fault == LATE_THRESHOLD && a > 0)
        a = nextafterf(a, 0);
    if (!strncmp(rule, "clamped", 7))
        a = fmaxf(a, f->scale == E4M3_SCALE ? 6 * 0x1p-6f * tensor : 1e-4f);
    if (isnan(largest)) {
        *divisor = NAN;
        return (const uint32_t[]){0xff, 0x7f, 0x7e00, 0x7fc00000}[f->scale];
    }
    if (f->scale == POWER_SCALE || strstr(rule, "rceil")) {
        int power = power_by_rule(f, rule, a);
        *divisor = ldexp(1, power);
        return f->scale == POWER_SCALE ? (uint32_t)(power + 127) : block_bits((float)*divisor);
    }
    if (f->scale == E4M3_SCALE) {
        uint32_t code = to_element(a / 6 / tensor, ELEMENT_e4m3);
        *divisor = from_element(code, ELEMENT_e4m3) * tensor;
        return code;
    }
    *divisor = (f->most < 0 ? largest : a) / f->most;
    return f->scale == F16_SCALE ? to_f16_scale((float)*divisor) : block_bits((float)*divisor);
}

static inline uint32_t integer_code(const struct block_subject *s, float steps) {
    const struct layout_of_test *f = s->layout;
    bool is_q4 = f->width == 4;
    steps = block_clamp(steps, is_q4 ? -8 : -127, s->fault == WRAPS ? 200 : is_q4 ? 7 : 127);
    float code = s->fault == TRUNCATES                                   ? truncf(steps)
                 : (f->scale == POWER_SCALE) != (s->fault == WRONG_TIES) ? steps + 12582912.0f - 12582912.0f
                 : is_q4                                                 ? (float)(int)(steps + 8.5f) - 8
                                                                         : roundf(steps);
    return (uint32_t)((int)code + (is_q4 ? 8 : 0)) & (is_q4 ? 15 : 255);
}

static inline uint32_t code_of_test(const struct block_subject *s, float x, double divisor) {
    const struct layout_of_test *f = s->layout;
    x = s->fault == FLUSHES && fabsf(x) < (*s->plain == 'b' ? 0x1p-126f : 0x1p-14f) ? x * 0 : x;
    // Clear of underflow, which is slow, and then rounded as a division in binary32 is.
    double wide = divisor != 0 ? x / divisor : 0;
    float quotient = (float)(fabs(wide) < 0x1p-40 ? wide * 0 : wide);
    if (f->step > 0)
        return integer_code(s, quotient / f->step);
    uint32_t sign = 1u << (f->width - 1);
    if (s->fault == WRONG_TIES && quotient != 0)
        quotient = block_float(block_bits(quotient) + (s->place % 2 ? 1 : UINT32_MAX));
    uint32_t code = to_element(quotient, f->width, f->fraction, f->least, f->most);
    if (s->fault == TRUNCATES)
        code -= fabsf(from_element(code, f->width, f->fraction, f->least, f->most)) > fabsf(quotient);
    if (s->fault == WRAPS && fabsf(quotient) > 1.1f * f->most)
        code = (code + 1) % (2 * sign);
    return s->fault == LOSES_ZERO_SIGN && code == sign ? 0 : code;
}

static inline float largest_of_test(const struct block_subject *s, const void *x, size_t start,
                                    size_t count) {
    float largest = 0;
    for (size_t i = 0; i < count; i++) {
        float value = plain_value(s, x, start + i);
        bool is_skipped = (s->fault == SKIPS_LAST && i == count - 1) ||
                          (s->fault == SKIPS_A_PLACE && i == s->place % count) ||
                          (s->fault == SIGNED_MAXIMUM && value < 0) ||
                          (s->fault == LOSES_NAN && isnan(value));
        if (!is_skipped && (fabsf(value) > fabsf(largest) || isnan(value)))
            largest = value;
    }
    return largest;
}

// The byte of element i of a call, and the shift of its code there. A code with no packing has the whole
// byte.
static inline size_t byte_of_test(const struct block_subject *s, size_t i, int *shift) {
    size_t half = (size_t)s->layout->length / 2;
    bool is_halves = s->packing[1] == 'a';
    *shift =
        *s->packing == 'n'
            ? 0
            : 4 * (int)((is_halves ? i / half : i + (*s->packing == 'h') + (s->fault == SWAPS_NIBBLES)) % 2);
    return *s->packing == 'n' ? i : is_halves ? i / (2 * half) * half + i % half : i / 2;
}

static inline size_t scale_bytes(const struct layout_of_test *f) {
    return f->scale == F32_SCALE ? 4 : f->scale == F16_SCALE ? 2 : 1;
}

static inline float tensor_scale_of(const struct block_subject *s, const struct conform_batch *batch) {
    return s->layout->scale == E4M3_SCALE && s->fault != DROPS_TENSOR_SCALE
               ? (float)conform_scalar(batch, "tensor_scale")
               : 1;
}

static inline int quantize_of_test(void *context, struct conform_batch *batch) {
    const struct block_subject *s = context;
    size_t length = (size_t)s->layout->length, blocks = batch->n / length, size = scale_bytes(s->layout);
    float tensor = tensor_scale_of(s, batch), before = 0;
    float shared = s->fault == SCALE_OF_CALL || s->fault == SCALE_OF_FIRST
                       ? largest_of_test(s, batch->a, 0, s->fault == SCALE_OF_CALL ? batch->n : length)
                       : 0;
    uint8_t *out = batch->out;
    for (size_t b = 0; b < blocks - (s->fault == DROPS_A_TAIL && blocks == s->place + 1); b++) {
        float own = largest_of_test(s, batch->a, b * length, length), largest = own;
        largest = s->fault == SCALE_OF_CALL || s->fault == SCALE_OF_FIRST ? shared : largest;
        largest =
            s->fault == SCALE_LEAKS && b % 32 == s->place && fabsf(before) > fabsf(own) ? before : largest;
        largest = s->fault == ONE_SCALE && own == block_widen((uint16_t)s->bits) ? 4 * own : largest;
        before = own;
        double divisor = 0;
        uint32_t scale = scale_of_test(s, largest, tensor, &divisor);
        memcpy((char *)batch->scales + b * size, &scale, size);
        memset(out + b * length / (*s->packing == 'n' ? 1 : 2), 0, length / (*s->packing == 'n' ? 1 : 2));
        for (size_t i = b * length; i < (b + 1) * length; i++) {
            int shift = 0;
            uint32_t code = code_of_test(s, plain_value(s, batch->a, i), divisor);
            code ^= s->fault == ONE_CODE && scale == s->scale && ((const uint16_t *)batch->a)[i] == s->bits
                        ? 2
                        : 0;
            size_t byte = byte_of_test(s, i, &shift);
            out[byte] |= (uint8_t)(code << shift);
        }
    }
    if (s->fault == OVERRUNS && blocks == s->place + 1)
        ((uint8_t *)batch->scales)[blocks * size] = 0;
    return 0;
}

static inline float scale_value_of_test(const struct block_subject *s, uint32_t scale) {
    switch (s->layout->scale) {
    case POWER_SCALE:
        return s->fault == FLUSHES && !scale           ? 0
               : s->fault == LOSES_NAN && scale == 255 ? INFINITY
                                                       : from_e8m0(scale);
    case E4M3_SCALE: return from_element(scale, ELEMENT_e4m3);
    case F16_SCALE: return from_element(scale, ELEMENT_f16);
    default: return block_float(scale);
    }
}

static inline void store_of_test(const struct block_subject *s, void *out, size_t i, float value) {
    if (s->plain[1] == '3')
        ((float *)out)[i] = value;
    else if (s->fault == TRUNCATES && !isnan(value))
        ((uint16_t *)out)[i] = (uint16_t)(block_bits(value) >> 16);
    else
        ((uint16_t *)out)[i] = *s->plain == 'b' ? block_narrow(value) : to_f16_scale(value);
}

static inline int dequantize_of_test(void *context, struct conform_batch *batch) {
    const struct block_subject *s = context;
    const struct layout_of_test *f = s->layout;
    size_t length = (size_t)f->length;
    float tensor = tensor_scale_of(s, batch);
    for (size_t i = 0; i < batch->n; i++) {
        uint32_t scale = 0;
        int shift = 0;
        memcpy(&scale,
               (const char *)batch->b + (s->fault == SCALE_OF_FIRST ? 0 : i / length) * scale_bytes(f),
               scale_bytes(f));
        size_t byte = byte_of_test(s, i, &shift);
        uint32_t code = (uint32_t)((const uint8_t *)batch->a)[byte] >> shift & ((1u << f->width) - 1);
        float element = f->step == 0 ? from_element(code, f->width, f->fraction, f->least, f->most)
                                     : (float)(f->width == 4 ? (int)code - 8 : (int8_t)code) * f->step;
        float value = element * scale_value_of_test(s, scale) * tensor;
        if (s->fault == ONE_CODE && scale == s->scale && code == s->bits % (1u << f->width) &&
            i % length == s->place % length)
            value = value == 1 ? 2 : 1;
        store_of_test(s, batch->out, i, s->fault == LOSES_ZERO_SIGN ? value + 0 : value);
    }
    return 0;
}
