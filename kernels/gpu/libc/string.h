// NVRTC has what kernels need of this header built in.
#pragma once
