# Part of the cuda suite: tensor cores as dot products.
include: shared/matrix_units.cuh
op: dot
format: f32
adds: true
longest: 4097
identify: true
lacks: this device does not have it
subjects:
  - source: PTX ISA 9.1, which promises at least single precision and no order; for fp8, the suite's own choice
    let: [{type: f16, shape: k16, bits: "23", sm: "800", ending: ", 0"}, {type: bf16, shape: k16, bits: "23", sm: "800", ending: ", 0"},
          {type: tf32, shape: k8, bits: "23", sm: "800", ending: ""}, {type: e4m3, shape: k32, bits: "13", sm: "890", ending: ""},
          {type: e5m2, shape: k32, bits: "13", sm: "890", ending: ""}]
    from: $type
    kept_bits: $bits
    subjects:
      - {name: mma.sync.m16n8$shape, threads: 32, needs: __CUDA_ARCH__ >= $sm, code: 'if (m) MMA("$shape", "$type")'}
      - {name: wgmma.m64n8$shape, threads: 128, needs: defined(__CUDA_ARCH_FEAT_SM90_ALL), code: 'if (m) WGMMA("$shape", "$type", "$ending")'}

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
