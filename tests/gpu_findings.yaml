# What gpu-check expects an NVIDIA GPU to get wrong. It reports any other failure as a new finding.
waivers:
  - subject: [cvt.rp.ftz.f16.f32, cvt.rm.ftz.f16.f32]
    failing: 8,388,607 # the subnormals of one sign
    reason: ptxas drops .ftz
    ticket: docs/findings.md
  - subject: [cvt.rna.tf32.f32, cvt.rna.satfinite.tf32.f32]
    cause: nan_lost
    reason: some NaNs become infinities or numbers
    ticket: docs/findings.md
