// The geometry of a case of conv2d. Its m, n and k are the input's height, width and channels.
#pragma once
#include "enumerators/matrix/shapes.h"

#define CONV2D_SIZES                                                                                         \
    " batch filters groups kernel_h kernel_w stride_h stride_w padding_h padding_w dilation_h dilation_w "

struct convolution {
    uint64_t batch, groups, channels, filters; // the last two are of one group
    struct axis {
        uint64_t in, out, kernel, stride, padding, dilation; // `out` is 0 if the kernel does not fit
    } down, across;
};

struct convolution convolution_of(const struct array_case *array_case);

static inline uint64_t convolution_taps(const struct convolution *c) {
    return c->down.kernel * c->across.kernel;
}
