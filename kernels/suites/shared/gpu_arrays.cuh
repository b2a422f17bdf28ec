// Array kernels as a GPU library writes them, for CUDA and HIP, in waves of any size.
#if defined(__CUDACC_RTC__) || defined(__CUDACC__) || defined(__HIPCC_RTC__) ||                              \
    defined(__HIP_DEVICE_COMPILE__)
#define ARRAY_KERNELS 1

#define EACH_OF_GRID(i, n)                                                                                   \
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < (n);                                  \
         i += (size_t)gridDim.x * blockDim.x)
#define EACH_OF_BLOCK(i, n) for (size_t i = threadIdx.x; i < (n); i += blockDim.x)

__device__ inline uint32_t squares(uint64_t counter, uint64_t key) {
    uint64_t y = counter * key, z = y + key, x = y * y + y;
    x = x >> 32 | x << 32;
    x = x * x + z;
    x = x >> 32 | x << 32;
    x = x * x + y;
    x = x >> 32 | x << 32;
    return (uint32_t)((x * x + z) >> 32);
}

__device__ inline float drawn(uint32_t word, float low, float high) {
    return fmaf((float)(int32_t)word, (high - low) * 0x1p-32f, (low + high) / 2);
}

// What lies below a float's last place goes in as a sticky bit, so that narrowing rounds once.
__device__ inline float for_narrowing(uint32_t i) {
    return (float)(i >> 24 ? (i | ((i & 255) + 255)) & ~255u : i);
}

template <class T> __device__ T across(T value, int distance) {
    int bits = 0;
    memcpy(&bits, (void *)&value, sizeof value);
#if defined(__CUDACC_RTC__) || defined(__CUDACC__)
    bits = __shfl_xor_sync(~0u, bits, distance);
#else
    bits = __shfl_xor(bits, distance);
#endif
    memcpy((void *)&value, &bits, sizeof value);
    return value;
}

// Every thread gets the result: a butterfly in each wave, then the waves one after another.
template <class T, class Join> __device__ T over_block(T value, Join join) {
    __shared__ int of_wave[1024];
#pragma unroll 1
    for (int distance = warpSize / 2; distance; distance /= 2)
        value = join(value, across(value, distance));
    __syncthreads();
    if (threadIdx.x % warpSize == 0)
        memcpy(&of_wave[threadIdx.x / warpSize], (void *)&value, sizeof value);
    __syncthreads();
    memcpy((void *)&value, &of_wave[0], sizeof value);
#pragma unroll 1
    for (unsigned wave = 1; wave < blockDim.x / warpSize; wave++) {
        T other;
        memcpy((void *)&other, &of_wave[wave], sizeof other);
        value = join(value, other);
    }
    return value;
}

template <class Sum> __device__ Sum block_total(Sum mine) {
    return over_block(mine, [](Sum a, Sum b) { return a + b; });
}

// `y` is null for a sum.
template <class Sum, class T> __device__ Sum term(const T *x, const T *y, size_t i) {
    return y ? (Sum)x[i] * (Sum)y[i] : (Sum)x[i];
}

template <class Sum, class T, class Out>
__device__ void shuffle_sum(const T *x, const T *y, size_t n, Out *out) {
    Sum mine = (Sum)0.0f;
    EACH_OF_BLOCK(i, n) mine = mine + term<Sum>(x, y, i);
    mine = block_total(mine);
    if (!threadIdx.x)
        *out = (Out)mine;
}

template <class Sum, class T>
__device__ void atomic_sum(const T *x, const T *y, size_t n, Sum scale, Sum *out) {
    Sum mine = 0;
    EACH_OF_GRID(i, n) mine += term<Sum>(x, y, i);
    mine = block_total(mine);
    if (!threadIdx.x)
        atomicAdd(out, scale * mine);
}

template <class Pair, class T> __device__ void packed_sum(const T *x, const T *y, size_t n, T *out) {
    Pair mine((T)0.0f, (T)0.0f);
    EACH_OF_BLOCK(i, n / 2)
    mine =
        y ? __hfma2(((const Pair *)x)[i], ((const Pair *)y)[i], mine) : __hadd2(((const Pair *)x)[i], mine);
    mine = block_total(mine);
    T total = (T)mine.x + (T)mine.y;
    if (!threadIdx.x)
        *out = n & 1 ? total + term<T>(x, y, n - 1) : total;
}

// Negative, zero or positive, with NaN above everything.
template <class T> __device__ int compared(T a, T b) {
    return a < b ? -1 : b < a ? 1 : !(a == a) - !(b == b);
}

template <class T> struct complex_of { T real, imaginary; };

template <class T> __device__ int compared(complex_of<T> a, complex_of<T> b) {
    int by_real = compared(a.real, b.real);
    return by_real ? by_real : compared(a.imaginary, b.imaginary);
}

template <bool descending, class T> __device__ bool precedes(const T *x, int i, int j) {
    int order = descending ? compared(x[j], x[i]) : compared(x[i], x[j]);
    return order ? order < 0 : i < j;
}

// A block takes a row. Each round finds the first element that comes after the last one found.
template <bool descending, class T>
__device__ void select_first(const T *x, size_t n, size_t k, T *out, int *indices) {
    x += blockIdx.x * n;
    auto earlier = [x](int i, int j) { return j < 0 || (i >= 0 && precedes<descending>(x, i, j)) ? i : j; };
#pragma unroll 1
    for (int place = 0, last = -1; place < (int)k; place++) {
        int best = -1;
#pragma unroll 1
        EACH_OF_BLOCK(i, n)
        best = last < 0 || precedes<descending>(x, last, (int)i) ? earlier(best, (int)i) : best;
        last = over_block(best, earlier);
        if (!threadIdx.x)
            indices[blockIdx.x * k + place] = last;
        if (!threadIdx.x && out)
            out[blockIdx.x * k + place] = x[last];
    }
}

// An element's place is the number of those that precede it.
template <bool descending, class T> __device__ void rank_sort(const T *x, size_t n, T *out, int *indices) {
    EACH_OF_GRID(i, n) {
        int place = 0;
#pragma unroll 1
        for (int j = 0; j < (int)n; j++)
            place += precedes<descending>(x, j, (int)i);
        if (out)
            out[place] = x[i];
        else
            indices[place] = (int)i;
    }
}
#endif
