# Part of the ptx suite: what f16 and bf16 both have, for one $type. $ftz is ".ftz" or "".
subjects:
  - {let: {ptx: $op$ftz.$type, takes: "1", sm: $early}, op: [neg, abs], any_nan_bits: true} # "an unspecified NaN"
  - {let: {ptx: $op$ftz.$type, takes: "2", sm: $late}, op: [add, sub, mul]}
  - {let: {ptx: $op.rn$ftz.$type, takes: "2", sm: $late}, op: [add, sub, mul]}
  - {let: {ptx: fma.rn$ftz.$type, takes: "3", sm: $early}, op: fma}
  - {let: {ptx: fma.rn$ftz.relu.$type, takes: "3", sm: "80"}, op: fma, relu: true, fixed_nan: true}
  - let: {takes: "2", sm: "80"}
    strict_order: true
    subjects:
      - {let: {ptx: $op$ftz.$type}, op: [min, max]}
      - {let: {ptx: min$ftz.NaN.$type}, op: min_nan, fixed_nan: true}
      - {let: {ptx: max$ftz.NaN.$type}, op: max_nan, fixed_nan: true}
  - let: {takes: "2", sm: $late}
    op: [eq, ne, lt, le, gt, ge, equ, neu, ltu, leu, gtu, geu]
    subjects:
      - {let: {ptx: set.$op$ftz.$type.$type}, answer: number}
      - {let: {ptx: set.$op$ftz.$mask.$type}, answer: mask}
      - {let: {ptx: setp.$op$ftz.$type, takes: $predicates}, answer: mask}
