# Faults of whole-array subjects, named as in faults.yaml.
include: subjects.h
whole_array: true
op: neg
format: bf16
prelude: |
  #define FOR(from, to) for (size_t i = (from); i < (to); i++)
subjects:
  - {name: wrong body flushes, code: "FOR(0, n) out[i] = (i < n / 32 * 32 ? flush_bf(a[i]) : a[i]) ^ 0x8000"}
  - {name: wrong one value in the tail, code: "FOR(0, n) out[i] = a[i] ^ 0x8000 ^ (i >= n / 4 * 4 && a[i] == 0x1234)"}
  - {name: wrong no tail, code: "FOR(0, n / 8 * 8) out[i] = a[i] ^ 0x8000"}
  - {name: wrong writes past the end, code: "FOR(0, (n + 7) / 8 * 8) out[i] = a[i] ^ 0x8000"}
  - {name: wrong when misaligned, code: "FOR(0, n) out[i] = a[i] ^ 0x8000 ^ (n > 16 && (size_t)out % 16)"}
  - {name: wrong NaN from 4096 on, code: "FOR(0, n) out[i] = n >= 4096 && n < 5000 && a[i] == 0xff81 ? 0 : a[i] ^ 0x8000"}
  - {name: wrong threads leave a remainder, code: "FOR(0, n > 1 << 20 ? n / 4 * 4 : n) out[i] = a[i] ^ 0x8000"}
  - {name: wrong stream writes past the end, code: "FOR(0, n > 65536 ? (n + 31) / 32 * 32 : n) out[i] = a[i] ^ 0x8000"}
  - {name: wrong stream writes before the start, code: "FOR(0, n) out[i] = a[i] ^ 0x8000; if (n > 65536 && (size_t)out % 64) out[-1] = 0"}
  - {name: wrong second half reads the first, code: "FOR(0, n) out[i] = a[n > 70000 && i > n / 2 ? i - n / 2 : i] ^ 0x8000"}
  - {name: wrong bytes past 2^24, format: e4m3, code: "FOR(0, n) out[i] = a[i] ^ (i >> 24 ? 0 : 0x80)"}
  - {name: right bytes, format: e4m3, code: "FOR(0, n) out[i] = a[i] ^ 0x80"}
  - {name: right negation, code: "FOR(0, n) out[i] = a[i] ^ 0x8000"}
  - {name: right compare, op: lt, code: "FOR(0, n) out[i] = bf(a[i]) < bf(b[i])"}
  - {name: right from bytes, op: convert, from: i8, code: "FOR(0, n) out[i] = to_bf(a[i])"}
  - {name: right narrowing, op: convert, from: f32, code: "FOR(0, n) out[i] = to_bf(a[i])"}
