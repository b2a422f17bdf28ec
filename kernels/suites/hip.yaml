# Every numeric function and operator of AMD's headers. With --device cpu, their host code; docs/amd.md has the emulated device.
# A subject's source says whose promise it is held to: AMD's where AMD's words fix the result, else CUDA's.
suite: hip
language: hip
flags: -O2
x86_flags: -mf16c
gpu_flags: -DHIP_ENABLE_WARP_SYNC_BUILTINS
let: {device: defined(__HIP_DEVICE_COMPILE__), all_lanes: __activemask()}
subjects:
  - let: {narrow: bf16, half: bfloat16, Half: __hip_bfloat16, clamps: "1", own: "AMD's own promise: amd_hip_bf16.h (HIP 6.4)"}
    include: hip/hip_bf16.h
    source: "CUDA's definition (cuda_bf16.h); AMD promises nothing"
    import: shared/intrinsics
    amend:
      - match: [__bfloat162float, __bfloat1622float2, __low2float, __high2float, "*_as_*", __bfloat162bfloat162,
                "__halves2*", "__low*2bfloat16*", "__high*2bfloat16*", __lowhigh2highlow, "__shfl*_sync*",
                __hneg, __hneg2, __habs, __habs2, __hisnan, __hisnan2, __heq, __hequ, __hneu, "__h[lg][te]",
                "__h[lg][te]u", __heq2, "__h[lg][te]2", "h*ceil", "h*floor", "h*trunc"]
        source: $own
      - {match: ["__hneg*", "__habs*"], any_nan_bits: false}
      - {match: __hcmadd, any_order: true}
    subjects:
      - format: bf16
        types: {bf16: $Half, bf16x2: $Half2, f32x2: float2}
        optional: true
        lacks: this version's header lacks it, or has it only for other devices
        subjects:
          - {name: __hisinf as a flag, op: isinf, code: __hisinf(a) != 0, source: $own}
          - {name: $Half2 operator float2, op: convert, from: bf16, format: f32, lanes: 2, code: a.operator float2()}
          - {name: unsafeAtomicAdd($Half2), op: add, lanes: 2, needs: $device,
             code: "(*scratch = a, unsafeAtomicAdd(scratch, b), *scratch)"}

  # The _sat functions are declared for the host too, but call device code.
  - let: {narrow: f16, half: half, Half: __half, clamps: $device, own: "AMD's own promise: OCML.md, the f16 column"}
    include: hip/hip_fp16.h
    source: "CUDA's definition (cuda_fp16.h); AMD promises nothing"
    import: shared/intrinsics
    amend:
      - {match: ["h*exp*", "h*log*", "h*sin", "h*cos"], ulp: 2, source: $own}
      - {match: "h*rsqrt", ulp: 1, source: $own}
      - {match: [hsqrt, h2sqrt, __hfma, __hfma2, "h*rint", "h*ceil", "h*floor", "h*trunc"], source: $own}
    subjects:
      - format: f16
        types: {f16: $Half, f16x2: $Half2, f32: float, f64: double}
        optional: true
        lacks: this version's header lacks it, or has it only for other devices
        subjects:
          - {name: $Half operator double, op: convert, from: f16, format: f64, code: (double)a}
          - {name: __hisinf2, op: isinf, lanes: 2, answer: number, source: "the suite's own choice, after __hisnan2"}
          - {name: unsafeAtomicAdd($Half2), op: add, lanes: 2, needs: $device,
             code: "(*scratch = a, unsafeAtomicAdd(scratch, b), *scratch)"}
          - needs: $device
            let: {sync: "", mask: ""}
            subjects:
              - {let: {x2: ""}, import: shared/shuffles}
              - {let: {x2: "2"}, lanes: 2, import: shared/shuffles}

  - {let: {Bfloat: __hip_bfloat16, cub: hipCUB}, include: [hip/hip_fp16.h, hip/hip_bf16.h], import: [shared/gpu_arrays, shared/gpu_rows, shared/gpu_matrices]}
  - import: [shared/hip_small, shared/hip_fp4_fp6, shared/hip_stochastic, shared/hip_units]
  - {needs: $device, lacks: it is a GPU kernel, import: shared/blocks}
