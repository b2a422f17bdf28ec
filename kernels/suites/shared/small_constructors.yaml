# Part of small_types.yaml, with its variables and types: the constructors.
format: $small
round: $mode
saturate: true
subjects:
  - let: [{source: f16, Source: __half}, {source: bf16, Source: $Bfloat}, {source: f32, Source: float},
          {source: f64, Source: double}, {source: i16, Source: short}, {source: u16, Source: unsigned short},
          {source: i32, Source: int}, {source: u32, Source: unsigned}, {source: i64, Source: long},
          {source: u64, Source: unsigned long}, {source: i64, Source: long long},
          {source: u64, Source: unsigned long long}]
    name: $Small($Source)
    from: $source
    types: {$source: $Source}
    code: $Small(a)
  - let: [{source: f16, Source: __half2}, {source: bf16, Source: $Bfloat2}, {source: f32, Source: float2}]
    name: $Pair($Source)
    from: $source
    lanes: 2
    code: $Pair(a)
  # Wider calls are checked a part at a time, with other values in the rest.
  - types: {$small: bits, $smallx2: bits, f64: double}
    let: [{part: low, first: a, second: "-1.5", place: "0", front: "a.x, a.y", back: "1, -2", fronts: a, backs: decoy(a)},
          {part: high, first: "-1.5", second: a, place: "1", front: "1, -2", back: "a.x, a.y", fronts: decoy(a), backs: a}]
    subjects:
      - {name: $Pair(double2) $part, from: f64, code: "part_of($Pair(make_double2($first, $second)).__x, $bits, $place)"}
      - {name: $Quad(double4) $part, from: f64,
         code: "part_of($Quad(double4{$first, 1, 2, $second}).__x, $bits, 3 * $place)"}
      - lanes: 2
        subjects:
          - {name: $Quad(float4) $part, from: f32, code: "part_of($Quad(make_float4($front, $back)).__x, 2 * $bits, $place)"}
          - {name: "$Quad(two $from pairs) $part", from: [f16, bf16], code: "part_of($Quad($fronts, $backs).__x, 2 * $bits, $place)"}
