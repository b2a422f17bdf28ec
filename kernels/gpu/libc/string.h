// NVRTC and hiprtc have what kernels need of this header built in.
#pragma once
