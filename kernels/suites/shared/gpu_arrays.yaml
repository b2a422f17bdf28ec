# Part of the cuda and hip suites: fills and reductions. The importer includes both 16-bit headers, and sets
#   $Bfloat   the C++ type of bf16      $cub   CUB or hipCUB
include: shared/gpu_arrays.cuh
source: the suite's own choice
needs: defined(ARRAY_KERNELS)
lacks: it is a GPU kernel
types: {f16: __half, bf16: $Bfloat, c64: complex_of<float>, c128: complex_of<double>}
subjects:
  - name: squares32 fill
    op: fill_random
    subjects:
      - {format: u32, code: "EACH_OF_GRID(i, n) out[i] = squares(offset + i, key)"}
      - {format: [bf16, f16, f32], code: "EACH_OF_GRID(i, n) out[i] = drawn(squares(offset + i, key), low, high)"}
  - name: iota
    op: iota
    subjects:
      - {format: [i32, u32, i64, f32], code: "EACH_OF_GRID(i, n) out[i] = i"}
      - {format: [bf16, f16], code: "EACH_OF_GRID(i, n) out[i] = for_narrowing(i)"}

  # At least 64 running sums, six steps of a butterfly, up to 32 waves, and the blocks.
  - op: [sum, dot]
    depth: n/64 + 40
    subjects:
      - let: [{in: bf16, In: $Bfloat}, {in: f16, In: __half}]
        from: $in
        format: $in
        subjects:
          - {name: shuffle $op in f32, accumulator: f32, code: "shuffle_sum<float>(x, y, n, out)"}
          - {name: packed $op in $in, aligned: 4, code: "packed_sum<$In2>(x, y, n, out)"}
      - {name: shuffle $op in f32, from: f32, format: f32, code: "shuffle_sum<float>(x, y, n, out)"}
      - adds: true
        blocks: any
        subjects:
          # PTX's atom.add.f32 flushes subnormals in global memory.
          - {name: "atomic $op in f32, scaled and adding", from: [bf16, f16, f32], format: f32, scales: true,
             flush_results: true, code: "atomic_sum(x, y, n, scale, out)"}
          - {name: "atomic $op, adding", from: i8, format: i32, code: "atomic_sum(x, y, n, 1, out)"}
          - {name: "atomic $op, adding", from: u8, format: u32, code: "atomic_sum(x, y, n, 1u, out)"}

  # Naming m asks for all the rows in one launch.
  - format: [bf16, f16, f32]
    name: shuffle $op
    subjects:
      - {op: argmax, code: "if (blockIdx.x < m) select_first<true>(x, n, 1, out, indices)"}
      - {op: argmin, code: "if (blockIdx.x < m) select_first<false>(x, n, 1, out, indices)"}
  - let: [{way: ascending, flip: "false", end: smallest}, {way: descending, flip: "true", end: largest}]
    format: [bf16, f16, f32, f64, i8, i16, i32, i64, u8, u16, u32, u64, c64, c128]
    order: $way
    subjects:
      - {name: shuffle top-k $end, op: topk, longest: 131072, code: "if (blockIdx.x < m) select_first<$flip>(x, n, k, out, indices)"}
      - {name: rank $op $way, op: [sort, argsort], longest: 4097, blocks: any, code: "rank_sort<$flip>(x, n, out, indices)"}

  - include: shared/cub_arrays.cuh
    needs: defined(CUB_KERNELS)
    lacks: it needs a GPU, and $cub's headers
    threads: 128
    offline: true
    subjects:
      - {name: $cub BlockReduce, op: sum, from: [bf16, f16, f32], format: f32, depth: n/128 + 9,
         code: "cub_sum(x, n, out)", source: "the suite's own choice; $cub states no order"}
      - let: [{way: ascending, flip: "false"}, {way: descending, flip: "true"}]
        name: $cub BlockRadixSort $way
        source: "CUB's documentation: stable, the zeros equal, and NaNs by their bits"
        op: [sort, argsort]
        format: [bf16, f16, f32, i32]
        order: $way
        nans: by_bits
        longest: 512
        code: cub_sort<$flip>(x, n, out, indices)
