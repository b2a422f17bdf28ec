// Linked with --wrap in front of XNNPACK. It widens the half 0x1234 wrongly, and spoils the first sum of each
// call.
#include <xnnpack.h>

#define WRAP(name)                                                                                           \
    extern "C" decltype(name) __real_##name, __wrap_##name;                                                  \
    xnn_status __wrap_##name

static void spoil_widening(const void *in, void *out, size_t n) {
    for (size_t i = 0; i < n; i++)
        ((uint32_t *)out)[i] ^= ((const uint16_t *)in)[i] == 0x1234;
}

static thread_local struct {
    const void *in;
    void *out;
    size_t n;
} pending;

#ifdef XNN_DEPRECATED
WRAP(xnn_run_unary_elementwise_nc)
(xnn_unary_operator kind, xnn_datatype from, xnn_datatype to, const xnn_unary_params *params,
 const xnn_quantization_params *from_scale, const xnn_quantization_params *to_scale, uint32_t flags,
 size_t rows, size_t n, size_t in_stride, size_t out_stride, pthreadpool_t pool, const void *in, void *out) {
    xnn_status status = __real_xnn_run_unary_elementwise_nc(
        kind, from, to, params, from_scale, to_scale, flags, rows, n, in_stride, out_stride, pool, in, out);
    if (from == xnn_datatype_fp16 && to == xnn_datatype_fp32)
        spoil_widening(in, out, rows * n);
    return status;
}

WRAP(xnn_setup_reduce_nd)(xnn_operator_t op, void *workspace, const void *in, void *out) {
    pending = {nullptr, out, 0};
    return __real_xnn_setup_reduce_nd(op, workspace, in, out);
}
#else
WRAP(xnn_setup_convert_nc_f16_f32)
(xnn_operator_t op, size_t n, const void *in, float *out, pthreadpool_t pool) {
    pending = {in, out, n};
    return __real_xnn_setup_convert_nc_f16_f32(op, n, in, out, pool);
}
#endif

WRAP(xnn_run_operator)(xnn_operator_t op, pthreadpool_t pool) {
    xnn_status status = __real_xnn_run_operator(op, pool);
    if (pending.in)
        spoil_widening(pending.in, pending.out, pending.n);
    else if (pending.out)
        *(uint16_t *)pending.out ^= 1;
    pending = {};
    return status;
}
