# The functions that narrow to one small format. Beside small_types.yaml's variables, the importer sets
#   $cvt  their prefix     $kind  the format's family in their names     $how  their further arguments
#   $Raw  the raw type of bf16           $raws  a pair of those in their names
op: convert
format: $small
types: {f16: __half_raw, f16x2: __half2_raw, bf16: $Raw_raw, bf16x2: $Raw2_raw, f32: float, f32x2: float2, f64: double}
subjects:
  - let: [{source: f16, one: halfraw, two: halfraw2}, {source: bf16, one: bfloat16raw, two: $raws},
          {source: f32, one: float, two: float2}]
    from: $source
    subjects:
      - {name: "$cvt_$one_to_$kind($how)", code: "$cvt_$one_to_$kind(a, $how)"}
      - {name: "$cvt_$two_to_$kindx2($how)", lanes: 2, code: "$cvt_$two_to_$kindx2(a, $how)"}
  - from: f64
    subjects:
      - {name: "$cvt_double_to_$kind($how)", code: "$cvt_double_to_$kind(a, $how)"}
      - let: [{part: low, pair: "a, -1.5", place: "0"}, {part: high, pair: "-1.5, a", place: "1"}]
        name: $cvt_double2_to_$kindx2($how) $part
        code: part_of($cvt_double2_to_$kindx2(make_double2($pair), $how), $bits, $place)
