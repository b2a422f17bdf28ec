language: cuda
include: [cuda_bf16.h, cuda_fp16.h]
types: {bf16: __nv_bfloat16, bf16x2: __nv_bfloat162, f16: __half, f16x2: __half2}
op: fma
subjects:
  - {name: __hfma, format: [bf16, f16]}
  - {name: __hfma2, format: [bf16, f16], lanes: 2}
