// ggml keeps each block's scale in front of its codes. These functions part the two, and join them.
#include <ggml.h>
#include <string.h>

// ggml's NVFP4 block is four of the format's, with their four scales first, so the last one of a call is
// padded.
static size_t scale_size(enum ggml_type type) {
    return type == GGML_TYPE_NVFP4 ? 4 : type == GGML_TYPE_MXFP4 ? 1 : 2;
}

static void quantize(enum ggml_type type, const float *x, size_t n, uint8_t *out, void *scales) {
    size_t length = (size_t)ggml_blck_size(type), head = scale_size(type), rest = ggml_type_size(type) - head;
    for (size_t b = 0; b * length < n; b++) {
        float padded[64] = {0};
        uint8_t block[64];
        size_t count = n - b * length < length ? n - b * length : length;
        memcpy(padded, x + b * length, count * sizeof *x);
        ggml_get_type_traits(type)->from_float_ref(padded, block, (int64_t)length);
        memcpy((uint8_t *)scales + b * head, block, head * count / length);
        memcpy(out + b * rest, block + head, rest * count / length);
    }
}

static void dequantize(enum ggml_type type, const uint8_t *x, const void *scales, size_t n, float *out) {
    size_t length = (size_t)ggml_blck_size(type), head = scale_size(type), rest = ggml_type_size(type) - head;
    for (size_t b = 0; b * length < n; b++) {
        float padded[64];
        uint8_t block[64] = {0};
        size_t count = n - b * length < length ? n - b * length : length;
        memcpy(block, (const uint8_t *)scales + b * head, head * count / length);
        memcpy(block + head, x + b * rest, rest * count / length);
        ggml_get_type_traits(type)->to_float(block, padded, (int64_t)length);
        memcpy(out + b * length, padded, count * sizeof *out);
    }
}
