# Part of the ptx suite, for bf16 or bf16x2.
let: {ftz: "", takes: "1", sm: "90"}
import: shared/ptx_arithmetic
subjects:
  - {let: {ptx: tanh.approx.$type}, op: tanh, abs_error: 2^-8, must_keep_subnormals: true}
  - {let: {ptx: ex2.approx.ftz.$type}, op: exp2, rel_error: 2^-7, must_flush_inputs: true, must_flush_results: true}
