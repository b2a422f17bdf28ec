# Part of the ptx suite: conversions to and from tf32 and the formats of 8 bits and fewer.
op: convert
let: {canonical: "PTX ISA 9.1, whose canonical NaN is taken to be all ones below the sign, as in CUDA's headers"}
subjects:
  - let: {takes: "1", in: r, out: r}
    from: f32
    format: tf32
    amend:
      - {match: "*.satfinite*", saturate: true}
      - {match: "*.relu.*", relu: true, fixed_nan: true, source: $canonical}
      - {match: [cvt.r?.tf32.f32, cvt.rna.tf32.f32], source: "PTX ISA 9.1; NaN for NaN is IEEE 754's rule, and not the manual's"}
    subjects:
      - {let: [{ptx: cvt.rna.tf32.f32, sm: "80"}, {ptx: cvt.rna.satfinite.tf32.f32, sm: "80"}], round: ra}
      - let: [{ptx: cvt.$round.tf32.f32, sm: "90"}, {ptx: cvt.$round.relu.tf32.f32, sm: "90"},
              {ptx: cvt.$round.satfinite.tf32.f32, sm: "100"}, {ptx: cvt.$round.satfinite.relu.tf32.f32, sm: "100"}]
        round: [rn, rz]

  - let: [{relu: ""}, {relu: .relu}]
    lanes: 2
    amend: [{match: "*.relu.*", relu: true}, {match: ["*.relu.*e4m3*", "*.relu.*e5m2*"], fixed_nan: true, source: $canonical}]
    subjects:
      - let: [{small: e4m3, sm: "89"}, {small: e5m2, sm: "89"}]
        subjects:
          - {let: {ptx: cvt.rn.satfinite$relu.$smallx2.f32, takes: pair, in: r, out: h}, from: f32, format: $small, saturate: true}
          - {let: {ptx: cvt.rn.satfinite$relu.$smallx2.f16x2, takes: "1", in: r, out: h}, from: f16, format: $small, saturate: true}
          - {let: {ptx: cvt.rn$relu.f16x2.$smallx2, takes: "1", in: h, out: r}, from: $small, format: f16}
      - let: [{small: e2m3, narrows: pair, widens: "1"}, {small: e3m2, narrows: pair, widens: "1"},
              {small: e2m1, narrows: to_byte, widens: from_byte}]
        needs: __CUDA_ARCH_FAMILY_SPECIFIC__ >= 1000
        lacks: needs an NVIDIA GPU of sm_100 or later
        subjects:
          - {let: {ptx: cvt.rn.satfinite$relu.$smallx2.f32, takes: $narrows, in: r, out: h}, from: f32, format: $small, fixed_nan: true}
          - {let: {ptx: cvt.rn$relu.f16x2.$smallx2, takes: $widens, in: h, out: r}, from: $small, format: f16}

  - needs: __CUDA_ARCH_FAMILY_SPECIFIC__ >= 1000
    lacks: needs an NVIDIA GPU of sm_100 or later
    lanes: 2
    subjects:
      - let: [{mode: rz, how: rz}, {mode: ru, how: rp}, {mode: rz, how: rz.satfinite}, {mode: ru, how: rp.satfinite}]
        format: e8m0
        round: $mode
        amend: [{match: "*.satfinite.*", saturate: true}]
        subjects:
          - {let: {ptx: cvt.$how.ue8m0x2.f32, takes: pair, in: r, out: h}, from: f32}
          - {let: {ptx: cvt.$how.ue8m0x2.bf16x2, takes: "1", in: r, out: h}, from: bf16}
      - {let: {ptx: cvt.rn.bf16x2.ue8m0x2, takes: "1", in: h, out: r}, from: e8m0, format: bf16}
