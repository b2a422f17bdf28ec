# Part of the opencl suite. True is 1 for scalars, and all ones in a vector.
source: $spec, "Relational Operators", "Equality Operators" and "Relational Functions"
format: f16
types: {f16: half$n}
subjects:
  - let: [{kind: eq, sign: ==, function: isequal}, {kind: neu, sign: "!=", function: isnotequal},
          {kind: lt, sign: <, function: isless}, {kind: le, sign: <=, function: islessequal},
          {kind: gt, sign: ">", function: isgreater}, {kind: ge, sign: ">=", function: isgreaterequal}]
    op: $kind
    flush_inputs: true
    subjects:
      - {name: half$n $sign half$n, code: a $sign b}
      - {name: $function(half$n), code: "$function(a, b)"}
  - {name: islessgreater(half$n), op: ne, code: "islessgreater(a, b)", flush_inputs: true}
  - {name: $op(half$n), op: [isnan, isinf], code: $op(a)}
