# OpenCL C's half and its storage functions, as scalars and in every width of vector. These are the terms for a device
# that flushes subnormals and rounds to nearest. kernels/opencl/fit.c fits them to what the device says of itself.
suite: opencl
language: opencl
let:
  spec: The OpenCL C Specification (OpenCL-Docs 1fb076bc)
  half: defined(cl_khr_fp16)
  double: defined(cl_khr_fp64)
  no_half: the device lacks cl_khr_fp16, so it can store half values but not compute with them
subjects:
  # The operands of a vloada_half3 would have to start at multiples of four halves, and they are packed.
  - let: [{n: "", load: vload_half}, {n: "2", load: vload_half}, {n: "3", load: vload_half}, {n: "4", load: vload_half},
          {n: "8", load: vload_half}, {n: "16", load: vload_half}, {n: "2", load: vloada_half},
          {n: "4", load: vloada_half}, {n: "8", load: vloada_half}, {n: "16", load: vloada_half}]
    source: $spec, "The half Data Type" and "Vector Data Load and Store Functions"
    name: $load$n
    op: convert
    from: f16
    format: f32
    types: {f16: ushort$n, f32: float$n}
    code: $load$n(0, (const __global half *)a_address)

  - let: {n: ""}
    subjects:
      - {let: {store: vstore_half}, import: shared/opencl_stores}
      - needs: $half
        lacks: $no_half
        subjects:
          - import: [shared/opencl_half, shared/opencl_relations]
          - let: [{mode: _rte, way: rn}, {mode: _rtz, way: rz}, {mode: _rtp, way: ru}, {mode: _rtn, way: rd}]
            subjects: [{let: {integer_way: $way}, import: shared/opencl_integers}]
          - op: convert
            source: $spec, "Explicit Casts" and "Rounding Modes"
            types: {f16: half, f32: float}
            flush_inputs: true
            subjects:
              - {name: (half)float, from: f32, format: f16, code: (half)a, flush_results: true}
              - {name: (float)half, from: f16, format: f32, code: (float)a}

  # A vector takes one input in each lane. Where there are more than 2^24 inputs, it gets a sample.
  - let: [{n: "2"}, {n: "3"}, {n: "4"}, {n: "8"}, {n: "16"}]
    slow: true
    subjects:
      - {let: [{store: vstore_half}, {store: vstorea_half}], import: shared/opencl_stores}
      - needs: $half
        lacks: $no_half
        subjects:
          - import: shared/opencl_half
          - {import: shared/opencl_relations, answer: mask}

  - {let: {Real: float, n: ""}, format: f32, on_request: true, import: shared/opencl_math}
