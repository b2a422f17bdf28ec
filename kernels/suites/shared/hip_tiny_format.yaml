# Part of hip_fp4_fp6.yaml, for one format. The classes widen to fewer types than CUDA's, and to some others.
include: shared/small.cuh
let: {Small: __hip_$kind_$small, Pair: __hip_$kindx2_$small, Quad: __hip_$kindx4_$small}
source: CUDA's definition (cuda_$kind.h); AMD promises nothing
subjects:
  # In CUDA, NaN becomes the largest positive number.
  - fixed_nan: true
    subjects:
      - {types: {$small: $Small, $smallx2: $Pair}, import: shared/small_constructors}
      - {let: {how: "$KIND, hipRoundNearest"}, import: shared/small_functions}
      - let: {how: "$KIND, hipRoundZero"}
        source: amd_hip_$kind.h (HIP 7.2), which says that it ignores the mode and rounds to nearest; otherwise CUDA's definition
        import: shared/small_functions
  - import: shared/small_widening
  - from: $small
    types: {$small: $Small, $smallx2: $Pair}
    subjects:
      - let: [{target: f16, Target: __half_raw}, {target: bf16, Target: $Raw_raw}, {target: f32, Target: float},
              {target: f64, Target: double}]
        name: $Small operator $Target
        format: $target
        types: {$target: $Target}
        code: a.operator $Target()
      - let: [{target: f16, Target: __half2_raw}, {target: bf16, Target: $Raw2_raw}, {target: f32, Target: float2}]
        name: $Pair operator $Target
        format: $target
        lanes: 2
        types: {$targetx2: $Target}
        code: a.operator $Target()
      # A call's result holds one f64, so wider calls are checked a part at a time.
      - let: [{part: low, place: "0", of_two: x, of_four: x}, {part: high, place: "1", of_two: y, of_four: w}]
        subjects:
          - name: $Quad operator float4 $part
            format: f32
            lanes: 2
            code: half_of((float4)spread<$Quad>(a, 2 * $bits, $place), $place)
          - format: f64
            types: {f64: double}
            subjects:
              - {name: $Pair operator double2 $part, code: "spread<$Pair>(a, $bits, $place).operator double2().$of_two"}
              - name: $Quad operator double4 $part
                code: spread<$Quad>(spread<$Pair>(a, $bits, $place), 2 * $bits, $place).operator double4().$of_four
