# Part of the ptx suite: cvt.rs. Results are copied back and counted on the host, so these take a sample unless --full is given.
op: convert
from: f32
round: sr
slow: true
needs: defined(__CUDA_ARCH_FEAT_SM100_ALL) || defined(__CUDA_ARCH_FEAT_SM103_ALL)
lacks: needs an NVIDIA GPU of sm_100 or sm_103
source: PTX ISA 9.0
prelude: |
  #define PTX_random_pair(name) PTX(r, name " %0, %1, %2, %3;", IN(r, a >> 32), IN(r, a), IN(r, b))
  /* The operand is in one lane of four, and its negation in the others. */
  #define IN_LANE(lane, own) IN(r, (lane) == (own) ? a : a ^ 0x80000000u)
  #define PTX_random_four(out, name, own, word) \
      PTX(out, name " %0, {%1, %2, %3, %4}, %5;", IN_LANE(3, own), IN_LANE(2, own), IN_LANE(1, own), IN_LANE(0, own), IN(r, word))
subjects:
  # Each lane has half of the word. For f16, the top three bits of each half are 0.
  - let: [{clamp: ""}, {clamp: .relu}, {clamp: .satfinite}, {clamp: .relu.satfinite}]
    name: cvt.rs$clamp.$formatx2.f32
    code: PTX_random_pair("cvt.rs$clamp.$formatx2.f32")
    lanes: 2
    amend: [{match: "*.relu.*", relu: true}, {match: "*.satfinite.*", saturate: true}]
    subjects: [{format: f16, random_bits: 13}, {format: bf16, random_bits: 16}]

  # Two lanes share 16 bits, and both pairs get the same ones here. The manual does not say how they are shared.
  - let: [{lane: "0"}, {lane: "1"}, {lane: "2"}, {lane: "3"}]
    name: cvt.rs.satfinite.$formatx4.f32 lane $lane
    random_bits: 16
    used_bits: 8
    source: PTX ISA 9.0, with the suite's own choice that a lane has at least half of its pair's bits
    subjects:
      - code: PTX_random_four(r, "cvt.rs.satfinite.$formatx4.f32", $lane, b * 0x10001u) >> 8 * $lane & 0xff
        subjects: [{format: [e4m3, e5m2], saturate: true}, {format: [e2m3, e3m2]}]
      - format: e2m1
        code: PTX_random_four(h, "cvt.rs.satfinite.e2m1x4.f32", $lane, (b & 0xff) * 0x101u | (b >> 8) * 0x1010000u) >> 4 * $lane & 0xf
