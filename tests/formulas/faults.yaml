# Faults in formulas that have shipped, and the usual ones in activations. Those named "wrong ..." must fail and
# those named "right ..." must pass.
language: c
portable: true
include: ../subjects.h
subjects:
  - formula: a / (sqrt(b) + eps)
    params: {eps: 1e-8}
    format: f16
    subjects:
      - {name: wrong epsilon underflows, code: "to_hf(hf(a) / hf(to_hf(hf(to_hf(sqrtf(hf(b)))) + hf(to_hf(1e-8f)))))"}
      - {name: right epsilon, code: "to_hf(hf(a) / (sqrt(hf(b)) + 1e-8))"}
  - formula: max(-127, min(127, rint(a)))
    from: f16
    format: i8
    subjects:
      - {name: wrong quantiser wraps, code: "(uint8_t)(int)rintf(fmaxf(-128, fminf(128, hf(a))))"}
      - {name: right quantiser, code: "(uint8_t)(int)(hf(a) != hf(a) ? 127 : fmaxf(-127, fminf(127, rintf(hf(a)))))"}
  - formula: (a - b) * c
    operands: [u4, u4, f16]
    format: f16
    subjects:
      - {name: wrong zero point wraps, code: "to_hf(((int)a - (int)(b ? b : (b - 1) & 15)) * hf(c))"}
      - {name: right zero point, code: "to_hf(((int)a - (int)b) * hf(c))"}
