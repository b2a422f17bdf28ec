// Calls XNNPACK's operators for the xnnpack suite. Its header has no version number, and its interface keeps
// changing, so the compiler is asked whether each name exists and takes these arguments.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <type_traits>
#include <vector>
#include <xnnpack.h>

template <class Function, class... Arguments>
xnn_status call_if_declared(Function f, Arguments... arguments) {
    if constexpr (std::is_invocable_v<Function, Arguments...>)
        return f(arguments...);
    else
        return xnn_status_unsupported_parameter;
}
#define FUNCTION(name) [](auto... x) -> decltype(name(x...)) { return name(x...); }
#define CALL(name, ...) call_if_declared(FUNCTION(name), __VA_ARGS__)

// It converts to whichever enumeration has the name.
template <class Lookup> struct enumerator {
    Lookup lookup;
    template <class Enum, class = std::invoke_result_t<Lookup, Enum>> operator Enum() const {
        return lookup(Enum{});
    }
};
template <class Lookup> enumerator(Lookup) -> enumerator<Lookup>;
#define NAMED(name) (enumerator{[](auto e) -> decltype(decltype(e)::name) { return decltype(e)::name; }})

#define TYPE_f32 NAMED(xnn_datatype_fp32)
#define TYPE_f16 NAMED(xnn_datatype_fp16)
#define TYPE_bf16 NAMED(xnn_datatype_bf16)

// Every member of xnn_unary_params is one or two floats.
struct parameters {
    float values[2];
    mutable std::aligned_storage_t<64> room;
    template <class Union> operator const Union *() const {
        static_assert(sizeof(Union) <= sizeof room);
        return (const Union *)memcpy(&room, values, sizeof values);
    }
};

static inline xnn_status start() {
    static const xnn_status status = xnn_initialize(nullptr);
    return status;
}

// An operator, which is taken through its steps until one fails.
struct steps {
    xnn_operator_t op = nullptr;
    xnn_status status = start();
    template <class Function, class... Arguments> steps &then(Function f, Arguments... arguments) {
        status = status ? status : call_if_declared(f, arguments...);
        return *this;
    }
    xnn_status run() {
        return status ? status : xnn_run_operator(op, nullptr);
    }
    ~steps() {
        if (op)
            xnn_delete_operator(op);
    }
};

// Since November 2024 one function runs every unary operator. Until May 2023 each had a pair of its own.
template <class Run, class Create, class Setup, class In, class Out, class... Floats>
xnn_status unary(Run run, Create create, Setup setup, const In *in, Out *out, size_t n, Floats... values) {
    xnn_status status = start() ? start() : run(parameters{{(float)values...}}, in, out, n);
    if (status != xnn_status_unsupported_parameter)
        return status;
    steps s;
    s.then(create, 1, 1, 1, values..., 0, &s.op);
    return s.then(setup, s.op, n, in, out, nullptr).run();
}

// The arguments end with the operator's parameters, if it has any.
#define UNARY(name, from, to, suffix, ...)                                                                   \
    unary(                                                                                                   \
        [](parameters p, const void *in, void *result, size_t count) {                                       \
            return CALL(xnn_run_unary_elementwise_nc, NAMED(xnn_unary_##name), TYPE_##from, TYPE_##to, p,    \
                        nullptr, nullptr, 0, 1, count, count, count, nullptr, in, result);                   \
        },                                                                                                   \
        FUNCTION(xnn_create_##name##_nc_##suffix), FUNCTION(xnn_setup_##name##_nc_##suffix), __VA_ARGS__)

// Reduces one axis of a matrix of halves.
template <class Kind>
xnn_status reduce(Kind kind, int64_t axis, size_t rows, size_t columns, const uint16_t *in, uint16_t *out) {
    const size_t shape[] = {rows, columns};
    size_t bytes = 0, alignment = 128;
    steps s;
    s.then(FUNCTION(xnn_create_reduce_nd), kind, TYPE_f16, nullptr, nullptr, 0, &s.op);
    if (s.status)
        return s.status;
    // Later versions no longer report an alignment.
    s.status = CALL(xnn_reshape_reduce_nd, s.op, 1, &axis, 2, shape, &bytes, &alignment, nullptr);
    if (s.status == xnn_status_unsupported_parameter)
        s.status = CALL(xnn_reshape_reduce_nd, s.op, 1, &axis, 2, shape, &bytes, nullptr);
    std::vector<char> room(bytes + alignment + XNN_EXTRA_BYTES);
    void *workspace = room.data() + -(uintptr_t)room.data() % alignment;
    return s.then(FUNCTION(xnn_setup_reduce_nd), s.op, workspace, in, out).run();
}

// The rows become columns, which other kernels add. A spare column keeps a lone one from being taken for a
// row.
template <class Kind>
xnn_status reduce_columns(Kind kind, size_t m, size_t n, const uint16_t *x, uint16_t *out) {
    std::vector<uint16_t> columns(n * (m + 1) + XNN_EXTRA_BYTES), results(m + 1);
    for (size_t row = 0; row < m; row++)
        for (size_t i = 0; i < n; i++)
            columns[i * (m + 1) + row] = x[row * n + i];
    std::copy(out, out + m, results.begin());
    xnn_status status = reduce(kind, 0, n, m + 1, columns.data(), results.data());
    std::copy(results.begin(), results.end() - 1, out);
    return status;
}

static inline void must(xnn_status status) {
    if (status) {
        fprintf(stderr, "XNNPACK returned the status %d\n", status);
        abort();
    }
}

// For a trial call. XNNPACK may read XNN_EXTRA_BYTES past an array.
static uint16_t trial_f16[128], trial_bf16[128];
static float trial_f32[128];

// Any other failure is the subject's to report.
static inline bool is_offered(xnn_status status) {
    return status != xnn_status_unsupported_parameter && status != xnn_status_unsupported_hardware;
}
