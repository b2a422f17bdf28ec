# The classes of one fp8, fp6 or fp4 format, as CUDA and HIP spell them. The importer sets
#   $small   the format                $Small, $Pair, $Quad   its classes of one, two and four values
#   $bits    the width of a lane       $mode                  how the constructors round
#   $Bfloat  the C++ type of bf16
op: convert
types: {$small: $Small, $smallx2: $Pair, f16x2: __half2, bf16x2: $Bfloat2, f32x2: float2}
subjects:
  - format: $small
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

  - from: $small
    subjects:
      - let: [{target: f16, Target: __half}, {target: bf16, Target: $Bfloat}, {target: f32, Target: float},
              {target: f64, Target: double}]
        name: $Small operator $Target
        format: $target
        types: {$target: $Target}
        code: a.operator $Target()
      - let: [{integer: i8, Integer: signed char}, {integer: u8, Integer: unsigned char},
              {integer: i16, Integer: short}, {integer: u16, Integer: unsigned short},
              {integer: i32, Integer: int}, {integer: u32, Integer: unsigned},
              {integer: i64, Integer: long}, {integer: u64, Integer: unsigned long},
              {integer: i64, Integer: long long}, {integer: u64, Integer: unsigned long long}]
        name: $Small operator $Integer
        format: $integer
        round: rz
        code: ($Integer)a
        amend: [{match: "* long", nan_to_top_bit: true}]
      - {name: $Small operator char, format: i8, round: rz, code: (char)a, needs: "$has && '\\377' < 0"}
      - let: [{target: f16, Target: __half2}, {target: bf16, Target: $Bfloat2}, {target: f32, Target: float2}]
        name: $Pair operator $Target
        format: $target
        lanes: 2
        code: a.operator $Target()
      - let: [{part: low, place: "0"}, {part: high, place: "1"}]
        name: $Quad operator float4 $part
        format: f32
        lanes: 2
        code: half_of((float4)spread<$Quad>(a, 2 * $bits, $place), $place)
  - {name: $Small operator bool, op: nonzero, format: $small, code: (bool)a}
