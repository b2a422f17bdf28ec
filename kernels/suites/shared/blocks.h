// Quantisers and dequantisers of the block formats, in plain binary32 arithmetic, for a CPU or a GPU.
#ifndef CONFORM_BLOCKS_H
#define CONFORM_BLOCKS_H
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__CUDACC_RTC__) || defined(__CUDACC__) || defined(__HIPCC_RTC__) ||                              \
    defined(__HIP_DEVICE_COMPILE__)
#define BLOCK_FUNCTION static __device__ inline
#define EACH_BLOCK(b, count)                                                                                 \
    for (size_t b = (size_t)blockIdx.x * blockDim.x + threadIdx.x; b < (count);                              \
         b += (size_t)gridDim.x * blockDim.x)
#else
#define BLOCK_FUNCTION static inline
#define EACH_BLOCK(b, count) for (size_t b = 0; b < (count); b++)
#endif

// An element format: its width, its fraction bits, the exponent of its least normal number, and its largest.
#define ELEMENT_e2m1 4, 1, 0, 6.0f
#define ELEMENT_e2m3 6, 3, 0, 7.5f
#define ELEMENT_e3m2 6, 2, -2, 28.0f
#define ELEMENT_e4m3 8, 3, -6, 448.0f
#define ELEMENT_e5m2 8, 2, -14, 57344.0f
#define ELEMENT_f16 16, 10, -14, 65504.0f
#define ELEMENT int width, int fraction, int least, float most
#define SAME_ELEMENT width, fraction, least, most

BLOCK_FUNCTION uint32_t block_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

BLOCK_FUNCTION float block_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

BLOCK_FUNCTION float block_widen(uint16_t bf16) {
    return block_float((uint32_t)bf16 << 16);
}

