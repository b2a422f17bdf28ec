# Part of the opencl suite: conversions between half$n and each integer, with the modifier $mode.
source: $spec, "Explicit Conversions" and "Rounding Modes"
op: convert
subjects:
  - let: [{integer: i8, Integer: char}, {integer: u8, Integer: uchar}, {integer: i16, Integer: short},
          {integer: u16, Integer: ushort}, {integer: i32, Integer: int}, {integer: u32, Integer: uint},
          {integer: i64, Integer: long}, {integer: u64, Integer: ulong}]
    types: {f16: half$n, $integer: $Integer$n}
    subjects:
      - {name: convert_half$n$mode, from: $integer, format: f16, round: $way}
      - from: f16
        format: $integer
        round: $integer_way
        flush_inputs: true
        subjects:
          - {name: convert_$Integer$n$mode, any_out_of_range: true}
          - {name: convert_$Integer$n_sat$mode}
