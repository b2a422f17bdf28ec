subjects:
  - {op: add, code: narrow_$format_$round(widen_$format(a) + widen_$format(b))}
  - {op: mul, code: narrow_$format_$round(widen_$format(a) * widen_$format(b))}
  - {op: div, code: narrow_$format_$round(widen_$format(a) / widen_$format(b))}
  - {op: convert, from: f32, code: narrow_$format_$round(from_bits(a))}
  - {op: fma, code: "narrow_$format_$round(fma_$format_$round(widen_$format(a), widen_$format(b), widen_$format(c)))"}
