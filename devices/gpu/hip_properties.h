// hipDeviceProp_tR0600, down to the one field that no other call gives. A test holds it against HIP's header.
#pragma once

struct __attribute__((aligned(8))) hip_properties {
    char before[1160];
    char target[256]; // gcnArchName, such as "gfx942:sramecc+:xnack-"
    char after[56];
};
