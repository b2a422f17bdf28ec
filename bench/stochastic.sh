#!/usr/bin/env bash
# Times the walk of a stochastic rounder: 2^32 pairs of a chosen input and a word, and then every f32 once.
set -euo pipefail
conform=${1:-build/conform}
rounder=(--device cpu --op convert --from f32 --format bf16 --round sr --contract 'random_bits 16')
"$conform" "${rounder[@]}" --expr '(a & 0x7fffffff) > 0x7f800000 ? 0x7fc0 : (a + b) >> 16' | tail -n 1
