// Finds the CUDA toolkit: in CUDA_HOME or CUDA_PATH if one is set, else beside nvcc or in the usual places.
#pragma once

// Each is NULL where there is no toolkit, and is the caller's to free.
char *cuda_toolkit_root(void);
char *cuda_toolkit_headers(void);
char *cuda_toolkit_version(void);
