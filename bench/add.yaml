# One subject five times, of which the fastest counts.
language: cuda
include: cuda_bf16.h
types: {bf16: __nv_bfloat16}
op: add
format: bf16
code: __hadd(a, b)
subjects: [{name: first}, {name: second}, {name: third}, {name: fourth}, {name: fifth}]
