/* A small bf16 library for the manual's examples to check. It works on bits, and my_chop does not round. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline float my_widen(uint16_t x) {
    uint32_t bits = (uint32_t)x << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t my_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return value != value ? 0x7fc00000 : bits;
}

static inline uint16_t my_chop(float value) {
    return my_bits(value) >> 16;
}

static inline uint16_t my_narrow(float value) {
    return (my_bits(value) + 0x7fff + (my_bits(value) >> 16 & 1)) >> 16;
}

static inline uint16_t my_add(uint16_t a, uint16_t b) {
    return my_narrow(my_widen(a) + my_widen(b));
}

static inline uint16_t my_mul(uint16_t a, uint16_t b) {
    return my_narrow(my_widen(a) * my_widen(b));
}

static inline void my_narrow_all(const float *x, uint16_t *out, size_t n) {
    for (size_t i = 0; i < n; i++)
        out[i] = my_narrow(x[i]);
}

static inline float my_sum(const uint16_t *x, size_t n) {
    float total = 0;
    for (size_t i = 0; i < n; i++)
        total += my_widen(x[i]);
    return total;
}
