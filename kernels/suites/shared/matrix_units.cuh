// Dot products on matrix units. Every row of A is x and every column of B is y, so each result of an
// instruction is the same dot product. A long row is a chain of instructions, padded with zeros.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)

// The word or words that start so many bytes into a row.
template <class Word, class T> __device__ Word word_at(const T *row, size_t n, size_t start) {
    unsigned char bytes[sizeof(Word)];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = start + i < n * sizeof(T) ? ((const unsigned char *)row)[start + i] : 0;
    Word word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// A block takes a row. `step` takes the byte that an instruction starts at, and the sum so far.
template <int bytes, class T, class Step>
__device__ void chained(const T *x, const T *y, size_t m, size_t n, float *out, Step step) {
    float sum = out[blockIdx.x];
    __syncthreads();
    for (size_t start = 0; start < n * sizeof(T) && blockIdx.x < m; start += bytes)
        sum = step(x + blockIdx.x * n, y + blockIdx.x * n, start, sum);
    if (!threadIdx.x)
        out[blockIdx.x] = sum;
}

// A thread holds word t and word t + 4 of each 32 bytes, where t is its place in a group of four.
#define FRAGMENT(row, half) word_at<unsigned>(row, n, start + threadIdx.x % 4 * 4 + (half)*16)
#define SUMS(d) "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
#define ROWS(a) "r"(FRAGMENT(a, 0)), "r"(FRAGMENT(a, 0)), "r"(FRAGMENT(a, 1)), "r"(FRAGMENT(a, 1))

#define MMA(shape, type)                                                                                     \
    chained<32>(x, y, m, n, out, [n](auto a, auto b, size_t start, float sum) {                              \
        float d[] = {sum, sum, sum, sum};                                                                    \
        asm volatile("mma.sync.aligned.m16n8" shape ".row.col.f32." type "." type                            \
                     ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                  \
                     : SUMS(d)                                                                               \
                     : ROWS(a), "r"(FRAGMENT(b, 0)), "r"(FRAGMENT(b, 1)));                                   \
        return d[0];                                                                                         \
    })

// B lies in shared memory as two 128-byte tiles, each eight copies of 16 bytes of y. The descriptor has its
// address and both strides in units of 16 bytes.
#define WGMMA(shape, type, ending)                                                                           \
    chained<32>(x, y, m, n, out, [n](auto a, auto b, size_t start, float sum) {                              \
        __shared__ __align__(128) unsigned tiles[64];                                                        \
        float d[] = {sum, sum, sum, sum};                                                                    \
        __syncthreads();                                                                                     \
        if (threadIdx.x < 64)                                                                                \
            tiles[threadIdx.x] = FRAGMENT(b, threadIdx.x / 32);                                              \
        asm volatile("fence.proxy.async;" ::: "memory");                                                     \
        __syncthreads();                                                                                     \
        unsigned long long descriptor =                                                                      \
            (__cvta_generic_to_shared(tiles) & 0x3ffff) >> 4 | 8ull << 16 | 8ull << 32;                      \
        asm volatile("{ .reg .pred adding; setp.eq.u32 adding, 0, 0; wgmma.fence.sync.aligned;"              \
                     "wgmma.mma_async.sync.aligned.m64n8" shape ".f32." type "." type                        \
                     " {%0, %1, %2, %3}, {%4, %5, %6, %7}, %8, adding, 1, 1" ending ";"                      \
                     "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; }"                   \
                     : SUMS(d)                                                                               \
                     : ROWS(a), "l"(descriptor)                                                              \
                     : "memory");                                                                            \
        return d[0];                                                                                         \
    })

#ifdef __HIP_DEVICE_COMPILE__
template <class T, int count> using vector_of = T __attribute__((ext_vector_type(count)));

// Each 16 lanes hold the next `Operand` of both rows. Lanes past an instruction's depth repeat the first.
#define AMD_UNIT(instruction, Operand, depth_bytes, sums, ...)                                               \
    chained<depth_bytes>(x, y, m, n, out, [n](auto a, auto b, size_t start, float sum) {                     \
        start += threadIdx.x / 16 * sizeof(Operand) % (depth_bytes);                                         \
        vector_of<float, sums> d = sum;                                                                      \
        d = __builtin_amdgcn_##instruction(word_at<Operand>(a, n, start), word_at<Operand>(b, n, start), d,  \
                                           ##__VA_ARGS__);                                                   \
        return (float)d[0];                                                                                  \
    })
using f16x4 = vector_of<_Float16, 4>;
using f16x8 = vector_of<_Float16, 8>;
using f16x16 = vector_of<_Float16, 16>;
using bf16x4 = vector_of<short, 4>;
using bf16x8 = vector_of<short, 8>;
using bf16x16 = vector_of<short, 16>;
#endif
#endif
