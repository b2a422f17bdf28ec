# Every numeric function and operator of NVIDIA's two headers. With --device cpu, their host code.
suite: cuda
language: cuda
flags: -O2
x86_flags: -mf16c
let: {device: defined(__CUDA_ARCH__), clamps: "1", all_lanes: ~0u}
subjects:
  - let: {narrow: bf16, half: bfloat16, Half: __nv_bfloat16}
    include: cuda_bf16.h
    source: cuda_bf16.h (CUDA 13.0)
    import: shared/intrinsics
    amend:
      - {match: __hcmadd, any_order: true, source: "cuda_bf16.h (CUDA 13.0), which states no order"}
      - match: ["__hneg*", "__habs*", "* operator- (unary)"]
        source: cuda_bf16.h (CUDA 13.0); for NaN, PTX ISA 9.1, whose neg and abs give an unspecified NaN

  - let: {narrow: f16, half: half, Half: __half}
    include: cuda_fp16.h
    source: cuda_fp16.h (CUDA 13.0)
    import: shared/intrinsics

  - include: [cuda_fp16.h, cuda_bf16.h]
    op: convert
    types: {f16: __half, bf16: __nv_bfloat16}
    optional: true
    lacks: this version's header lacks it
    subjects:
      - {name: __nv_bfloat16(__half), from: f16, format: bf16, code: __nv_bfloat16(a), source: cuda_bf16.h (CUDA 13.0)}
      - {name: __half(__nv_bfloat16), from: bf16, format: f16, code: __half(a), source: cuda_fp16.h (CUDA 13.0)}

  - {let: {Bfloat: __nv_bfloat16, cub: CUB}, include: [cuda_fp16.h, cuda_bf16.h], import: [shared/gpu_arrays, shared/gpu_rows, shared/gpu_matrices]}
  - import: [shared/cuda_small, shared/cuda_units]
  - {needs: $device, lacks: it is a GPU kernel, import: shared/blocks}
