# Part of the cuda and hip suites: row operations. The importer includes both 16-bit headers, and sets
#   $Bfloat   the C++ type of bf16
include: [shared/gpu_arrays.cuh, shared/gpu_rows.cuh]
source: the suite's own choice
needs: defined(ARRAY_KERNELS)
lacks: it is a GPU kernel
types: {f16: __half, bf16: $Bfloat}
format: [bf16, f16, f32]
name: block $op
slow: true
# Naming m asks for all the rows in one launch.
let: {own: "if (blockIdx.x < m)", row: "x + blockIdx.x * n", results: "out + blockIdx.x * n", result: "out + blockIdx.x"}
subjects:
  - {op: amax, code: "$own give_one($result, row_max($row, n))"}
  - {op: cumsum, code: "$own block_cumsum($row, n, $results)"}
  # At least 64 running sums, six steps of a butterfly, and up to 32 waves.
  - depth: n/64 + 38
    subjects:
      - shift_invariant: true
        subjects:
          - {op: softmax, code: "$own block_softmax<false>($row, n, $results)"}
          - {op: log_softmax, code: "$own block_softmax<true>($row, n, $results)"}
          - {op: logsumexp, code: "$own give_one($result, row_logsumexp($row, n))"}
      - {op: mean, code: "$own give_one($result, row_mean($row, n))"}
      - {op: var, code: "$own give_one($result, row_mean_square($row, n, row_mean($row, n)))"}
      - {op: rms_norm, code: "$own block_norm($row, weight, (decltype(weight))0, n, eps, $results)"}
      - {op: layer_norm, code: "$own block_norm($row, weight, bias, n, eps, $results)"}
