# Part of the opencl suite: vstore_half and vstorea_half, which every device has.
# The half goes to global memory, and is read from there as bytes, which may alias anything.
source: $spec, "The half Data Type" and "Vector Data Load and Store Functions"
op: convert
format: f16
prelude: |
  #define BITS(p, i) (ushort)(((__global uchar *)(p))[2 * (i)] | ((__global uchar *)(p))[2 * (i) + 1] << 8)
  #define BITS2(p, i) (ushort2)(BITS(p, i), BITS(p, i + 1))
  #define BITS3(p, i) (ushort3)(BITS2(p, i), BITS(p, i + 2))
  #define BITS4(p, i) (ushort4)(BITS2(p, i), BITS2(p, i + 2))
  #define BITS8(p, i) (ushort8)(BITS4(p, i), BITS4(p, i + 4))
  #define BITS16(p, i) (ushort16)(BITS8(p, i), BITS8(p, i + 8))
types: {f16: ushort$n, f32: float$n, f64: double$n}
flush_inputs: true
subjects:
  - let: [{mode: "", way: rn}, {mode: _rte, way: rn}, {mode: _rtz, way: rz}, {mode: _rtp, way: ru}, {mode: _rtn, way: rd}]
    name: $store$n$mode
    round: $way
    code: $store$n$mode(a, 0, (__global half *)scratch), BITS$n(scratch, 0)
    subjects:
      - {from: f32}
      - {from: f64, needs: defined(cl_khr_fp64), lacks: the device lacks cl_khr_fp64}
