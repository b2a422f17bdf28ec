# A subject for each screen that bench/table.sh times.
language: c
flags: -O3 -march=native -fno-trapping-math -fno-math-errno -ffp-contract=off
x86_flags: -mprefer-vector-width=512
include: [fenv.h, vector_subjects.h]
name: $op $format $round
subjects:
  - {format: [bf16, f16], round: rn, op: lt, code: widen_$format(a) < widen_$format(b)}
  - {format: [bf16, f16], round: rn, import: rounded.yaml}
  - format: [bf16, f16]
    round: rz
    prelude: "__attribute__((constructor)) static void round_toward_zero(void) { fesetround(FE_TOWARDZERO); }"
    import: rounded.yaml
