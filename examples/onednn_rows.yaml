# oneDNN's row primitives, from Debian's libdnnl-dev. Its bf16 kernels need AVX-512.
language: c++
include: oneapi/dnnl/dnnl.hpp
libraries: dnnl
source: the suite's own choice
prelude: |
  #include <map>
  using namespace dnnl;
  static const auto inference = prop_kind::forward_inference;
  static memory::desc rows(size_t m, size_t n, memory::data_type type) { return {{(long)m, (long)n}, type, memory::format_tag::ab}; }
  template <class Primitive> void run(typename Primitive::desc what, std::map<int, std::pair<memory::desc, const void *>> arrays) {
      static engine cpu(engine::kind::cpu, 0);
      std::unordered_map<int, memory> arguments;
      for (auto &array : arrays)
          arguments[array.first] = memory(array.second.first, cpu, const_cast<void *>(array.second.second));
      stream queue(cpu);
      Primitive(typename Primitive::primitive_desc(what, cpu)).execute(queue, arguments);
      queue.wait();
  }
  #define ROWS(length, type) rows(m, length, memory::data_type::type)
  #define SOURCE(type) {DNNL_ARG_SRC, {ROWS(n, type), x}}
  #define RESULT(length, type) {DNNL_ARG_DST, {ROWS(length, type), out}}
  #define SHARED(role, array) {role, {{{(long)n}, memory::data_type::f32, memory::format_tag::a}, array}}
name: oneDNN $op
format: [f32, bf16]
subjects:
  - let: [{does: softmax, Primitive: softmax_forward}, {does: log_softmax, Primitive: logsoftmax_forward}]
    op: $does
    code: "run<$Primitive>({inference, rows(m, n, memory::data_type::$format), 1}, {SOURCE($format), RESULT(n, $format)})"
  - op: layer_norm
    format: f32
    code: >
      run<layer_normalization_forward>(
          {inference, rows(m, n, memory::data_type::f32), eps, normalization_flags::use_scale | normalization_flags::use_shift},
          {SOURCE(f32), RESULT(n, f32), SHARED(DNNL_ARG_SCALE, weight), SHARED(DNNL_ARG_SHIFT, bias)})
  # It refuses a reduction that reduces nothing.
  - let: [{does: mean, how: mean}, {does: amax, how: max}]
    op: $does
    code: >
      if (n == 1) std::copy(x, x + m, out);
      else run<reduction>({algorithm::reduction_$how, ROWS(n, $format), ROWS(1, $format), 0, 0}, {SOURCE($format), RESULT(1, $format)})
