# Each value crosses to the next thread once by the shuffle under test and once as an integer, so a shuffle
# that moves nothing fails too. $sync is "_sync" or "", and $mask is the leading argument or "".
op: bitcast
from: $narrow
prelude: |
  #if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  template <class T> __device__ T swapped(T x) {
      int bits = 0;
      memcpy(&bits, (void *)&x, sizeof x);
  #ifdef __CUDA_ARCH__
      bits = __shfl_xor_sync(~0u, bits, 1);
  #else
      bits = __shfl_xor(bits, 1);
  #endif
      memcpy((void *)&x, &bits, sizeof x);
      return x;
  }
  template <class T> __device__ T by_parity(T even, T odd) { return threadIdx.x & 1 ? odd : even; }
  static __device__ int other_lane() { return threadIdx.x % warpSize ^ 1; }
  #endif
subjects:
  - {name: __shfl$sync($Half$x2), code: "__shfl$sync($maskswapped(a), other_lane())"}
  - {name: __shfl_xor$sync($Half$x2), code: "__shfl_xor$sync($maskswapped(a), 1)"}
  - name: __shfl_up$sync($Half$x2)
    code: by_parity(swapped(__shfl_up$sync($maska, 1)), __shfl_up$sync($maskswapped(a), 1))
  - name: __shfl_down$sync($Half$x2)
    code: by_parity(__shfl_down$sync($maskswapped(a), 1), swapped(__shfl_down$sync($maska, 1)))
