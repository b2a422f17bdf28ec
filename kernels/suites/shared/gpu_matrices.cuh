// Matrix kernels for CUDA and HIP, for any grid. Each thread works out whole results, in binary32.
#ifdef ARRAY_KERNELS

template <class T> __device__ float dot_of(const T *x, const T *y, size_t y_step, size_t count) {
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (float)x[i] * (float)y[i * y_step];
    return sum;
}

template <class T> __device__ void grid_matmul(const T *x, const T *y, size_t m, size_t n, size_t k, T *out) {
    EACH_OF_GRID(i, m * n) out[i] = dot_of(x + i / n * k, y + i % n, n, k);
}

// A thread takes a few columns of a row through an online softmax. `heads` counts those of the whole batch,
// and `group` of them share their keys.
template <class T>
__device__ void grid_causal_attention(const T *query, const T *key, const T *value, size_t heads,
                                      size_t group, size_t m, size_t n, size_t k, float scale, T *out) {
    enum { COLUMNS = 16 };
    size_t pieces = (k + COLUMNS - 1) / COLUMNS;
    EACH_OF_GRID(i, heads * m * pieces) {
        size_t row = i / pieces, column = i % pieces * COLUMNS, first = row / m / group * n;
        float max = -INFINITY, total = 0, sums[COLUMNS] = {};
        for (size_t j = first; j < first + n && j <= first + row % m; j++) {
            float score = scale * dot_of(query + row * k, key + j * k, 1, k), next = fmaxf(max, score);
            float shrink = expf(max - next), weight = expf(score - next);
            for (size_t c = 0; c < COLUMNS && column + c < k; c++)
                sums[c] = sums[c] * shrink + weight * (float)value[j * k + column + c];
            total = total * shrink + weight;
            max = next;
        }
        for (size_t c = 0; c < COLUMNS && column + c < k; c++)
            out[row * k + column + c] = sums[c] / total;
    }
}

struct conv_axis {
    size_t in, out, kernel, stride, padding, dilation;
    // It wraps round to a large number before the image.
    __device__ size_t place(size_t output, size_t tap) const {
        return output * stride + tap * dilation - padding;
    }
};

template <class T>
__device__ void grid_conv2d(const T *x, const T *weight, const T *bias, size_t batch, size_t channels,
                            size_t filters, size_t groups, conv_axis down, conv_axis across, T *out) {
    size_t pixels = down.out * across.out, each = channels / groups, taps = down.kernel * across.kernel;
    EACH_OF_GRID(i, batch * filters * pixels) {
        size_t filter = i / pixels % filters, first = i / pixels / (filters / groups) * each;
        float sum = bias[filter];
        for (size_t tap = 0; tap < taps; tap++) {
            size_t row = down.place(i % pixels / across.out, tap / across.kernel),
                   column = across.place(i % across.out, tap % across.kernel);
            for (size_t c = 0; c < each && row < down.in && column < across.in; c++)
                sum += (float)weight[(filter * each + c) * taps + tap] *
                       (float)x[((first + c) * down.in + row) * across.in + column];
        }
        out[i] = sum;
    }
}
#endif
