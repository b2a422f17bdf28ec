#!/usr/bin/env bash
# Times conform's sweep of all 2^32 bf16 additions, and a shard of the fma triples, beside the GPU ceiling.
# Usage: bench/gpu.sh CONFORM CEILING.cu
# Both leave out start-up and compilation, and both take the best of five. conform's time includes its audit.
set -euo pipefail
conform=${1:?the conform program} ceiling=${2:?the source of the ceiling}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LC_ALL=C
nvcc -O3 -arch=native "$ceiling" -o "$work/ceiling"
"$work/ceiling" | tee "$work/ceiling.log"

cat >"$work/add.yaml" <<'YAML'
{language: cuda, include: cuda_bf16.h, types: {bf16: __nv_bfloat16}, op: add, format: bf16, code: "__hadd(a, b)",
 subjects: [{name: first}, {name: second}, {name: third}, {name: fourth}, {name: fifth}]}
YAML
"$conform" --device cuda:0 --suite "$work/add.yaml" --out "$work" >"$work/conform.log"
head -n 2 "$work/conform.log"
best_ceiling=$(sed -nE '/split/s/.* ([0-9.]+) ms.*/\1/p' "$work/ceiling.log" | sort -g | sed -n 1p)
awk -F, -v ceiling="$best_ceiling" '
    NR > 1 && (!best || $14 < best) { best = $14 }
    END { printf "conform %.3f ms, best split ceiling %.3f ms: %.2f x (target: at most 1.5)\n", best * 1e3, ceiling, best * 1e3 / ceiling }
' "$work/results.csv"

"$conform" --device cuda:0 --suite "$(dirname "$(realpath "$0")")/fma.yaml" --full --shard 100/256 --out "$work" >"$work/conform.log"
awk -F, -v ceiling="$(sed -nE '/^fma.*fused/s/.* ([0-9.]+) G\/s.*/\1/p' "$work/ceiling.log" | sort -gr | sed -n 1p)" '
    NR > 1 { rate = $8 / $14 / 1e9
        printf "%s %s: %.0f G/s, %.2f x the fused ceiling (target: at least 1); all triples in %.0f s\n", $2, $4, rate, rate / ceiling, $14 * 256 }
' "$work/results.csv"
