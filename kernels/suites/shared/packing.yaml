# Part of shared/intrinsics: into and out of pairs. A move is arranged so that each lane must come back as it
# went in, with decoys in the places that it must not read.
let: {low: in_low<$Half2>, high: in_high<$Half2>}
subjects:
  - op: convert
    subjects:
      - {name: __low2float, from: $narrow, format: f32, code: __low2float($low(a))}
      - {name: __high2float, from: $narrow, format: f32, code: __high2float($high(a))}
      - lanes: 2
        subjects:
          - {name: __$half22float2, from: $narrow, format: f32}
          - {name: __float22$half2_rn, from: f32}
          - {name: __floats2$half2_rn, from: f32, code: "__floats2$half2_rn(a.x, a.y)"}
          - {name: __float2$half2_rn, from: f32, code: "$Half2(__float2$half2_rn(a.x).x, __float2$half2_rn(a.y).y)"}
  - op: bitcast
    from: $narrow
    subjects:
      - {name: __low2$half, code: __low2$half($low(a))}
      - {name: __high2$half, code: __high2$half($high(a))}
      - lanes: 2
        subjects:
          - {name: $Half2(low and high), code: "$Half2(a.x, a.y)"}
          - {name: make_$half2, code: "make_$half2(a.x, a.y)"}
          - {name: __halves2$half2, code: "__halves2$half2(a.x, a.y)"}
          - {name: __$half2$half2, code: "$Half2(__$half2$half2(a.x).x, __$half2$half2(a.y).y)"}
          - {name: __low2$half2, code: "$Half2(__low2$half2($low(a.x)).x, __low2$half2($low(a.y)).y)"}
          - {name: __high2$half2, code: "$Half2(__high2$half2($high(a.x)).x, __high2$half2($high(a.y)).y)"}
          - {name: __lows2$half2, code: "__lows2$half2($low(a.x), $low(a.y))"}
          - {name: __highs2$half2, code: "__highs2$half2($high(a.x), $high(a.y))"}
          - {name: __lowhigh2highlow, code: "__lowhigh2highlow(decltype(a)(a.y, a.x))"}
          - types: {u16x2: $Half2_raw}
            subjects:
              - {name: $Half2($Half2_raw), from: u16, code: $Half2(a)}
              - {name: $Half2 operator=($Half2_raw), from: u16, code: $Half2() = a}
              - {name: $Half2 operator $Half2_raw, format: u16, code: a.operator $Half2_raw()}
