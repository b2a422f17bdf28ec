# Part of the ptx suite, for f16 or f16x2.
subjects:
  - {let: {ftz: ""}, import: shared/ptx_arithmetic}
  - {let: {ftz: .ftz}, import: shared/ptx_arithmetic, amend: [{match: "*", must_flush_inputs: true},
     {match: ["add*", "sub*", "mul*", "fma*"], must_flush_results: true}]}
  - let: [{ftz: ""}, {ftz: .ftz}]
    unit_range: true
    amend: [{match: "*.ftz.*", must_flush_inputs: true, must_flush_results: true}]
    subjects:
      - {let: {ptx: $op.rn$ftz.sat.$type, takes: "2", sm: "53"}, op: [add, sub, mul]}
      - {let: {ptx: fma.rn$ftz.sat.$type, takes: "3", sm: "53"}, op: fma}
  - {let: {ptx: tanh.approx.$type, takes: "1", sm: "75"}, op: tanh, abs_error: 2^-10.987, must_keep_subnormals: true}
  - {let: {ptx: ex2.approx.$type, takes: "1", sm: "75"}, op: exp2, rel_error: 2^-9.9, abs_error: 2^-23.9,
     source: "PTX ISA 9.1; below 2^-14, the suite's own choice of the error that the manual allows at 2^-14"}
