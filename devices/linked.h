#pragma once
#include <stdint.h>

// A digest of the contents of every shared library that a dlopen handle needs, directly or not.
uint64_t linked_digest(void *handle);
