// SLEEF's vector functions, which are within 1 ulp. gcc calls them from a loop, given -lsleefgnuabi.
#pragma once
#include <math.h>

#define VECTORISED __attribute__((simd("notinbranch"), const))
VECTORISED float expf(float);
VECTORISED float logf(float);
VECTORISED float tanhf(float);
VECTORISED float sinf(float);
VECTORISED float erfcf(float);

// The usual form, which cancels for negative inputs.
static inline float geluf(float x) {
    float product = x * (0.5f * erfcf(x * -0.707106781f));
    return x < -20 ? -0.0f : product;
}
