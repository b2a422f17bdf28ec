# One subject for each way of being judged, to be cut into shards.
language: c
portable: true
include: subjects.h
format: bf16
subjects:
  - {name: wrong truncates, op: add, code: chop_bf(bf(a) + bf(b))}
  - {name: wrong once, op: convert, from: f32, code: to_bf(from_bits(a)) ^ (a == 0x3f808000)}
  - {name: wrong but mostly within a bound, op: mul, ulp: 1, code: chop_bf(bf(a) * bf(b))}
  - {name: wrong for MPFR to judge, op: sqrt, code: chop_bf(sqrtf(bf(a)))}
  - {name: wrong in four passes, op: lt, lanes: 2, code: bf(a) < bf(b)}
  - {name: wrong by a table, op: convert, from: f32, format: e8m0, code: a >> 23 & 255}
  - {name: right in one tile, op: neg, format: e4m3, code: a ^ 0x80}
  - {name: absent, op: neg, needs: "0", code: a}
