# The classes of one fp8, fp6 or fp4 format, as CUDA and HIP spell them. The importer sets
#   $small   the format                $Small, $Pair, $Quad   its classes of one, two and four values
#   $bits    the width of a lane       $mode                  how the constructors round
#   $Bfloat  the C++ type of bf16
op: convert
types: {$small: $Small, $smallx2: $Pair, f16x2: __half2, bf16x2: $Bfloat2, f32x2: float2}
subjects:
  - import: shared/small_constructors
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
