// Finds a GPU vendor's headers, libraries and compiler. A folder that the user names is never swapped for
// another: the verdict would be about the wrong one. Every text returned is the caller's to free.
#pragma once
#include "devices/device.h"

// CUDA_HOME or CUDA_PATH, else beside nvcc or in a usual place; ROCM_PATH, else a usual place.
char *toolkit_root(enum language language);

// Such as "CUDA 13.0" or "HIP 6.4.43484". Fails, saying what to set, if the headers are not there.
char *toolkit_name(enum language language, GError **error);

// The first file under the root's library folders whose name starts so, or NULL.
char *toolkit_library(enum language language, const char *name);

// Whether host code of the toolkit so named computes in __bf16, whose routines gcc's library may lack.
bool hip_needs_compiler_rt(const char *toolkit);

// The clang option that names ROCm's device libraries, or NULL where clang finds them by itself.
char *rocm_device_library_option(void);

// ROCm's own clang++, or else the one on the PATH.
char *rocm_compiler(void);
