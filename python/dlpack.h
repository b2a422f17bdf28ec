// DLPack's tensors, for the Python package, which reads these declarations with cffi.
#pragma once
#include <stdint.h>

// Of "cpu", "cuda" or "hip". -1 for any other.
int dlpack_device_type(const char *kind);

// A DLManagedTensor of one dimension, whose deleter frees it and leaves `data` alone. `kind` is a dtype's
// name without its width, such as "bfloat". NULL if DLPack has no such kind, or there is no memory.
void *dlpack_lend(void *data, int64_t length, const char *kind, uint8_t bits, int device_type, int device_id);