BLOCK_FUNCTION uint16_t block_narrow(float value) {
    uint32_t bits = block_bits(value);
    return (uint16_t)(value != value ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

// Adding a power of two whose last place is the element's rounds the size to nearest even. It saturates.
BLOCK_FUNCTION uint32_t to_element(float value, ELEMENT) {
    uint32_t size = block_bits(value) & 0x7fffffff, lowest = (uint32_t)(127 + least);
    size = size < block_bits(most) ? size : block_bits(most);
    uint32_t field = size >> 23 > lowest ? size >> 23 : lowest, adder = (field + 23 - (uint32_t)fraction)
                                                                        << 23;
    uint32_t steps = block_bits(block_float(size) + block_float(adder)) - adder;
    return block_bits(value) >> 31 << (width - 1) | (((field - lowest) << fraction) + steps);
}

// Past the largest number come infinity, if a whole binade is left for it, and then NaN.
BLOCK_FUNCTION float from_element(uint32_t code, ELEMENT) {
    uint32_t size = code & ((1u << (width - 1)) - 1), field = size >> fraction ? size >> fraction : 1;
    float value = (float)(int32_t)(size - ((field - 1) << fraction)) *
                  block_float((field + (uint32_t)(126 + least - fraction)) << 23);
    uint32_t bits = value <= most                   ? block_bits(value)
                    : size & ((1u << fraction) - 1) ? 0x7fc00000
                                                    : 0x7f800000;
    return block_float(bits | code >> (width - 1) << 31);
}

// As bits, a NaN is above every number.
BLOCK_FUNCTION float block_amax(const uint16_t *x, int length) {
    uint16_t most = 0;
    for (int i = 0; i < length; i++)
        most = (x[i] & 0x7fff) > most ? x[i] & 0x7fff : most;
    return block_widen(most);
}

BLOCK_FUNCTION float from_e8m0(uint32_t code) {
    return block_float(code == 255 ? 0x7fc00000 : code ? code << 23 : 0x00400000);
}

// The scale rule `floor`.
BLOCK_FUNCTION uint8_t mx_scale(const uint16_t *x, float most) {
    float amax = block_amax(x, 32);
    int code = (int)(block_bits(amax) >> 23) - (int)(block_bits(most) >> 23) + 127;
    return (uint8_t)(amax != amax || code > 254 ? 255 : code > 0 ? code : 0);
}

BLOCK_FUNCTION void quantize_mx(const uint16_t *x, size_t n, uint8_t *out, uint8_t *scales, ELEMENT) {
    EACH_BLOCK(b, n / 32) {
        scales[b] = mx_scale(x + 32 * b, most);
        float inverse = 1 / from_e8m0(scales[b]);
        for (size_t i = 32 * b; i < 32 * b + 32; i++)
            out[i] = (uint8_t)to_element(block_widen(x[i]) * inverse, SAME_ELEMENT);
    }
}

BLOCK_FUNCTION void dequantize_mx(const uint8_t *x, const uint8_t *scales, size_t n, uint16_t *out, ELEMENT) {
    EACH_BLOCK(b, n / 32)
    for (size_t i = 32 * b; i < 32 * b + 32; i++)
        out[i] = block_narrow(from_element(x[i], SAME_ELEMENT) * from_e8m0(scales[b]));
}

// A NaN gives the lower end.
BLOCK_FUNCTION float block_clamp(float value, float low, float high) {
    return value > low ? value < high ? value : high : low;
}

BLOCK_FUNCTION void quantize_mxint8(const uint16_t *x, size_t n, uint8_t *out, uint8_t *scales) {
    EACH_BLOCK(b, n / 32) {
        scales[b] = mx_scale(x + 32 * b, 1);
        float inverse = 1 / from_e8m0(scales[b]);
        for (size_t i = 32 * b; i < 32 * b + 32; i++)
            out[i] =
                (uint8_t)block_bits(block_clamp(block_widen(x[i]) * inverse * 64, -127, 127) + 12582912.0f);
    }
}

BLOCK_FUNCTION void dequantize_mxint8(const uint8_t *x, const uint8_t *scales, size_t n, uint16_t *out) {
    EACH_BLOCK(b, n / 32)
    for (size_t i = 32 * b; i < 32 * b + 32; i++)
        out[i] = block_narrow((float)(int8_t)x[i] / 64 * from_e8m0(scales[b]));
}

BLOCK_FUNCTION void quantize_nvfp4(const uint16_t *x, size_t n, uint8_t *out, uint8_t *scales,
                                   float tensor_scale) {
    EACH_BLOCK(b, n / 16) {
        float amax = block_amax(x + 16 * b, 16);
        scales[b] = (uint8_t)(amax != amax ? 0x7f : to_element(amax / 6 / tensor_scale, ELEMENT_e4m3));
        float inverse = scales[b] ? 1 / (from_element(scales[b], ELEMENT_e4m3) * tensor_scale) : 0;
        for (size_t i = 16 * b; i < 16 * b + 16; i++)
            out[i] = (uint8_t)to_element(block_widen(x[i]) * inverse, ELEMENT_e2m1);
    }
}

BLOCK_FUNCTION void dequantize_nvfp4(const uint8_t *x, const uint8_t *scales, size_t n, uint16_t *out,
                                     float tensor_scale) {
    EACH_BLOCK(b, n / 16)
    for (size_t i = 16 * b; i < 16 * b + 16; i++)
        out[i] = block_narrow(from_element(x[i], ELEMENT_e2m1) * from_element(scales[b], ELEMENT_e4m3) *
                              tensor_scale);
}

BLOCK_FUNCTION uint16_t to_f16_scale(float scale) {
    uint32_t code = to_element(scale, ELEMENT_f16);
    return (uint16_t)(scale != scale ? 0x7fff : code + (fabsf(scale) >= 65520.0f));
}

// Ties go away from zero: the number just below a half carries no smaller fraction over.
BLOCK_FUNCTION void quantize_q8_0(const uint16_t *x, size_t n, uint8_t *out, uint16_t *scales) {
    EACH_BLOCK(b, n / 32) {
        float scale = block_amax(x + 32 * b, 32) / 127, inverse = scale != 0 ? 1 / scale : 0;
        scales[b] = to_f16_scale(scale);
        for (size_t i = 32 * b; i < 32 * b + 32; i++) {
            float quotient = block_clamp(block_widen(x[i]) * inverse, -127, 127);
            out[i] = (uint8_t)(int)(quotient + (quotient < 0 ? -0.49999997f : 0.49999997f));
        }
    }
}

BLOCK_FUNCTION void quantize_q4_0(const uint16_t *x, size_t n, uint8_t *out, uint16_t *scales) {
    EACH_BLOCK(b, n / 32) {
        uint16_t largest = x[32 * b];
        for (size_t i = 32 * b; i < 32 * b + 32; i++)
            largest = (x[i] & 0x7fff) > (largest & 0x7fff) ? x[i] : largest;
        float scale = block_widen(largest) / -8, inverse = scale != 0 ? 1 / scale : 0;
        scales[b] = to_f16_scale(scale);
        for (size_t i = 32 * b; i < 32 * b + 32; i++)
            out[i] = (uint8_t)(int)block_clamp(block_widen(x[i]) * inverse + 8.5f, 0, 15);
    }
}

BLOCK_FUNCTION void dequantize_q8_0(const uint8_t *x, const uint16_t *scales, size_t n, uint16_t *out) {
    EACH_BLOCK(b, n / 32) {
        float scale = from_element(scales[b], ELEMENT_f16);
        for (size_t i = 32 * b; i < 32 * b + 32; i++)
            out[i] = block_narrow((float)(int8_t)x[i] * scale);
    }
}

BLOCK_FUNCTION void dequantize_q4_0(const uint8_t *x, const uint16_t *scales, size_t n, uint16_t *out) {
    EACH_BLOCK(b, n / 32) {
        float scale = from_element(scales[b], ELEMENT_f16);
        for (size_t i = 32 * b; i < 32 * b + 32; i++)
            out[i] = block_narrow((float)(x[i] - 8) * scale);
    }
}

// It divides, since a tiny scale has no reciprocal.
BLOCK_FUNCTION void quantize_fp8_block128(const uint16_t *x, size_t n, uint8_t *out, float *scales) {
    EACH_BLOCK(b, n / 128) {
        float scale = scales[b] = block_amax(x + 128 * b, 128) / 448;
        for (size_t i = 128 * b; i < 128 * b + 128; i++)
            out[i] = (uint8_t)to_element(block_widen(x[i]) / scale, ELEMENT_e4m3);
    }
}

BLOCK_FUNCTION void dequantize_fp8_block128(const uint8_t *x, const float *scales, size_t n, uint16_t *out) {
    EACH_BLOCK(b, n / 128)
    for (size_t i = 128 * b; i < 128 * b + 128; i++)
        out[i] = block_narrow(from_element(x[i], ELEMENT_e4m3) * scales[b]);
}
#endif
