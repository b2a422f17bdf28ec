# fma subjects for --full. Shard 4162878/16777216 starts the first at a = 0x3f85 and b = 0x3e00.
language: c
portable: true
include: subjects.h
op: fma
format: bf16
prelude: |
  static inline uint32_t relu(uint32_t x) { return (x & 0x7fff) > 0x7f80 ? 0x7fff : x >> 15 ? 0 : x; }
subjects:
  - {name: wrong once, code: "fused_bf(a, b, c) ^ (a == 0x3f85 && b == 0x3e34 && c == 0x4321)"}
  - {name: wrong twice rounded, code: "to_bf(fmaf(bf(a), bf(b), bf(c)))"}
  - {name: wrong often, code: "fused_bf(a, b, c) ^ (c % 8 == 0)"}
  - {name: right f16, format: f16, code: to_hf((double)hf(a) * hf(b) + hf(c))}
  - {name: right clamped, relu: true, must_flush_inputs: true, code: "relu(fused_bf(flush_bf(a), flush_bf(b), flush_bf(c)))"}
  - name: wrong in the high lane
    lanes: 2
    code: fused_bf(a & 0xffff, b & 0xffff, c & 0xffff) | (fused_bf(a >> 16, b >> 16, c >> 16) ^ (c >> 16 == 0x4321)) << 16
