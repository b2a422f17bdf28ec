# Part of the cuda suite: tensor cores as dot products.
include: shared/matrix_units.cuh
op: dot
format: f32
adds: true
longest: 4097
identify: true
lacks: this device does not have it
subjects:
  - source: PTX ISA 9.1, which promises at least single precision and no order
    kept_bits: 23
    let: [{type: f16, shape: k16, ending: ", 0"}, {type: bf16, shape: k16, ending: ", 0"}, {type: tf32, shape: k8, ending: ""}]
    from: $type
    subjects:
      - {name: mma.sync.m16n8$shape, threads: 32, needs: __CUDA_ARCH__ >= 800, code: 'if (m) MMA("$shape", "$type")'}
      - {name: wgmma.m64n8$shape, threads: 128, needs: defined(__CUDA_ARCH_FEAT_SM90_ALL), code: 'if (m) WGMMA("$shape", "$type", "$ending")'}

  - from: [e4m3, e5m2]
    threads: 32
    code: if (m) MMA("k32", "$from")
    subjects:
      - {name: mma.sync.m16n8k32, needs: __CUDA_ARCH__ >= 900, kept_bits: 23,
         source: "PTX ISA 9.1, which promises at least single precision and no order"}
      - {name: mma.sync.m16n8k32 on sm_89, needs: __CUDA_ARCH__ == 890, kept_bits: 13,
         source: "the suite's own choice, after published models of this chip; PTX ISA 9.1 promises single precision"}
      - {name: wgmma.m64n8k32, threads: 128, needs: defined(__CUDA_ARCH_FEAT_SM90_ALL), code: 'if (m) WGMMA("k32", "$from", "")', kept_bits: 13,
         source: "PTX ISA 9.2's release notes, which put it between half and single precision; 13 bits is the suite's own choice"}

  - source: Khattak and Mikaitis's model of this chip (MATLAB-tensor-core), which NVIDIA does not promise
    identify: false
    subjects:
      - let: [{type: f16, shape: k16, sm: "80", unit: block=8 bits=24 floor=132}, {type: bf16, shape: k16, sm: "80", unit: block=8 bits=24 floor=132},
              {type: tf32, shape: k8, sm: "80", unit: block=4 bits=24 floor=132},
              {type: f16, shape: k16, sm: "90", unit: block=16 bits=25 floor=133}, {type: bf16, shape: k16, sm: "90", unit: block=16 bits=25 floor=133}]
        name: mma.sync.m16n8$shape as modelled for sm_$sm
        from: $type
        threads: 32
        needs: __CUDA_ARCH__ == $sm0
        kept_bits: 23
        model: $unit
        code: if (m) MMA("$shape", "$type")
      - {name: wgmma.m64n8k32 as modelled for sm_90, from: e4m3, threads: 128, needs: defined(__CUDA_ARCH_FEAT_SM90_ALL),
         kept_bits: 13, model: block=32 bits=13 floor=133, code: 'if (m) WGMMA("k32", "e4m3", "")'}
