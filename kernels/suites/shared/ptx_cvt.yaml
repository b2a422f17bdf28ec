# Part of the ptx suite: conversions to and from $narrow.
let: {takes: "1", in: h, out: h, sm: $late}
op: convert
subjects:
  - {let: {ptx: cvt.f32.$narrow, out: r, sm: $early}, from: $narrow, format: f32}
  - {let: {ptx: cvt.f64.$narrow, out: l}, from: $narrow, format: f64}

  - let: [{mode: rn, r: rn, does: rint}, {mode: rz, r: rz, does: trunc},
          {mode: rd, r: rm, does: floor}, {mode: ru, r: rp, does: ceil}]
    subjects:
      - {let: {ptx: cvt.$ri.$narrow.$narrow}, op: $does}
      - round: $mode
        subjects:
          - {let: {ptx: cvt.$r.$narrow.f32, in: r, sm: $early}, from: f32}
          - {let: {ptx: cvt.$r.$narrow.f64, in: l}, from: f64}
          - let: [{integer: i8, type: s8}, {integer: u8, type: u8}]
            subjects:
              - {let: {ptx: cvt.$r.$narrow.$type, takes: from_byte}, from: $integer}
              - {let: {ptx: cvt.$ri.$type.$narrow, takes: 1_to_byte}, from: $narrow, format: $integer}
          - let: [{integer: i16, type: s16, size: h}, {integer: u16, type: u16, size: h},
                  {integer: i32, type: s32, size: r}, {integer: u32, type: u32, size: r},
                  {integer: i64, type: s64, size: l}, {integer: u64, type: u64, size: l}]
            amend: [{match: "cvt.r?i.?64.*", nan_to_top_bit: true}]
            subjects:
              - {let: {ptx: cvt.$r.$narrow.$type, in: $size}, from: $integer}
              - {let: {ptx: cvt.$ri.$type.$narrow, out: $size}, from: $narrow, format: $integer}

  - let: [{clamp: .relu}, {clamp: .satfinite}, {clamp: .relu.satfinite}]
    from: f32
    round: [rn, rz]
    amend: [{match: "*.relu.*", relu: true, fixed_nan: true}, {match: "*.satfinite.*", saturate: true}]
    subjects:
      - {let: {ptx: cvt.$round$clamp.$narrow.f32, in: r, sm: "80"}}
      - {let: {ptx: cvt.$round$clamp.$narrowx2.f32, takes: pair, in: r, out: r, sm: "80"}, lanes: 2}
  - {let: {ptx: cvt.$round.$narrowx2.f32, takes: pair, in: r, out: r, sm: "80"}, from: f32, round: [rn, rz], lanes: 2}
