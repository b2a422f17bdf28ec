# The matrix products and convolutions of Eigen and oneDNN, from Debian's libeigen3-dev and libdnnl-dev.
language: c++
libraries: dnnl
source: the suite's own choice
subjects:
  - include: eigen3/Eigen/Core
    types: {f16: Eigen::half, bf16: Eigen::bfloat16, f32: float}
    prelude: |
      template <class T> auto matrix(T *x, size_t rows, size_t columns) {
          return Eigen::Matrix<std::remove_const_t<T>, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>::Map(x, rows, columns);
      }
    name: Eigen's product
    op: matmul
    code: matrix(out, m, n).noalias() = matrix(x, m, k) * matrix(y, k, n)
    subjects:
      - {format: f32}
      # Eigen adds in the elements' own type.
      - {format: bf16, accumulator: bf16}

  - include: dnnl.hpp
    prelude: |
      using dnnl::memory;
      static dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
      #define TYPE_f32 memory::data_type::f32
      #define TYPE_bf16 memory::data_type::bf16
      #define PLAIN(type, tag, data, ...) memory({dims({__VA_ARGS__}), type, memory::format_tag::tag}, cpu, (void *)data)
      static memory::dims dims(std::initializer_list<size_t> sizes) { return memory::dims(sizes.begin(), sizes.end()); }
      static void run(dnnl::primitive primitive, memory x, memory weight, memory out) {
          dnnl::stream stream(cpu);
          primitive.execute(stream, {{DNNL_ARG_SRC, x}, {DNNL_ARG_WEIGHTS, weight}, {DNNL_ARG_DST, out}});
          stream.wait();
      }
    subjects:
      - {name: dnnl_sgemm, op: matmul, format: f32, beta: true, transposed: y,
         code: "dnnl_sgemm('N', 'T', m, n, k, scale, x, k, y, k, beta, out, n)"}
      - name: oneDNN's matmul
        op: matmul
        format: [f32, bf16]
        code: |
          memory a = PLAIN(TYPE_$format, ab, x, m, k), b = PLAIN(TYPE_$format, ab, y, k, n), c = PLAIN(TYPE_$format, ab, out, m, n);
          run(dnnl::matmul({{a.get_desc(), b.get_desc(), c.get_desc()}, cpu}), a, b, c)
      - name: oneDNN's convolution
        op: conv2d
        format: [f32, bf16]
        code: |
          memory a = PLAIN(TYPE_$format, nchw, x, batch, k, m, n), c = PLAIN(TYPE_$format, nchw, out, batch, filters, out_height, out_width);
          memory b = PLAIN(TYPE_$format, goihw, weight, groups, filters / groups, k / groups, kernel_h, kernel_w);
          dnnl::convolution_forward::desc layer(dnnl::prop_kind::forward_inference, dnnl::algorithm::convolution_direct, a.get_desc(),
                                                b.get_desc(), c.get_desc(), dims({stride_h, stride_w}), dims({dilation_h - 1, dilation_w - 1}),
                                                dims({padding_h, padding_w}), dims({padding_h, padding_w}));
          run(dnnl::convolution_forward({layer, cpu}), a, b, c)
