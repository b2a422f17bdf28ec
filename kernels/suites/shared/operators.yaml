# Part of shared/intrinsics, once for one lane and once for two. A packed compare is true when both lanes are.
let: {operator: $Half$x2 operator}
subjects:
  - let: [{sign: +, does: add}, {sign: "-", does: sub}, {sign: "*", does: mul}, {sign: /, does: div}]
    op: $does
    subjects:
      - {name: $operator$sign, code: a $sign b}
      - {name: $operator$sign=, code: "(a $sign= b, a)"}
  - let: [{sign: ==, does: eq}, {sign: "!=", does: neu}, {sign: <, does: lt}, {sign: <=, does: le},
          {sign: ">", does: gt}, {sign: ">=", does: ge}]
    op: $does
    name: $operator$sign
    code: a $sign b
  - let: [{sign: ++, does: inc}, {sign: "--", does: dec}]
    subjects:
      - {name: $operator$sign, op: $does, code: $signa}
      - {name: $operator$sign (postfix), op: $does, code: "(a$sign, a)"}
      - {name: $operator$sign (old value), op: bitcast, from: $narrow, code: a$sign}
  - {name: $operator- (unary), op: neg, code: -a, any_nan_bits: true} # as __hneg
  - {name: $operator+ (unary), op: bitcast, from: $narrow, code: +a}
