// NumPy's .npy files, as numpy.lib.format describes them, in versions 1.0 to 3.0.
#pragma once
#include "support/error.h"
#include <stdint.h>

#define NPY_MAGIC "\x93NUMPY"

enum { MOST_AXES = 64 };

struct npy {
    char kind; // as in a dtype: b, i, u, f or V
    uint32_t item_bytes;
    bool big_endian, fortran_order;
    int axes;
    uint64_t shape[MOST_AXES], count;
    const uint8_t *data;
};

// The array points into the bytes. `name` is for messages.
bool npy_parse(struct npy *array, const char *bytes, size_t size, const char *name, GError **error);

// The bits of an element. They are counted with the last index running fastest, however they are stored.
uint64_t npy_element(const struct npy *array, uint64_t index);
