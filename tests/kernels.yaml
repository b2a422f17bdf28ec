# Users' own GPU kernels, named as in faults.yaml.
language: c++
portable: true
include: [array_faults.h, shared/gpu_arrays.cuh]
subjects:
  - kernels: true
    prelude: |
      __global__ void __launch_bounds__(1024) words(uint32_t *out, size_t n, uint64_t key, uint64_t offset, int by_thread) {
          EACH_OF_GRID(i, n) out[i] = word_at(offset + (by_thread ? i % (gridDim.x * blockDim.x) : i), key);
      }
      __global__ void count_up(int *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = blockIdx.x * blockDim.x + threadIdx.x; }
    subjects:
      - {name: wrong fill depends on the grid, op: fill_random, format: u32, code: "words(out, n, key, offset, 1)"}
      - {name: right fill, op: fill_random, format: u32, code: "words(out, n, key, offset, 0)"}
      - {name: wrong unguarded, op: iota, format: i32, blocks: cover, code: count_up(out)}
  - {op: sum, format: f32, threads: [64, 128], longest: 600, subjects: [
      {name: wrong second block overwrites, blocks: any, code: "float s = 0; EACH_OF_GRID(i, n) s += x[i]; *out = block_total(s)"},
      {name: right in two stages, blocks: any, stages: 2, code: "if (stage) atomic_sum(x, y, n, 1.0f, out); else *out = 0", flush_results: true},
      {name: right shuffles, code: "shuffle_sum<float>(x, y, n, out)"}]}
  - {op: argmax, format: f32, threads: 64, longest: 70, most_rows: 300, name: right argmax, code: "if (blockIdx.x < m) select_first<true>(x, n, 1, out, indices)"}
  - {op: topk, format: i8, threads: 128, longest: 20, name: right top-k, code: "select_first<true>(x, n, k, out, indices)"}
  - {op: sort, format: f64, threads: 64, longest: 100, blocks: any, name: right sort, code: "rank_sort<false>(x, n, out, indices)"}
