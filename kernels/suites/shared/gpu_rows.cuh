// Row kernels as a GPU library writes them, with a block for each row. It follows gpu_arrays.cuh.
#ifdef ARRAY_KERNELS

// Each of these takes its own block's row.
template <class T> __device__ float row_max(const T *x, size_t n) {
    auto greater = [](float a, float b) { return a > b || a != a ? a : b; };
    float mine = (float)x[0];
    EACH_OF_BLOCK(i, n) mine = greater(mine, (float)x[i]);
    return over_block(mine, greater);
}

template <class T, class Term> __device__ float row_total(const T *x, size_t n, Term term) {
    float mine = 0;
    EACH_OF_BLOCK(i, n) mine += term((float)x[i]);
    return block_total(mine);
}

template <class T> __device__ float row_exponentials(const T *x, size_t n, float shift) {
    return row_total(x, n, [=](float v) { return expf(v - shift); });
}

template <class T> __device__ float row_mean(const T *x, size_t n) {
    return row_total(x, n, [](float v) { return v; }) / (float)n;
}

template <class T> __device__ float row_mean_square(const T *x, size_t n, float centre) {
    return row_total(x, n, [=](float v) { return (v - centre) * (v - centre); }) / (float)n;
}

template <class T> __device__ void give_one(T *out, float result) {
    if (!threadIdx.x)
        *out = (T)result;
}

template <bool logarithm, class T> __device__ void block_softmax(const T *x, size_t n, T *out) {
    float max = row_max(x, n), sum = row_exponentials(x, n, max), log_sum = logf(sum);
    EACH_OF_BLOCK(i, n) out[i] = (T)(logarithm ? (float)x[i] - max - log_sum : expf((float)x[i] - max) / sum);
}

// An infinite maximum is not subtracted, so that a row of -inf has the sum 0.
template <class T> __device__ float row_logsumexp(const T *x, size_t n) {
    float max = row_max(x, n), shift = max - max == 0 ? max : 0;
    return shift + logf(row_exponentials(x, n, shift));
}

// `bias` is null for rms_norm.
template <class T>
__device__ void block_norm(const T *x, const T *weight, const T *bias, size_t n, float eps, T *out) {
    float mean = bias ? row_mean(x, n) : 0, scale = 1 / sqrtf(row_mean_square(x, n, mean) + eps);
    EACH_OF_BLOCK(i, n)
    out[i] = (T)(((float)x[i] - mean) * scale * (float)weight[i] + (bias ? (float)bias[i] : 0));
}

// Each thread sums a stretch of the row, and then goes through it again from the sum of the stretches before.
template <class T> __device__ void block_cumsum(const T *x, size_t n, T *out) {
    __shared__ float of_thread[1024];
    size_t stretch = (n + blockDim.x - 1) / blockDim.x, start = threadIdx.x * stretch;
    float sum = 0;
    for (size_t i = start; i < n && i < start + stretch; i++)
        sum += (float)x[i];
    of_thread[threadIdx.x] = sum;
    __syncthreads();
    sum = 0;
    for (unsigned thread = 0; thread < threadIdx.x && start < n; thread++)
        sum += of_thread[thread];
    for (size_t i = start; i < n && i < start + stretch; i++)
        out[i] = (T)(sum += (float)x[i]);
}
#endif
