#include "formats/block_format.h"
#include "formats/real.h"

const char *const scale_rule_names[] = {"any",  "floor",   "ceil",    "even",          "rceil",
                                        "tosa", "nearest", "clamped", "clamped_rceil", NULL};
const char *const tie_rule_names[] = {"usual", "even", "away", "zero", "up", NULL};
const char *const packing_names[] = {"none", "low_first", "high_first", "halves", NULL};

// clang-format off
#define E2M1 {KIND_FLOAT, 4, 1, SPECIALS_NONE}
#define E2M3 {KIND_FLOAT, 6, 3, SPECIALS_NONE}
#define E3M2 {KIND_FLOAT, 6, 2, SPECIALS_NONE}
#define E4M3 {KIND_FLOAT, 8, 3, SPECIALS_TOP_NAN}
#define E5M2 {KIND_FLOAT, 8, 2}
#define I8 {KIND_SIGNED, 8}
#define U4 {KIND_UNSIGNED, 4}
#define RULE(name) 1u << SCALE_##name

#define ROW(name, element, ...) {name, .encoding = element, .block = &(const struct block_format){element, __VA_ARGS__}}
#define MX(target) {KIND_FLOAT, 8, 0, SPECIALS_SCALE}, "e8m0", 32, (target), \
    RULE(FLOOR) | RULE(CEIL) | RULE(EVEN) | RULE(RCEIL) | RULE(TOSA), TIE_EVEN
#define GGML(target) {KIND_FLOAT, 16, 10}, "f16", 32, (target), RULE(NEAREST), .step = 1, .narrows_last = true

const struct format block_formats[] = {
    ROW("mxfp4", E2M1, MX(6)),
    ROW("mxfp6_e2m3", E2M3, MX(7.5)),
    ROW("mxfp6_e3m2", E3M2, MX(28)),
    ROW("mxfp8_e4m3", E4M3, MX(448)),
    ROW("mxfp8_e5m2", E5M2, MX(57344)),
    ROW("mxint8", I8, MX(127 * 0x1p-6), .step = 0x1p-6),
    ROW("nvfp4", E2M1, E4M3, "e4m3", 16, 6, RULE(NEAREST) | RULE(CLAMPED), TIE_EVEN,
        .least_amax = 6 * 0x1p-6, .has_tensor_scale = true),
    ROW("q8_0", I8, GGML(127), .ties = TIE_AWAY),
    ROW("q4_0", U4, GGML(-8), .ties = TIE_UP, .zero_code = 8),
    ROW("fp8_block128", E4M3, {KIND_FLOAT, 32, 23}, "f32", 128, 448,
        RULE(NEAREST) | RULE(CLAMPED) | RULE(RCEIL) | RULE(CLAMPED_RCEIL), TIE_EVEN, .least_amax = 1e-4f),
    {0},
};
// clang-format on

double block_element_value(const struct block_format *block, uint32_t code) {
    double value = narrow_value(block->element, code);
    return block->element.kind == KIND_FLOAT ? value : (value - block->zero_code) * block->step;
}

double block_scale_value(const struct block_format *block, uint32_t code) {
    return narrow_value(block->scale, code);
}

struct code_place code_place_of(const struct block_format *block, enum packing packing, uint32_t i) {
    uint32_t half = block->length / 2;
    switch (packing) {
    case PACKING_LOW_FIRST: return (struct code_place){i / 2, i % 2 * 4, 15};
    case PACKING_HIGH_FIRST: return (struct code_place){i / 2, 4 - i % 2 * 4, 15};
    case PACKING_HALVES: return (struct code_place){i % half, i / half * 4, 15};
    default: return (struct code_place){i, 0, 255};
    }
}

void block_pack(const struct block_format *block, enum packing packing, const uint8_t *restrict codes,
                uint8_t *restrict bytes) {
    size_t half = block->length / 2;
    if (!packing)
        memcpy(bytes, codes, block->length);
    for (size_t j = 0; j < half && packing == PACKING_LOW_FIRST; j++)
        bytes[j] = (uint8_t)(codes[2 * j] | codes[2 * j + 1] << 4);
    for (size_t j = 0; j < half && packing == PACKING_HIGH_FIRST; j++)
        bytes[j] = (uint8_t)(codes[2 * j + 1] | codes[2 * j] << 4);
    for (size_t j = 0; j < half && packing == PACKING_HALVES; j++)
        bytes[j] = (uint8_t)(codes[j] | codes[half + j] << 4);
}

void blocks_unpack(const struct block_format *block, enum packing packing, const uint8_t *restrict bytes,
                   size_t count, uint8_t *restrict codes) {
    size_t half = block->length / 2;
    if (!packing)
        memcpy(codes, bytes, count);
    for (size_t j = 0; j < count / 2 && packing == PACKING_LOW_FIRST; j++)
        codes[2 * j] = bytes[j] & 15, codes[2 * j + 1] = bytes[j] >> 4;
    for (size_t j = 0; j < count / 2 && packing == PACKING_HIGH_FIRST; j++)
        codes[2 * j] = bytes[j] >> 4, codes[2 * j + 1] = bytes[j] & 15;
    for (size_t start = 0; start < count && packing == PACKING_HALVES; start += 2 * half)
        for (size_t j = 0; j < half; j++)
            codes[start + j] = bytes[start / 2 + j] & 15, codes[start + half + j] = bytes[start / 2 + j] >> 4;
}

// Every call of a subject asks, so this spares format_find's search through aliases and letter case.
const struct format *block_scale_format(const struct block_format *block) {
    const struct format *format = formats;
    while (strcmp(format->name, block->scale_name) != 0)
        format++;
    return format;
}
