# Part of shared/intrinsics: functions, constructors, assignments and casts that change a value's format.
op: convert
subjects:
  - {name: __$half2float, from: $narrow, format: f32}
  - {name: $Half operator float, from: $narrow, format: f32, code: (float)a}
  - {name: $Half operator bool, op: nonzero, code: (bool)a}
  - {name: __float2$half, from: f32}
  - {name: __float2$half_$round, from: f32, round: [rn, rz, rd, ru]}
  - {name: __double2$half, from: f64}

  # In one expression, where a compiler may be tempted to drop the rounding.
  - {name: round trip, from: $narrow, code: __float2$half(__$half2float(a))}
  - {name: narrow then widen, from: f32, widened: true, code: __$half2float(__float2$half(a))}
  - {name: construct then cast, from: f32, widened: true, code: (float)$Half(a)}

  - let: [{source: f32, Source: float}, {source: f64, Source: double},
          {source: i16, Source: short}, {source: u16, Source: unsigned short},
          {source: i32, Source: int}, {source: u32, Source: unsigned},
          {source: i64, Source: long}, {source: u64, Source: unsigned long},
          {source: i64, Source: long long}, {source: u64, Source: unsigned long long}]
    from: $source
    types: {$source: $Source}
    subjects:
      - {name: $Half($Source), code: $Half(a)}
      - {name: $Half operator=($Source), code: $Half() = a}

  - let: [{integer: i16, word: short, Integer: short}, {integer: u16, word: ushort, Integer: unsigned short},
          {integer: i32, word: int, Integer: int}, {integer: u32, word: uint, Integer: unsigned},
          {integer: i64, word: ll, Integer: long long}, {integer: u64, word: ull, Integer: unsigned long long}]
    types: {$integer: $Integer}
    round: [rn, rz, rd, ru]
    subjects:
      - {name: __$word2$half_$round, from: $integer}
      - {name: __$half2$word_$round, from: $narrow, format: $integer}
    amend: [{match: ["__$half2ll_*", "__$half2ull_*"], nan_to_top_bit: true}]

  - from: $narrow
    round: rz
    amend: [{match: "* long", nan_to_top_bit: true}]
    subjects:
      - {name: __$half2char_rz, format: i8}
      - {name: __$half2uchar_rz, format: u8}
      - {name: $Half operator char, format: i8, code: (char)a, needs: "'\\377' < 0", lacks: char is unsigned here}
      - let: [{integer: i8, Integer: signed char}, {integer: u8, Integer: unsigned char},
              {integer: i16, Integer: short}, {integer: u16, Integer: unsigned short},
              {integer: i32, Integer: int}, {integer: u32, Integer: unsigned},
              {integer: i64, Integer: long}, {integer: u64, Integer: unsigned long},
              {integer: i64, Integer: long long}, {integer: u64, Integer: unsigned long long}]
        name: $Half operator $Integer
        format: $integer
        code: ($Integer)a

  - op: bitcast
    types: {i16: short, u16: unsigned short}
    subjects:
      - {name: __$half_as_short, from: $narrow, format: i16}
      - {name: __$half_as_ushort, from: $narrow, format: u16}
      - {name: __short_as_$half, from: i16}
      - {name: __ushort_as_$half, from: u16}
      - types: {u16: $Half_raw}
        subjects:
          - {name: $Half($Half_raw), from: u16, code: $Half(a)}
          - {name: $Half operator=($Half_raw), from: u16, code: $Half() = a}
          - {name: $Half operator $Half_raw, from: $narrow, format: u16, code: a.operator $Half_raw()}
