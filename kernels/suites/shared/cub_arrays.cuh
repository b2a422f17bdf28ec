// CUB's and hipCUB's block primitives, for blocks of 128 threads.
#if defined(__CUDA_ARCH__) && __has_include(<cub/block/block_reduce.cuh>)
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#define CUB_KERNELS 1
#elif defined(__HIP_DEVICE_COMPILE__) && __has_include(<hipcub/block/block_reduce.hpp>)
#include <hipcub/block/block_radix_sort.hpp>
#include <hipcub/block/block_reduce.hpp>
namespace cub = hipcub;
#define CUB_KERNELS 1
#endif

#ifdef CUB_KERNELS
template <class T> struct key_for { using type = T; };
#ifdef __HIP_DEVICE_COMPILE__
template <> struct key_for<__hip_bfloat16> { using type = hip_bfloat16; }; // the only bf16 that rocPRIM sorts
#endif

template <class T> __device__ void cub_sum(const T *x, size_t n, float *out) {
    using Reduce = cub::BlockReduce<float, 128>;
    __shared__ typename Reduce::TempStorage storage;
    float mine = 0;
    EACH_OF_BLOCK(i, n) mine += (float)x[i];
    mine = Reduce(storage).Sum(mine);
    if (!threadIdx.x)
        *out = mine;
}

// The tile is padded with the key that sorts last, and stability keeps the padding behind its equals.
template <bool descending, class T, class Key> __device__ Key last_key() {
    const bool floating = (double)(T)0.5f > 0, has_sign = (double)(T)-1 < 0;
    uint64_t ones = ~0ull >> (64 - 8 * sizeof(T));
    uint64_t bits = !descending ? ones >> has_sign : floating ? ones : has_sign ? ones / 2 + 1 : 0;
    Key key;
    memcpy((void *)&key, &bits, sizeof key);
    return key;
}

template <bool descending, class T> __device__ void cub_sort(const T *x, size_t n, T *out, int *indices) {
    enum { ITEMS = 4 };
    using Key = typename key_for<T>::type;
    using Sort = cub::BlockRadixSort<Key, 128, ITEMS, int>;
    __shared__ typename Sort::TempStorage storage;
    Key keys[ITEMS];
    int places[ITEMS];
    size_t first = threadIdx.x * ITEMS;
    for (int i = 0; i < ITEMS; i++) {
        places[i] = (int)first + i;
        keys[i] = first + i < n ? ((const Key *)x)[first + i] : last_key<descending, T, Key>();
    }
    if (descending)
        Sort(storage).SortDescending(keys, places);
    else
        Sort(storage).Sort(keys, places);
    for (int i = 0; i < ITEMS && first + i < n; i++)
        if (out)
            ((Key *)out)[first + i] = keys[i];
        else
            indices[first + i] = places[i];
}
#endif
